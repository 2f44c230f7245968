"""Choosing the teaching frames by case, and writing their explanations."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from survey.staff.access import editor_view, locked
from survey.staff.cases import describe
from survey.staff.design_choice import design_page
from survey.staff.forms import EditForm, MultilineField, require_valid
from survey.studies import teaching
from survey.studies.design_checks import teaching_obstacle
from survey.studies.frame_details import roles_fixed
from survey.studies.languages import language_names
from survey.studies.models import Design, Stimulus, Study
from survey.studies.wording import MAX_EXPLANATION


class ExplanationForm(EditForm):
    def __init__(self, study: Study, frame: Stimulus, data: Any = None) -> None:
        super().__init__(data, initial=frame.explanation, label_suffix="")
        for language, name in language_names(study).items():
            self.fields[language] = MultilineField(4, label=name, max_length=MAX_EXPLANATION, required=False)


@editor_view
@locked
def choose(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        return _change(request, study)
    if study.design != Design.TRAINING:
        return redirect("staff:choose_design", study.slug)
    frames = list(study.teaching_frames)
    return design_page(
        request,
        study,
        "teaching",
        cases=describe(study),
        listed=teaching.cases_of(study),
        frames=frames,
        obstacle=teaching_obstacle(study) if frames else "",
        table_differs=teaching.table_differs(study),
        roles_fixed=roles_fixed(study),
    )


def _change(request: HttpRequest, study: Study) -> HttpResponse:
    if "put-back" in request.POST:
        messages.success(request, f"The study has {teaching.put_back(study, request.user)}.")
        return redirect("staff:frames", study.slug)
    if "from-table" in request.POST:
        teaching.take_from_table(study, request.user)
        messages.success(request, f"The roles and explanations are now those of {study.noun}s.csv.")
    else:
        # Only what the user changed, so that another tab's choice stands. A split case goes one way or the other.
        ticked, was, split = (set(request.POST.getlist(name)) for name in ("teach", "was", "split"))
        has = teaching.choose(study, {key: key in ticked for key in (ticked ^ was) | split}, request.user)
        messages.success(request, f"The study has {has}.")
    return redirect("staff:teaching", study.slug)


@editor_view
@require_POST
@locked
def explain(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    found = get_object_or_404(study.stimuli, id=frame)
    require_valid(form := ExplanationForm(study, found, request.POST))
    if form.has_changed():
        teaching.set_explanation(study, found, form.cleaned_data, request.user)
    messages.success(request, f"The explanation of {found} is saved.")
    if following := study.teaching_frames.filter(id__gt=frame).first():
        return redirect("staff:frame", study.slug, following.id)
    return redirect("staff:teaching", study.slug)
