"""The list of studies, and each study's home page."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from survey import links
from survey.readings.inviting import invite
from survey.staff.access import staff_view, study_page, study_view
from survey.studies import lifecycle
from survey.studies.models import Study


@staff_view
def studies(request: HttpRequest) -> HttpResponse:
    listed = Study.objects.annotate(frame_count=Count("frames")).select_related("result").order_by("-id")
    return render(request, "staff/studies.html", {"studies": listed})


@study_view
def home(request: HttpRequest, study: Study) -> HttpResponse:
    unused = study.invitations.filter(reading=None).order_by("-id")[:5]
    return study_page(
        request,
        study,
        "home",
        summary=lifecycle.summary(study),
        cautions=lifecycle.cautions(study),
        invited=study.invitations.count(),
        links=[links.absolute(invitation.get_absolute_url(), request) for invitation in unused],
    )


@study_view
@require_POST
def open_study(request: HttpRequest, study: Study) -> HttpResponse:
    lifecycle.open_study(study)
    messages.success(request, "The study is open.")
    return redirect("staff:home", study.slug)


@study_view
@require_POST
def close_study(request: HttpRequest, study: Study) -> HttpResponse:
    lifecycle.close_study(study)
    messages.success(request, "The study is closed. Readers who have started may finish.")
    return redirect("staff:home", study.slug)


@study_view
@require_POST
def new_link(request: HttpRequest, study: Study) -> HttpResponse:
    invite(study, 1)
    return redirect("staff:home", study.slug)
