"""What the Invite tab's pages share."""

from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from survey.readings.monitoring import awaited_round
from survey.site import links
from survey.staff.access import study_page
from survey.studies.models import Study

SECTIONS = {"recruit": "Links", "mail": "Email", "fields": "Fields", "closing": "Closing"}
SHOW_LINKS = {"links", "mail", "preview"}


def site_url(request: HttpRequest) -> str:
    """The address at which readers reach this installation, with no slash at its end."""
    return links.absolute("/", request).removesuffix("/")


def is_loopback(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def invite_page(
    request: HttpRequest, study: Study, template: str, section: str, address: str = "", **context: Any
) -> HttpResponse:
    """`address` is what the links on the page begin with, if not the request's."""
    site = address or site_url(request)
    shared = {
        "sections": SECTIONS,
        "section": section,
        "site": site,
        "awaited_round": awaited_round(study),
        "can_mail": settings.CAN_MAIL,
    }
    shared["loopback"] = template in SHOW_LINKS and is_loopback(site)
    return study_page(request, study, f"recruiting/{template}", "recruit", **shared, **context)


def back_to_links(request: HttpRequest, study: Study) -> HttpResponse:
    """Redirect to the page of the list that the form was on."""
    page = request.POST.get("page")
    return redirect(reverse("staff:recruit", args=[study.slug], query={"page": page} if page else None))
