"""Who has read a study."""

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse

from survey.staff.access import study_page, study_view
from survey.studies.models import Study

PAGE = 100


@study_view
def readings(request: HttpRequest, study: Study) -> HttpResponse:
    listed = study.readings.select_related("score").defer("consent", "order", "unfinished")
    page = Paginator(listed.annotate(browsers=Count("sittings")).order_by("-id"), PAGE).get_page(
        request.GET.get("page")
    )
    return study_page(request, study, "readings", page=page, frames=study.frames.count())
