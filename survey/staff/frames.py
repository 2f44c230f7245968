"""Reviewing the frames: their details and roles, blanking, and correcting a mask."""

from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.readings.models import is_frozen
from survey.results.gallery.overlay import for_review
from survey.staff.access import editor_view, study_page, study_view
from survey.studies import audit, blanking, editing, lifecycle
from survey.studies.models import Frame, Study

PAGE = 72
FILTERS = {
    "": ("All", Q()),
    "lesions": ("With a lesion", ~Q(lesions=[])),
    "warnings": ("With a warning", ~Q(warnings=[])),
    "aside": ("Practice or left out", ~Q(role=Frame.Role.STUDY)),
}


class DetailsForm(forms.Form):
    role = forms.ChoiceField(choices=Frame.Role.choices, required=False)
    case = forms.CharField(max_length=200, required=False)
    modality = forms.CharField(max_length=40, required=False)


class BlankForm(forms.Form):
    """The rectangle, in percent of the frame."""

    left = forms.FloatField(min_value=0, max_value=100)
    top = forms.FloatField(min_value=0, max_value=100)
    right = forms.FloatField(min_value=0, max_value=100)
    bottom = forms.FloatField(min_value=0, max_value=100)


def _roles_fixed(study: Study) -> bool:
    # A model was asked only about the frames that the study had at the time.
    return is_frozen(study) or study.ai_models.exists()


def _shared(study: Study) -> dict[str, Any]:
    return {"roles": Frame.Role.choices, "roles_fixed": _roles_fixed(study)}


@study_view
def frames(request: HttpRequest, study: Study) -> HttpResponse:
    chosen = request.GET.get("show", "")
    listed = study.all_frames.filter(FILTERS.get(chosen, FILTERS[""])[1])
    return study_page(
        request,
        study,
        "frames",
        page=Paginator(listed, PAGE).get_page(request.GET.get("page")),
        filters={name: label for name, (label, _) in FILTERS.items()},
        chosen=chosen,
        summary=lifecycle.summary(study),
        **_shared(study),
    )


@study_view
def one_frame(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    found = get_object_or_404(study.all_frames, id=frame)
    if request.method == "POST":
        return _save_details(request, study, found)
    before, after = (
        study.all_frames.filter(id__lt=frame).last(),
        study.all_frames.filter(id__gt=frame).first(),
    )
    context = {"frame": found, "before": before, "after": after, "blank": BlankForm(label_suffix="")}
    return study_page(request, study, "frame", "frames", **context, **_shared(study))


def _save_details(request: HttpRequest, study: Study, frame: Frame) -> HttpResponse:
    form = DetailsForm(request.POST)
    if not form.is_valid():
        return HttpResponse("That is too long.", "text/plain", 400)
    given = form.cleaned_data
    values = {
        "role": given["role"] or frame.role,
        "case": given["case"],
        "modality": given["modality"].upper(),
    }
    if values["role"] != frame.role:
        if _roles_fixed(study):
            return HttpResponse("The study's frames are fixed.", "text/plain", 409)
        if not study.frames.exclude(id=frame.id).exists() and values["role"] != Frame.Role.STUDY:
            return HttpResponse("The study needs at least one frame.", "text/plain", 409)
    if changes := ", ".join(
        f'{name} to "{new}"' for name, new in values.items() if new != getattr(frame, name)
    ):
        with audit.logged(study, request.user, f"Set {frame}: {changes}"):
            Frame.objects.filter(id=frame.id).update(**values)
            study.results_changed()
    return HttpResponse(status=204)


@study_view
def picture(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    scene = for_review(get_object_or_404(study.all_frames, id=frame), 1440 if "large" in request.GET else 640)
    return HttpResponse(scene.jpeg(), "image/jpeg")


@editor_view
@require_POST
def blank(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    found, box = get_object_or_404(study.all_frames, id=frame), None
    if study.state == Study.State.OPEN:
        raise InputError("Readers are seeing these frames. Close the study first, to blank something.")
    action = request.POST.get("action", "")
    if not action.startswith("undo"):
        form = BlankForm(request.POST)
        box = [form.cleaned_data[side] / 100 for side in form.fields] if form.is_valid() else None
        if not box or box[0] >= box[2] or box[1] >= box[3]:
            raise InputError("Drag over the picture first, to choose what to blank.")
    elif study.opened_at:
        raise InputError("Blanking cannot be undone once the study has opened.")
    everywhere = action.endswith("all")
    did = (
        f"{'Blanked an area of' if box else 'Undid the blanking of'} {'every frame' if everywhere else found}"
    )
    with audit.logged(study, request.user, did):
        blanking.blank(study, study.all_frames.all() if everywhere else [found], box)
    messages.success(request, f"{did}.")
    return redirect("staff:frame", study.slug, frame)


@editor_view
@require_POST
def correct_mask(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    found, mask = get_object_or_404(study.all_frames, id=frame), request.FILES.get("mask")
    if not mask:
        raise InputError("Choose the corrected mask first.")
    with NamedTemporaryFile() as file:
        file.writelines(mask.chunks())
        file.flush()
        editing.correct_mask(found, Path(file.name), str(mask.name), request.user)
    messages.success(request, "The mask is replaced, and every reader and model is being scored again.")
    return redirect("staff:frame", study.slug, frame)
