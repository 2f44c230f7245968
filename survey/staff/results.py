"""Showing and downloading what the worker computed. No request here scores anything."""

import time

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect

from scoring.metrics import METRICS
from survey import links
from survey.jobs.queue import owed
from survey.results.labels import METRIC_LABELS
from survey.results.models import Result
from survey.staff.access import study_page, study_view
from survey.studies.models import ANALYSE, Study


@study_view
def baseline(request: HttpRequest, study: Study) -> HttpResponse:
    return study_page(request, study, "baseline", metrics={name: METRIC_LABELS[name] for name in METRICS})


@study_view
def calibration(request: HttpRequest, study: Study) -> HttpResponse:
    return study_page(request, study, "calibration", link=links.absolute(study.calibration_path, request))


def _current(study: Study, since: str) -> Result | None:
    """The result, unless it lacks a change made before `since`, in microseconds of the epoch."""
    behind = owed(ANALYSE, study.id).exists()
    result = Result.objects.filter(study=study).defer("summary").first()
    if not result and not behind:
        study.results_changed()
    if result and (
        not behind or (since.isdecimal() and result.computed_at.timestamp() * 1e6 >= int(since[:18]))
    ):
        return result
    return None


@study_view
def freshness(request: HttpRequest, study: Study) -> HttpResponse:
    return JsonResponse({"ready": bool(_current(study, request.GET.get("since", "")))})


@study_view
def download(request: HttpRequest, study: Study, name: str) -> HttpResponseBase:
    """A file that holds every answer stored before it was asked for. If need be, the page waits for it."""
    since = request.GET.get("since", "")
    result = _current(study, since)
    if not result:
        if not since:
            return redirect(f"{request.path}?since={time.time_ns() // 1000}")
        return study_page(request, study, "waiting", name=name, since=since)
    if name not in result.files:
        raise Http404
    prefix = "synthetic-" if study.synthetic else ""
    return FileResponse(default_storage.open(result.files[name]), as_attachment=True, filename=prefix + name)
