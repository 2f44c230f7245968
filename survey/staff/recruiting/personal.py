"""Making, revoking, reopening and downloading personal links."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.readings.inviting import MAX_AT_ONCE, make_links, set_revoked
from survey.readings.screening import let_back_in
from survey.recruiting.contacts import personal_links, usable_links
from survey.recruiting.emails import link_for
from survey.recruiting.optouts import opt_out_path
from survey.results.exports.writers import write_csv
from survey.site.text import plural
from survey.staff.access import editor_view
from survey.staff.recruiting.base import back_to_links, site_url
from survey.studies import audit
from survey.studies.models import Study


class CountForm(forms.Form):
    count = forms.IntegerField(min_value=1, max_value=MAX_AT_ONCE)


@editor_view
@require_POST
def make(request: HttpRequest, study: Study) -> HttpResponse:
    form = CountForm(request.POST)
    if not form.is_valid():
        raise InputError(f"Ask for 1 to {MAX_AT_ONCE:,} links at a time.")
    made = make_links(study, form.cleaned_data["count"], request.user)
    messages.success(request, f"Made {plural(len(made), 'personal link')}. Give each to one person only.")
    return redirect("staff:recruit", study.slug)


@editor_view
@require_POST
def revoke(request: HttpRequest, study: Study, link: int) -> HttpResponse:
    found = get_object_or_404(personal_links(study), id=link)
    if "reopen" in request.POST:
        let_back_in(found, request.user)
        messages.success(request, "The same link now starts the study afresh.")
    else:
        set_revoked(found, "restore" not in request.POST, request.user)
        messages.success(request, f"The link is {'revoked' if found.revoked else 'restored'}.")
    return back_to_links(request, study)


def _rows(study: Study, address: str, named: bool) -> Iterator[list[str]]:
    links: Any = usable_links(study).filter(contact__isnull=not named).select_related("contact")
    yield (
        ["email", "name", "language", "link", "opt_out_link", "status"]
        if named
        else ["link", "made", "status"]
    )
    for link in links.order_by("id"):
        if named:
            who = link.contact
            leave = address + opt_out_path(study.id, who.fingerprint)
            yield [
                who.email,
                who.name,
                who.language,
                link_for(address, who, who.language),
                leave,
                link.status,
            ]
        else:
            made = f"{timezone.localtime(link.created_at):%Y-%m-%d %H:%M}"
            yield [address + link.get_absolute_url(), made, link.status]


@editor_view
def download(request: HttpRequest, study: Study, named: bool) -> HttpResponse:
    """The links with contacts, or those without. They are apart since a mail merge stops at an empty address."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / f"{study.slug}-{'contacts' if named else 'links'}.csv"
        write_csv(path, _rows(study, site_url(request), named))
        response = HttpResponse(path.read_bytes(), "text/csv; charset=utf-8")
    response["Content-Disposition"] = str(content_disposition_header(True, path.name))
    audit.record(study, request.user, f"Downloaded the {'contacts and their' if named else 'personal'} links")
    return response
