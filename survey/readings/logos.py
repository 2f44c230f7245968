"""Serving a study's logo. Its random name is its only credential, and tells nothing of the study."""

import mimetypes

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from survey.readings.images import read_cached
from survey.studies.branding import FOLDER
from survey.studies.models import Study

# Another logo has another name.
FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable"}


@require_safe
def logo(request: HttpRequest, name: str) -> HttpResponse:
    """An earlier version's too, for its history and for a page that was loaded then."""
    file = f"{FOLDER}/{name}"
    if not (
        name.isprintable() and Study.objects.filter(Q(logo=file) | Q(corrections__logo_before=file)).exists()
    ):
        raise Http404
    try:
        return HttpResponse(read_cached(file), mimetypes.guess_type(name)[0], headers=FOR_GOOD)
    except FileNotFoundError:
        raise Http404 from None
