"""The fields that links carry."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.readings import field_editing
from survey.readings.field_editing import tally
from survey.readings.link_fields import OTHER_NAME
from survey.readings.models import Participant
from survey.site.text import plural
from survey.staff.access import editor_view, locked
from survey.staff.forms import MultilineField
from survey.staff.recruiting.base import invite_page
from survey.studies.fields import COLUMN, MAX_VALUES, fields_of
from survey.studies.languages import language_names
from survey.studies.models import Question, Study
from survey.studies.personal_data import MAX_VALUE
from survey.studies.texts import translated


class FieldForm(forms.Form):
    name = forms.CharField(
        max_length=40, help_text="Such as Centre. An existing field's name adds values to it."
    )
    values = MultilineField(5, max_length=MAX_VALUES * (MAX_VALUE + 2), help_text="One to a line.")


def links_context(study: Study) -> dict[str, Any]:
    """The fields, and what readers' addresses held in vain: `unlisted` values of these, and `undeclared` names."""
    fields = {field.key: field for field in fields_of(study.id)}
    dropped = study.dropped_parameters.order_by("name").values_list("name", flat=True)
    return {
        "fields": list(fields.values()),
        "unlisted": [fields[name].name for name in dropped if name in fields],
        "other_name": OTHER_NAME,
        "undeclared": [name for name in dropped if name not in fields],
    }


def _described(study: Study, fields: list[Question]) -> list[tuple[Question, list[Any], str, list[Any]]]:
    languages = language_names(study)
    held = [
        tally(study.invitations.filter(channel=None, revoked=False).values_list("field_values", flat=True)),
        tally(study.channels.filter(revoked=False).values_list("field_values", flat=True)),
        tally(study.participants.exclude(source=Participant.Source.PILOT).values_list("answers", flat=True)),
    ]
    return [
        (
            field,
            [(value, *(counts[field.key, value] for counts in held)) for value in field.values],
            urlencode({field.key: field.values[0]}),
            [(code, name, translated(field.prompt, code)) for code, name in languages.items()],
        )
        for field in fields
    ]


@editor_view
def page(request: HttpRequest, study: Study) -> HttpResponse:
    form = FieldForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        try:
            given = form.cleaned_data
            field = field_editing.add(study, given["name"], given["values"].splitlines(), request.user)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"{field} has {plural(len(field.values), 'value')}.")
            return redirect("staff:fields", study.slug)
    context = links_context(study)
    context["fields"] = _described(study, context["fields"])
    return invite_page(request, study, "fields", "fields", form=form, longest=MAX_VALUE, **context)


@editor_view
@require_POST
def dismiss(request: HttpRequest, study: Study) -> HttpResponse:
    field_editing.forget_dropped(study)
    return redirect("staff:recruit", study.slug)


def _field(study: Study, field: int) -> Question:
    return get_object_or_404(study.questions, id=field, stage=Question.Stage.FIELD)


@editor_view
@require_POST
@locked
def rename(request: HttpRequest, study: Study, field: int) -> HttpResponse:
    old, new = request.POST.get("old", ""), request.POST.get("new", "")
    messages.success(request, field_editing.rename(_field(study, field), old, new, request.user))
    return redirect("staff:fields", study.slug)


@editor_view
@require_POST
@locked
def translate(request: HttpRequest, study: Study, field: int) -> HttpResponse:
    language, name = request.POST.get("language", ""), request.POST.get("name", "")
    messages.success(request, field_editing.translate(_field(study, field), language, name, request.user))
    return redirect("staff:fields", study.slug)


@editor_view
@require_POST
@locked
def delete(request: HttpRequest, study: Study, field: int) -> HttpResponse:
    field_editing.delete(found := _field(study, field), request.user)
    messages.success(request, f"{found} is deleted, and erased from every link and reader.")
    return redirect("staff:fields", study.slug)


@editor_view
@require_POST
@locked
def make_links(request: HttpRequest, study: Study, field: int) -> HttpResponse:
    made = field_editing.link_for_each(found := _field(study, field), request.user)
    messages.success(request, f"Made {plural(made, 'open link')}. Every value of {found} has one.")
    return redirect("staff:recruit", study.slug)


@editor_view
@require_POST
@locked
def fix_values(request: HttpRequest, study: Study, channel: int) -> HttpResponse:
    found = get_object_or_404(study.channels, id=channel)
    changed = {
        name.removeprefix(COLUMN): value
        for name, value in request.POST.dict().items()
        if name.startswith(COLUMN) and value != request.POST.get(f"initial-{name}")
    }
    field_editing.fix_values(found, changed, request.user)
    messages.success(request, f"Saved, for those who start from {found.name} from now on.")
    return redirect("staff:recruit", study.slug)
