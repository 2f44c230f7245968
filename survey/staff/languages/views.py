"""Listing a study's languages, and translating on a page or in a spreadsheet."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib import messages
from django.db import transaction
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.site.text import plural
from survey.staff.access import editor_view, locked, study_page
from survey.staff.languages.forms import LanguageForm, TranslationForm
from survey.studies.languages import is_model_translated, tickable_languages
from survey.studies.models import LANGUAGES, Study, Translation
from survey.studies.translations import translation_of
from survey.translating import languages, saving, sheet
from survey.translating.parts import parts_of


def _translation(study: Study, code: str) -> Translation:
    if code not in tickable_languages(study):
        raise Http404
    return translation_of(study, code)


@editor_view
@locked
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    form = LanguageForm(request.POST or None, label_suffix="")
    if form.is_valid():
        languages.add(study, *form.language, request.user)
        return redirect("staff:translate", study.slug, form.language[0])
    codes = [code for code in tickable_languages(study) if code in study.languages or code not in LANGUAGES]
    listed = [
        {
            "translation": one,
            "parts": parts_of(one),
            "is_added": one.code not in LANGUAGES,
            "by_model": is_model_translated(one.code),
        }
        for one in (translation_of(study, code) for code in codes)
    ]
    return study_page(request, study, "languages/overview", "design", form=form, listed=listed)


@editor_view
@locked
def translate(request: HttpRequest, study: Study, code: str) -> HttpResponse:
    translation = _translation(study, code)
    parts = parts_of(translation)
    if any(one.key in request.POST for part in parts if part.is_frozen for one in part.entries):
        raise InputError(
            "Nothing was saved: the study has opened meanwhile, so its readers' pages are frozen."
        )
    form = TranslationForm(translation, parts, request.POST or None)
    if form.is_valid():
        changed = saving.save(translation, form.entries, form.given, request.user)
        messages.success(request, f"Saved {plural(changed, 'phrase')}.")
        return redirect("staff:translate", study.slug, code)
    by_model = is_model_translated(code)
    return study_page(
        request, study, "languages/translate", "design", form=form, translation=translation, by_model=by_model
    )


@editor_view
def download(request: HttpRequest, study: Study, code: str) -> FileResponse:
    translation = _translation(study, code)
    book = sheet.workbook(translation, [part for part in parts_of(translation) if not part.is_frozen])
    return FileResponse(BytesIO(book), as_attachment=True, filename=f"{study.slug}-{code}.xlsx")


@editor_view
@require_POST
def upload(request: HttpRequest, study: Study, code: str) -> HttpResponse:
    _translation(study, code)
    if not (file := request.FILES.get("file")):
        raise InputError("Choose the translator's spreadsheet first.")
    if (file.size or 0) > sheet.MAX_BYTES:
        raise InputError(f"{file.name} is too large to be a translation.")
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "sheet").write_bytes(file.read())
        table = sheet.read(path, str(file.name), code)
    with transaction.atomic():
        translation = _translation(study.lock(), code)
        entries = [one for part in parts_of(translation) if not part.is_frozen for one in part.entries]
        given, unused = sheet.given_in(table, entries, code)
        changed = saving.save(translation, entries, given, request.user)
    rest = f" Left out {plural(unused, 'row')} that the study does not use, or has frozen." if unused else ""
    messages.success(request, f"Saved {plural(changed, 'phrase')} from {file.name}.{rest}")
    return redirect("staff:translate", study.slug, code)


@editor_view
@require_POST
@locked
def remove(request: HttpRequest, study: Study, code: str) -> HttpResponse:
    translation = get_object_or_404(study.translations.exclude(code__in=LANGUAGES), code=code)
    languages.remove(study, translation, request.user)
    messages.success(request, f"Removed {translation.name}.")
    return redirect("staff:languages", study.slug)
