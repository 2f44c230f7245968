"""The researcher corrects one frame's mask, an expert's outline or a consensus."""

import numpy as np
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.rules.lesions import Truth
from scoring.rules.outlines import instance_runs
from survey.experts.drawings import receipt, save_drawing
from survey.experts.models import Drawing
from survey.site.endpoints import Data, endpoint
from survey.staff.access import editor_view, frames_only
from survey.staff.drawing.base import ShownForm, as_shown, read_shown, shown_query, staff_editor, staff_frame
from survey.studies import mask_versions, masks, outlines
from survey.studies.frame_details import roles_fixed
from survey.studies.models import Annotation, Stimulus, Study

REFERENCE = "reference"


def _start(shown: Data) -> str:
    """The name of what the correction starts from. Strokes on the reference carry over to its next version."""
    return shown["rule"] or (str(shown["from"].id) if shown["from"] else REFERENCE)


def _labels(frame: Stimulus, shown: Data) -> NDArray[np.uint16]:
    if shown["rule"]:
        return outlines.consensus(list(frame.annotations.filter(id__in=shown["seen"])), shown["rule"]).labels
    return masks.labels_of(shown["from"] or shown["based_on"] or Annotation(stimulus=frame))


@editor_view
@frames_only
def page(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    found = get_object_or_404(study.stimuli, id=frame)
    wishes = {name: request.GET.get(name) for name in ("from", "rule")}
    if not (found.reference or any(wishes.values()) or found.role == Stimulus.Role.OUT):
        query = {"frame": frame, "next": request.GET.get("next", "")}
        return redirect(reverse("staff:draw_all", args=[study.slug], query=query))
    seen = [outline.id for outline in found.annotations.current_outlines(study.id)]
    query_string = shown_query(
        request, based_on=found.reference_id, seen=seen, warned=roles_fixed(study), **wishes
    )
    form = ShownForm(QueryDict(query_string), found)
    if not form.is_valid():
        raise InputError(f"{found} has no such outline or consensus to start from.")
    start = _start(form.cleaned_data)
    config = {
        "list": f"{reverse('staff:draw_frames', args=[study.slug, frame])}?{query_string}",
        "correction": {"isReference": start == REFERENCE, "scoresAgain": form.cleaned_data["warned"]},
    }
    back = reverse("staff:frame", args=[study.slug, frame])
    return staff_editor(request, study, f"{frame} {start}", back, config)


@editor_view
@frames_only
@endpoint
def frames(request: HttpRequest, study: Study, frame: int) -> Data:
    found = get_object_or_404(study.stimuli, id=frame)
    shown = read_shown(request, found)
    drawing = found.drawings.filter(user=request.user.pk, start=_start(shown)).first()
    described = staff_frame(study, found, "staff:draw_save", request.GET.urlencode(), drawing)
    return receipt(study, "frames", frames=[described | {"start": instance_runs(_labels(found, shown))}])


@editor_view
@frames_only
@endpoint
def save(request: HttpRequest, study: Study, frame: int) -> Data:
    found = get_object_or_404(study.stimuli, id=frame)
    shown = read_shown(request, found)

    def answer(drawing: Drawing, truth: Truth | None) -> Annotation | None:
        if not truth:
            return None
        based_on = shown["based_on"] and shown["based_on"].id
        with as_shown(drawing.stimulus.study, shown):
            drawn = mask_versions.set_drawn(drawing.stimulus, truth, request.user, based_on, shown["seen"])
        scored = ", and every reader and model is being scored again" if shown["warned"] else ""
        messages.success(request, f"The mask of {found} is saved{scored}.")
        return drawn

    return save_drawing(
        request, found, answer, lambda: _labels(found, shown), user=request.user, start=_start(shown)
    )
