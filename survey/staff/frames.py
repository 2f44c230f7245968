"""Reviewing the frames or clips: their details and roles, blanking, and correcting a frame's mask."""

from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.results.gallery.overlay import for_review
from survey.staff.access import editor_view, frames_only, locked, study_page, study_view
from survey.staff.cases import describe
from survey.staff.clips import lesions, listing, stills
from survey.staff.design_teaching import ExplanationForm
from survey.staff.forms import EditForm
from survey.studies import blanking, diagnoses, frame_details, frame_table, mask_versions, review
from survey.studies.lifecycle import is_frozen
from survey.studies.models import WARNED, Design, Stimulus, Study

PAGE = 72
SCORED_AGAIN = ", and every reader and model is being scored again"
FILTERS = {
    "": ("All", Q()),
    "lesions": ("With a lesion", Q(reference__isnull=False) & ~Q(reference__lesions=[])),
    "warnings": ("With a warning", WARNED),
    "aside": ("Practice or left out", Q(role__in=[Stimulus.Role.PRACTICE, Stimulus.Role.OUT])),
}


class DetailsForm(EditForm):
    role = forms.ChoiceField(choices=Stimulus.Role.choices)
    case = forms.CharField(required=False)
    modality = forms.CharField(required=False)
    diagnosis = forms.CharField(required=False)

    def clean_case(self) -> str:
        return " ".join(self.cleaned_data["case"].split())

    def clean_modality(self) -> str:
        return " ".join(self.cleaned_data["modality"].upper().split())

    def clean(self) -> None:
        """Only what is typed has a limit. A longer value from frames.csv must not block the other fields."""
        for name, most in (("case", 200), ("modality", 40), ("diagnosis", diagnoses.MAX_LABEL)):
            if name in self.changed_data and len(self.cleaned_data.get(name, "")) > most:
                self.add_error(name, "That is too long.")


class BlankForm(forms.Form):
    """The rectangle, in percent of the frame."""

    left = forms.FloatField(min_value=0, max_value=100)
    top = forms.FloatField(min_value=0, max_value=100)
    right = forms.FloatField(min_value=0, max_value=100)
    bottom = forms.FloatField(min_value=0, max_value=100)


class VersionForm(forms.Form):
    """The id of the annotation that a page shows, accepts or undoes."""

    mask = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    proposal = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    undo = forms.IntegerField(required=False, min_value=1, max_value=2**62)

    def given(self, name: str) -> int:
        """0, which no annotation has, if it is missing or no number."""
        return (self.is_valid() and self.cleaned_data[name]) or 0


def _shared(study: Study) -> dict[str, Any]:
    teaches = study.design == Design.TRAINING or study.teaching_frames.exists()
    return {
        "roles": [role for role in Stimulus.Role.choices if teaches or role[0] != Stimulus.Role.TEACHING],
        "roles_fixed": frame_details.roles_fixed(study),
        "frozen": is_frozen(study),
    }


def _filters(study: Study) -> dict[str, tuple[str, Q]]:
    found = {name: one for name, one in FILTERS.items() if name != "lesions" or study.condition.needs_masks}
    if study.teaching_frames.exists():
        found["teaching"] = ("Teaching", Q(role=Stimulus.Role.TEACHING))
    if lacking := [frame.id for frame in diagnoses.undiagnosed(study)]:
        found["undiagnosed"] = ("Without a diagnosis", Q(id__in=lacking))
    return found


@study_view
def frames(request: HttpRequest, study: Study) -> HttpResponse:
    chosen, filters = request.GET.get("show", ""), _filters(study)
    listed = study.stimuli.filter(filters.get(chosen, filters[""])[1])
    return study_page(
        request,
        study,
        "clips/list" if study.has_clips else "frames",
        "frames",
        **(listing.describe(study) if study.has_clips else {}),
        page=Paginator(listing.by_urgency(study, listed) if study.has_clips else listed, PAGE).get_page(
            request.GET.get("page")
        ),
        filters={name: label for name, (label, _) in filters.items()},
        chosen=chosen,
        cases=describe(study),
        summary=review.summary(study),
        **_shared(study),
    )


@study_view
@locked
def one_frame(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    found = get_object_or_404(study.stimuli, id=frame)
    if request.method == "POST":
        return _save_details(request, study, found)
    context: dict[str, Any] = {
        "frame": found,
        "before": study.stimuli.filter(id__lt=frame).last(),
        "after": study.stimuli.filter(id__gt=frame).first(),
        "blank": BlankForm(label_suffix=""),
        "versions": mask_versions.versions_of(found),
        "explanation": ExplanationForm(study, found),
    }
    if found.is_clip:
        context |= lesions.describe(request, study, found)
    else:
        context["proposed"] = found.annotations.filter(proposed=True).first()
        context["can_undo"] = mask_versions.can_undo(found)
    return study_page(
        request, study, "clips/clip" if found.is_clip else "frame", "frames", **context, **_shared(study)
    )


def _save_details(request: HttpRequest, study: Study, frame: Stimulus) -> HttpResponse:
    stored = {name: getattr(frame, name) for name in ("role", "case", "modality")}
    stored["diagnosis"] = frame.metadata.get(study.condition.diagnosis_column, "")
    form = DetailsForm(request.POST, initial=stored)
    if not form.is_valid():
        return HttpResponse("That is too long.", "text/plain", 400)
    changed = {name: form.cleaned_data[name] for name in form.changed_data}
    try:
        with transaction.atomic():
            if "diagnosis" in changed:
                frame_table.set_diagnosis(study, frame, changed.pop("diagnosis"), request.user)
            frame_details.set_details(frame, changed, request.user)
    except InputError as refusal:
        return HttpResponse(str(refusal), "text/plain", 409)
    return HttpResponse(status=204)


@study_view
def picture(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    found, version = get_object_or_404(study.stimuli, id=frame), VersionForm(request.GET)
    if "mask" in request.GET:
        found.reference = get_object_or_404(found.annotations, id=version.given("mask"))
    width = 1440 if "large" in request.GET else 640
    scene = stills.asked_for(request, found, width) if found.is_clip else for_review(found, width)
    return HttpResponse(scene.jpeg(), "image/jpeg")


@editor_view
@require_POST
@locked
def blank(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    found = get_object_or_404(study.stimuli, id=frame)
    action = request.POST.get("action", "")
    only = None if action.endswith("all") else found
    if action.startswith("undo"):
        did = blanking.undo_blanks(study, only, request.user)
    else:
        form = BlankForm(request.POST)
        box = [form.cleaned_data[side] / 100 for side in form.fields] if form.is_valid() else None
        if not box or box[0] >= box[2] or box[1] >= box[3]:
            raise InputError("Drag over the picture first, to choose what to blank.")
        did = blanking.blank_area(study, only, box, request.user)
    messages.success(request, f"{did}.")
    return redirect("staff:frame", study.slug, frame)


@editor_view
@frames_only
@require_POST
def correct_mask(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    found, version = get_object_or_404(study.stimuli, id=frame), VersionForm(request.POST)
    scored = SCORED_AGAIN if frame_details.roles_fixed(study) else ""
    if mask := request.FILES.get("mask"):
        with NamedTemporaryFile() as file:
            file.writelines(mask.chunks())
            file.flush()
            mask_versions.propose(found, Path(file.name), str(mask.name), request.user)
    elif "discard" in request.POST:
        mask_versions.discard(found, version.given("proposal"))
    elif "proposal" in request.POST:
        mask_versions.accept(found, version.given("proposal"), request.user)
        messages.success(request, f"The mask is {'replaced' if found.reference else 'added'}{scored}.")
    elif "undo" in request.POST:
        mask_versions.undo(found, version.given("undo"), request.user)
        did = "The earlier mask is back" if found.truth.previous_id else "The frame has no mask now"
        messages.success(request, f"{did}{scored}.")
    else:
        raise InputError("Choose the corrected mask first.")
    return redirect("staff:frame", study.slug, frame)
