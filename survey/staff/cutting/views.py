from collections.abc import Mapping
from typing import IO, Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from scoring.errors import InputError
from scoring.rules.clips.timing import ROUNDING_SECONDS
from scoring.video.limits import MAX_CLIP_SECONDS
from survey.cutting import cuts, procedures
from survey.cutting.models import Procedure
from survey.site.ranges import ranged_response
from survey.staff.access import editor_view, locked, study_page
from survey.staff.forms import EditForm
from survey.staff.responses import refuse
from survey.studies.frame_details import roles_fixed
from survey.studies.models import Study
from survey.studies.uploads import posted_files


class CutForm(forms.Form):
    """A clip takes `first` and `last`, and a still `at`. `remove` is the id of a cut."""

    kind = forms.ChoiceField(choices=[(kind, kind) for kind in (cuts.CLIP, cuts.STILL)], required=False)
    first = forms.IntegerField(required=False)
    last = forms.IntegerField(required=False)
    at = forms.IntegerField(required=False)
    remove = forms.IntegerField(required=False, min_value=1, max_value=2**62)


class CaseForm(EditForm):
    case = forms.CharField(max_length=200)


def _find(study: Study, procedure: int) -> Procedure:
    return get_object_or_404(study.procedures.defer(*Procedure.BULKY), id=procedure)


def _page(request: HttpRequest, study: Study, **context: Any) -> HttpResponse:
    listed = study.procedures.defer(*Procedure.BULKY)
    shared = {"procedures": listed, "fixed": roles_fixed(study), "kind": cuts.kind_of(study)}
    if not study.stimuli.exists():
        shared["tabs"] = {"home": "Overview"}
    return study_page(request, study, "cutting/page", "frames", **shared, **context)


def begin_cutting(request: HttpRequest, study: Study, files: Mapping[str, IO[bytes]]) -> HttpResponse:
    return redirect("staff:procedure", study.slug, procedures.add(study, files, request.user)[0].id)


@editor_view
def cutting(request: HttpRequest, study: Study) -> HttpResponse:
    """Takes more videos, and leads to the first that is still stored."""
    if request.method == "POST":
        return begin_cutting(request, study, posted_files(request))
    if first := study.procedures.values_list("id", flat=True).first():
        return redirect("staff:procedure", study.slug, first)
    return _page(request, study)


@editor_view
@require_safe
def one_procedure(request: HttpRequest, study: Study, procedure: int) -> HttpResponse:
    # Back, or a second tab, asks for one that has been erased.
    if not study.procedures.filter(id=procedure).exists():
        return refuse(request, "That video has been erased.", reverse("staff:cutting", args=[study.slug]))
    found = _find(study, procedure)
    if not found.preview:
        return _page(request, study, procedure=found, problem=procedures.problem(found))
    edges = found.timing.edges.tolist()
    player = {
        "video": reverse("staff:procedure_preview", args=[study.slug, found.id]),
        **{name: getattr(found, name) for name in ("width", "height", "length", "seconds")},
        "frameTimes": found.frame_times and [round(time, 5) for time in found.frame_times],
    }
    listed = [
        (one, _clock(edges[one.first]), one.last and edges[one.last + 1] - edges[one.first])
        for one in found.cuts.select_related("stimulus").defer("stimulus__frame_times")
    ]
    damaged = [_clock(edges[video_frame]) for video_frame in found.damaged]
    shown = {"player": player, "cuts": listed, "damaged": damaged, "longest": MAX_CLIP_SECONDS}
    return _page(request, study, procedure=found, **shown)


def _clock(seconds: float) -> str:
    hundredths = int((seconds + ROUNDING_SECONDS) * 100)
    return f"{hundredths // 6000}:{hundredths % 6000 / 100:05.2f}"


@editor_view
@require_safe
def preview(request: HttpRequest, study: Study, procedure: int) -> HttpResponseBase:
    if name := _find(study, procedure).preview.name:
        return ranged_response(request, name)
    return HttpResponse("The video has not been read yet.", "text/plain", 409)


@editor_view
@require_safe
def status(request: HttpRequest, study: Study, procedure: int) -> HttpResponse:
    """How far the preview is, and then whatever changes the list of cuts."""
    found = _find(study, procedure)
    failed = bool(procedures.problem(found))
    state = {
        "ready": bool(found.preview) or failed,
        "failed": failed,
        "done": found.percent_read,
        "total": 100,
    }
    made = list(found.cuts.values_list("id", "stimulus", "error"))
    return JsonResponse(state | {"kind": cuts.kind_of(study), "cuts": made})


@editor_view
@require_POST
@locked
def cut(request: HttpRequest, study: Study, procedure: int) -> HttpResponse:
    """The page stays where it is, so a refusal is plain text for it to show."""
    found, form = _find(study, procedure), CutForm(request.POST)
    given: dict[str, Any] = form.cleaned_data if form.is_valid() else dict.fromkeys(form.fields)
    try:
        with transaction.atomic():
            if given["remove"]:
                for one in found.cuts.filter(id=given["remove"]):
                    cuts.remove(study, one, request.user)
            elif given["kind"] == cuts.STILL and given["at"] is not None:
                cuts.ask(found, given["at"], None, request.user)
            elif given["kind"] == cuts.CLIP and None not in (given["first"], given["last"]):
                cuts.ask(found, given["first"], given["last"], request.user)
            else:
                raise InputError("First mark where it starts and ends.")
    except InputError as refusal:
        return HttpResponse(str(refusal), "text/plain", 409)
    return HttpResponse(status=204)


@editor_view
@require_POST
@locked
def set_case(request: HttpRequest, study: Study, procedure: int) -> HttpResponse:
    found = _find(study, procedure)
    if not (form := CaseForm(request.POST, initial={"case": found.case})).is_valid():
        return HttpResponse("Give a case of 1 to 200 characters.", "text/plain", 400)
    if form.has_changed():
        procedures.set_case(found, " ".join(form.cleaned_data["case"].split()), request.user)
    return HttpResponse(status=204)


@editor_view
@require_POST
@locked
def erase(request: HttpRequest, study: Study, procedure: int) -> HttpResponse:
    procedures.erase(_find(study, procedure), request.user)
    messages.success(request, "The original video is erased.")
    return redirect("staff:cutting" if study.procedures.exists() else "staff:home", study.slug)
