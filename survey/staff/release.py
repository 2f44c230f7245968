"""Previewing and releasing readers' own results."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from survey.baselines.totals import MIN_PUBLIC_GROUP
from survey.feedback import pages, releasing, withholding
from survey.readings import monitoring
from survey.readings.exclusions import complete_readers
from survey.recruiting.mailings import recipients
from survey.recruiting.models import Kind
from survey.site.text import plural
from survey.staff.access import editor_view, study_page, study_view
from survey.studies.models import Study


class ReleaseForm(forms.Form):
    ends = forms.IntegerField()


@editor_view
def release(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        form = ReleaseForm(request.POST)
        releasing.release(study, form.cleaned_data["ends"] if form.is_valid() else None, request.user)
        messages.success(request, "The results are released. Each reader's link now shows theirs.")
        return redirect("staff:release", study.slug)
    return study_page(
        request,
        study,
        "release",
        "readings",
        example=complete_readers(study).order_by("id").first(),
        unfinished=releasing.unfinished_readers(study),
        expected=monitoring.expected_back(study).count(),
        teams=withholding.submitting_teams().filter(study=study),
        sharing=withholding.sharing(study),
        elsewhere=withholding.is_withheld_by_other_teams(study),
        untold=recipients(study, Kind.FEEDBACK).count(),
        least=MIN_PUBLIC_GROUP,
    )


@editor_view
@require_POST
def end_submissions(request: HttpRequest, study: Study) -> HttpResponse:
    count = releasing.end_submissions(study, request.user)
    messages.success(request, f"Ended the submissions of {plural(count, 'outside team')}.")
    return redirect("staff:release", study.slug)


@study_view
def preview(request: HttpRequest, study: Study, reading: int) -> HttpResponse:
    found = get_object_or_404(study.readings.without_pilots(), id=reading)
    pictures = reverse("staff:release", args=[study.slug])
    return pages.result_response(request, found, pictures=pictures, previewed=found)


@study_view
def picture(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    return pages.picture_response(request, get_object_or_404(study.frames, id=frame))
