"""The researcher outlines the frames that have no mask, one after another."""

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from scoring.rules.lesions import Truth
from survey.experts.drawings import receipt, save_drawing
from survey.experts.models import Drawing
from survey.site.endpoints import Data, endpoint
from survey.staff.access import editor_view, frames_only
from survey.staff.drawing.base import as_shown, read_shown, shown_query, staff_editor, staff_frame
from survey.studies import mask_versions
from survey.studies.frame_details import roles_fixed
from survey.studies.models import Annotation, Stimulus, Study
from survey.studies.outlines import outline_ids


def _drawings(request: HttpRequest, study: Study) -> QuerySet[Drawing]:
    return Drawing.objects.filter(stimulus__study=study, user=request.user.pk, start="")


def _frames(request: HttpRequest, study: Study) -> QuerySet[Stimulus]:
    """Those without a mask, and those whose mask is what this researcher drew here."""
    drawn = _drawings(request, study).values("annotation")
    return study.stimuli.exclude(role=Stimulus.Role.OUT).filter(Q(reference=None) | Q(reference__in=drawn))


@editor_view
@frames_only
def page(request: HttpRequest, study: Study) -> HttpResponse:
    if roles_fixed(study) or not _frames(request, study).exists():
        messages.info(request, "No frame needs an outline. To correct one, open it below.")
        return redirect("staff:frames", study.slug)
    config = {"list": reverse("staff:draw_all_frames", args=[study.slug]), "first": request.GET.get("frame")}
    return staff_editor(request, study, "", reverse("staff:home", args=[study.slug]), config)


@editor_view
@frames_only
@endpoint
def frames(request: HttpRequest, study: Study) -> Data:
    drawings = {drawing.stimulus_id: drawing for drawing in _drawings(request, study)}
    outlines, listed = outline_ids(study), []
    for frame in _frames(request, study):
        query = shown_query(request, seen=list(outlines.get(frame.id, [])))
        listed.append(staff_frame(study, frame, "staff:draw_all_save", query, drawings.get(frame.id)))
        # Its mask may have been taken back on another page.
        listed[-1]["drawing"]["done"] = bool(frame.reference_id)
    return receipt(study, "frames", frames=listed)


@editor_view
@frames_only
@endpoint
def save(request: HttpRequest, study: Study, frame: int) -> Data:
    found = get_object_or_404(study.stimuli, id=frame)
    shown = read_shown(request, found)

    def answer(drawing: Drawing, truth: Truth | None) -> Annotation | None:
        frame = drawing.stimulus
        based_on = drawing.annotation_id if frame.reference_id else None
        with as_shown(frame.study, shown):
            if truth:
                return mask_versions.set_drawn(frame, truth, request.user, based_on, shown["seen"])
            mask_versions.unset_drawn(frame, request.user, based_on)
        return None

    return save_drawing(request, found, answer, user=request.user, start="")
