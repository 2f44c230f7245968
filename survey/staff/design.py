"""Editing what readers are told and asked."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.staff.access import editor_view, locked, study_page
from survey.staff.correction_forms import BrandingForm
from survey.staff.design_forms import GroupingForm, TextsForm
from survey.staff.question_form import QuestionForm
from survey.staff.switches_form import SwitchesForm
from survey.studies import questions
from survey.studies.design_checks import text_obstacle
from survey.studies.lifecycle import is_frozen, require_editable
from survey.studies.models import Study
from survey.studies.texts import translated


@editor_view
@locked
def design(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        require_editable(study)
    form = TextsForm(study, request.POST or None)
    switches = SwitchesForm(study, request.POST or None)
    if form.is_valid() and switches.is_valid():
        if form.has_changed():
            form.save(request.user)
        switches.save(request.user)
        if why := text_obstacle(study):
            messages.warning(request, why)
        messages.success(request, "Saved. A pilot run shows it as readers will see it.")
        return redirect("staff:design", study.slug)
    listed = [
        (question, translated(question.prompt, study.languages[0])) for question in questions.asked(study)
    ]
    context: dict[str, Any] = {
        "form": form,
        "switches": switches,
        "branding": BrandingForm(study),
        "questions": listed,
        "grouping": GroupingForm(study),
        "frozen": is_frozen(study),
    }
    return study_page(request, study, "design", **context)


@editor_view
@locked
def question(request: HttpRequest, study: Study, question: int | None = None) -> HttpResponse:
    require_editable(study)
    found = get_object_or_404(questions.asked(study), id=question) if question is not None else None
    form = QuestionForm(study, found, request.POST or None)
    if form.is_valid():
        messages.success(request, form.save(request.user))
        return redirect("staff:design", study.slug)
    return study_page(request, study, "question", "design", form=form, question=found)


@editor_view
@require_POST
@locked
def rearrange(request: HttpRequest, study: Study, question: int) -> HttpResponse:
    """Move a question up, or delete it."""
    found = get_object_or_404(questions.asked(study), id=question)
    if "delete" in request.POST:
        questions.delete(found, request.user)
        messages.success(request, f"Deleted the question {found}.")
    else:
        questions.move_up(found, request.user)
    return redirect("staff:design", study.slug)


@editor_view
@require_POST
@locked
def grouping(request: HttpRequest, study: Study) -> HttpResponse:
    form = GroupingForm(study, request.POST)
    if not form.is_valid():
        raise InputError("Choose one of the listed groups.")
    if not form.has_changed():
        messages.info(request, f"The reference group stays {study.reference_name}.")
        return redirect("staff:design", study.slug)
    key, _, reference = form.cleaned_data["reference"].partition(":")
    note = questions.set_grouping(study, key, reference, request.user)
    messages.success(request, f"The baselines are being computed for these groups.{note}")
    return redirect("staff:design", study.slug)
