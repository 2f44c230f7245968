"""The Benchmark page: baselines, outside teams and the leaderboard."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from scoring.files.baseline import BASELINE_READERS
from survey.ai import outside_teams
from survey.ai.allowance import submissions_left
from survey.ai.models import MAX_NAME
from survey.baselines import archives, leaderboard, publishing
from survey.baselines.totals import MIN_PUBLIC_GROUP
from survey.baselines.zips import zip_response
from survey.results.model_comparison import VERDICT_WORDS
from survey.results.number_words import number_in_words
from survey.site import links
from survey.staff.access import editor_view, locked, owner_view, study_page, study_view
from survey.staff.forms import EditForm
from survey.studies import audit
from survey.studies.lifecycle import require_masks
from survey.studies.models import Study


class MarginForm(EditForm):
    margin = forms.FloatField(
        min_value=0,
        max_value=99,
        help_text="How many percentage points below the readers a model may be. Set it before you look at any model.",
    )


class OutsideTeamForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME, label="A new team's name")
    allowance = forms.IntegerField(min_value=1, max_value=100, initial=3, label="Submissions")


@study_view
def benchmark(request: HttpRequest, study: Study) -> HttpResponse:
    publishing.require_points(study)
    publications = list(study.publications.defer("content").order_by("-number"))
    return study_page(
        request,
        study,
        "benchmark",
        publications=publications,
        masks_changed=publications and publishing.masks_changed(publications[0]),
        publishing=publishing.is_publishing(study),
        margin_form=MarginForm(initial={"margin": study.margin}, label_suffix=""),
        team_form=OutsideTeamForm(label_suffix=""),
        teams=[
            (one, links.absolute(one.get_absolute_url(), request), submissions_left(one))
            for one in study.outside_teams.all()
        ],
        public_link=links.absolute(reverse("baselines:public", args=[study.slug]), request),
        scored=leaderboard.ranked_entries(study),
        when=BASELINE_READERS[study.condition.name],
        words=VERDICT_WORDS,
        min_group=number_in_words(MIN_PUBLIC_GROUP),
    )


@study_view
def published(request: HttpRequest, study: Study) -> HttpResponse:
    return JsonResponse({"ready": not publishing.is_publishing(study)})


@editor_view
@require_POST
@locked
def publish(request: HttpRequest, study: Study) -> HttpResponse:
    """Set the margin and, unless only that was asked, publish. A refusal rolls the margin back too."""
    form = MarginForm(request.POST, initial={"margin": study.margin})
    if not form.is_valid():
        raise InputError("Give the margin in percentage points, from 0 to 99.")
    margin = form.cleaned_data["margin"]
    is_unseen = form.fields["margin"].has_changed(margin, request.POST.get("margin", margin))
    if is_unseen and "margin-only" not in request.POST:
        raise InputError(
            f"Nothing was published: the margin has been changed to {margin:g} since this page was shown."
        )
    publishing.set_margin(study, margin, request.user)
    if "margin-only" in request.POST:
        messages.success(
            request,
            f"The study's own verdicts now use a margin of {study.margin:g}. Published baselines keep theirs.",
        )
        return redirect("staff:benchmark", study.slug)
    publishing.request_publication(study, request.user)
    return redirect("staff:benchmark", study.slug)


@study_view
def baseline_file(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    content = get_object_or_404(study.publications, number=number).content
    audit.record(study, request.user, f"Downloaded baseline {number}")
    disposition = content_disposition_header(True, f"{study.slug}-baseline-{number}.json") or ""
    return HttpResponse(content, "application/json", headers={"Content-Disposition": disposition})


@study_view
def frames_and_masks(request: HttpRequest, study: Study) -> HttpResponseBase:
    require_masks(study)
    entries = archives.frames_and_masks(study)
    audit.record(study, request.user, f"Downloaded the {study.noun}s and masks")
    return zip_response(f"{study.slug}-{study.noun}s-and-masks.zip", entries)


@owner_view
@require_POST
def set_public(request: HttpRequest, study: Study) -> HttpResponse:
    publishing.set_public(study, request.POST.get("public") == "yes", request.user)
    return redirect("staff:benchmark", study.slug)


@editor_view
@require_POST
def add_outside_team(request: HttpRequest, study: Study) -> HttpResponse:
    form = OutsideTeamForm(request.POST)
    if not form.is_valid():
        raise InputError("Give the team a name, and 1 to 100 submissions.")
    outside_teams.add_team(study, actor=request.user, **form.cleaned_data)
    return redirect("staff:benchmark", study.slug)


@editor_view
@require_POST
def revoke_outside_team(request: HttpRequest, study: Study, outside_team: int) -> HttpResponse:
    outside_teams.revoke_team(get_object_or_404(study.outside_teams, id=outside_team), request.user)
    return redirect("staff:benchmark", study.slug)
