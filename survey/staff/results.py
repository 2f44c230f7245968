"""Showing and downloading what the worker computed. No request here scores anything."""

import time
from typing import Any

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect

from survey import links
from survey.jobs.queue import owed
from survey.results.exports import mrmc
from survey.results.exports.dictionary import EXPORTS
from survey.results.labels import METRIC_LABELS, PAGE_TITLES
from survey.results.models import Result
from survey.staff.access import study_page, study_view
from survey.studies import audit
from survey.studies.models import ANALYSE, Study

SECTIONS = {**PAGE_TITLES, "gallery": "Heat maps", "planning": "Planning", "downloads": "Downloads"}
DOWNLOADS = {
    "report.html": "The whole report in one file, ready to print",
    "results.xlsx": "Every table of the report in one workbook",
    "dictionary.csv": "What each column means",
    "qualtrics.csv": "The answers in Qualtrics' layout, for existing scripts",
    "qualtrics-map.csv": "Which question of that file is which frame",
}


def results_page(
    request: HttpRequest, study: Study, section: str, template: str, **context: Any
) -> HttpResponse:
    return study_page(
        request, study, f"results/{template}", "results", section=section, sections=SECTIONS, **context
    )


@study_view
def report_page(request: HttpRequest, study: Study, section: str = "baseline") -> HttpResponse:
    link = links.absolute(study.calibration_path, request)
    return results_page(request, study, section, "page", metrics=METRIC_LABELS.values(), link=link)


@study_view
def downloads(request: HttpRequest, study: Study) -> HttpResponse:
    tables = {f"{name}.csv": f"Each row is {export.row_is}" for name, export in EXPORTS.items()}
    return results_page(request, study, "downloads", "downloads", files=DOWNLOADS | tables | mrmc.FILES)


@study_view
def figure(request: HttpRequest, study: Study, name: str) -> HttpResponseBase:
    """A figure as it stands, for showing on a page."""
    files = get_object_or_404(Result.objects.defer("summary"), study=study).files
    if f"{name}.svg" not in files:
        raise Http404
    response = FileResponse(default_storage.open(files[f"{name}.svg"]), content_type="image/svg+xml")
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    return response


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


def _earlier(study: Study, name: str) -> Result | None:
    """The stored result, if it has the file and may still hand it out."""
    result = Result.objects.filter(study=study).defer("summary").first()
    return result if result and name in result.files and not result.may_hold_erased(name) else None


@study_view
def download(request: HttpRequest, study: Study, name: str) -> HttpResponseBase:
    """A file that holds every answer stored before it was asked for. If need be, the page waits for it.

    A large study takes a minute or more to update, so that page also offers the file as it stands.
    """
    since = request.GET.get("since", "")
    result = _current(study, since) or (_earlier(study, name) if "earlier" in request.GET else None)
    if not result:
        if not since:
            return redirect(f"{request.path}?since={time.time_ns() // 1000}")
        return study_page(request, study, "waiting", name=name, since=since, earlier=_earlier(study, name))
    if name not in result.files:
        raise Http404
    try:
        file = default_storage.open(result.files[name])
    except FileNotFoundError:
        if Result.objects.filter(id=result.id, computed_at=result.computed_at).exists():
            raise
        # The worker replaced the result just now.
        return redirect(request.get_full_path())
    audit.record(study, request.user, f"Downloaded {name}")
    prefix = "synthetic-" if study.synthetic else ""
    return FileResponse(file, as_attachment=True, filename=prefix + name)
