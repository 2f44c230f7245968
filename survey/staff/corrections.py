"""The logo and institution, and correcting a frozen study: an edit, a look at what changes, then a new version."""

from base64 import b64decode, b64encode
from typing import Any

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.readings.text_versions import readings_by_version
from survey.site.middleware import POLICY
from survey.staff.access import editor_view, study_page, study_view
from survey.staff.correction_forms import BrandingForm, ReasonForm, WordingForm
from survey.studies import branding, corrections, meaning
from survey.studies.corrections import LOGO, Change
from survey.studies.languages import tickable_languages
from survey.studies.lifecycle import is_frozen
from survey.studies.models import Study


def _signer(study: Study) -> signing.Signer:
    """The page that shows the changes carries them, so what is saved is what was looked at."""
    return signing.Signer(salt=f"correction-{study.id}")


def _shown(changes: list[Change]) -> list[dict[str, Any]]:
    return [
        {
            **change,
            "is_logo": change["key"] == LOGO,
            "runs": meaning.differences(change["before"], change["after"]),
        }
        for change in changes
    ]


def _review(
    request: HttpRequest, study: Study, changes: list[Change], logo: str, form: ReasonForm
) -> HttpResponse:
    response = study_page(
        request,
        study,
        "texts/review",
        "design",
        form=form,
        changes=_shown(changes),
        names=tickable_languages(study),
        new_logo=logo,
        is_wording=any(change["language"] for change in changes),
        proposal=_signer(study).sign_object([changes, logo], compress=True),
    )
    # The new logo is not stored yet.
    response["Content-Security-Policy"] = POLICY.replace("img-src", "img-src data:")
    return response


@editor_view
@require_POST
def set_branding(request: HttpRequest, study: Study) -> HttpResponse:
    form = BrandingForm(study, request.POST, request.FILES)
    if not form.is_valid():
        # The browser keeps no draft of a form with a file, so a redirect would lose the typed name.
        return study_page(
            request, study, "texts/branding_refused", "design", branding=form, frozen=is_frozen(study)
        )
    changes, (institution, logo) = form.changes(), form.edits()
    if not changes:
        messages.info(request, "Nothing has changed.")
    elif is_frozen(study):
        return _review(request, study, changes, b64encode(logo or b"").decode(), ReasonForm(changes))
    else:
        branding.set_branding(study, institution, logo, request.user)
        messages.success(request, "Saved. A pilot run shows it as readers will see it.")
    return redirect("staff:design", study.slug)


@editor_view
def correct(request: HttpRequest, study: Study) -> HttpResponse:
    if not is_frozen(study):
        return redirect("staff:design", study.slug)
    form = WordingForm(study, request.POST or None)
    if form.is_valid():
        if changes := form.changes():
            return _review(request, study, changes, "", ReasonForm(changes))
        form.add_error(None, "Nothing has changed yet.")
    return study_page(request, study, "texts/correct", "design", form=form, names=tickable_languages(study))


@editor_view
@require_POST
def save(request: HttpRequest, study: Study) -> HttpResponse:
    try:
        changes, logo = _signer(study).unsign_object(request.POST.get("proposal", ""))
    except signing.BadSignature:
        raise InputError("That correction did not arrive whole. Please make it again.") from None
    form = ReasonForm(changes, request.POST)
    if not form.is_valid():
        return _review(request, study, changes, logo, form)
    try:
        made = corrections.correct(study, changes, form.cleaned_data["reason"], request.user, b64decode(logo))
    except InputError as error:
        form.add_error(None, str(error))
        return _review(request, study, changes, logo, form)
    messages.success(request, f"Saved as version {made.version}. Pages that are loaded from now on show it.")
    return redirect("staff:versions", study.slug)


@study_view
def history(request: HttpRequest, study: Study) -> HttpResponse:
    began = readings_by_version(study)
    versions = [(one, _shown(one.changes), began[one.version]) for one in study.corrections.reverse()]
    return study_page(
        request,
        study,
        "texts/versions",
        "design",
        versions=versions,
        first=began[1],
        names=tickable_languages(study),
    )
