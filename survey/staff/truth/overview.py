"""The Outlines page."""

from django.http import HttpRequest, HttpResponse

from survey.staff.access import study_page, study_view
from survey.studies.models import Study


@study_view
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    return study_page(request, study, "study", "outlines")
