"""Editing the subject and text of a mail."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from survey.recruiting.mail_templates import (
    reset,
    save,
    templates_of,
    validate_has_link,
    validate_placeholders,
)
from survey.recruiting.models import Kind
from survey.staff.access import editor_view, locked
from survey.staff.forms import EditForm, MultilineField
from survey.staff.recruiting.base import invite_page
from survey.studies.languages import tickable_languages
from survey.studies.models import Study


class TemplateForm(EditForm):
    subject = forms.CharField(max_length=200, validators=[validate_placeholders])
    text = MultilineField(16, max_length=10_000, validators=[validate_placeholders, validate_has_link])

    def __init__(self, data: Any, language: str, name: str, words: dict[str, str]) -> None:
        super().__init__(data, initial=words, prefix=language, label_suffix="")
        self.language = name
        for field in self.fields.values():
            field.widget.attrs |= {"lang": language, "dir": "auto"}

    def clean_text(self) -> str:
        return "\n".join(self.cleaned_data["text"].splitlines())


@editor_view
@locked
def edit(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    names = tickable_languages(study)
    each = {
        code: TemplateForm(posted, code, names[code], words)
        for code, words in templates_of(study, kind).items()
    }
    if "reset" in request.POST or all(form.is_valid() for form in each.values()):
        if "reset" in request.POST:
            reset(study, kind, request.user)
        else:
            save(study, kind, {code: form.cleaned_data for code, form in each.items()}, request.user)
        messages.success(request, "The text is saved. Nothing has been sent.")
        return redirect(f"staff:{kind}", study.slug)
    edited = study.mail_templates.filter(kind=kind).exists()
    return invite_page(
        request,
        study,
        "mail_template",
        "mail",
        kind=kind,
        noun=Kind(kind).noun,
        forms=each.values(),
        edited=edited,
    )
