"""A baseline's public page, and an outside team's page. Neither shows a mask, and only teams get frames."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from scoring.errors import InputError
from scoring.rules.detections import DEFAULT_THRESHOLD
from scoring.stats.intervals import NO_CASES
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.ai.allowance import submissions_left
from survey.ai.models import MAX_NAME, OutsideTeam
from survey.baselines import archives, leaderboard, submissions
from survey.baselines.models import Publication
from survey.baselines.totals import MIN_PUBLIC_GROUP
from survey.baselines.zips import zip_response
from survey.results.model_comparison import VERDICT_WORDS
from survey.results.number_words import number_in_words
from survey.site.middleware import stated_length
from survey.site.text import reworded
from survey.studies import audit
from survey.studies.blanking import BeingBlanked
from survey.studies.models import Study
from survey.studies.uploads import posted_files


class SubmissionForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME, label="Model's name")
    threshold = forms.FloatField(
        required=False, initial=DEFAULT_THRESHOLD, help_text="For soft maps and scored boxes."
    )
    as_given = forms.BooleanField(
        required=False, label="Score it as given", help_text="Only if a right file was stopped as misread."
    )

    def clean_threshold(self) -> float:
        threshold = self.cleaned_data["threshold"]
        return DEFAULT_THRESHOLD if threshold is None else threshold


def _baseline_or_404(study: Study) -> Publication:
    latest = study.publications.defer("content", "masks").last()
    if not latest or not study.condition.takes_points:
        raise Http404
    return latest


def _team_or_404(token: str) -> OutsideTeam:
    return get_object_or_404(OutsideTeam.objects.select_related("study"), token=token, revoked=False)


def _baseline_context(study: Study) -> dict[str, Any]:
    baseline = _baseline_or_404(study)
    groups = leaderboard.public_groups(baseline)
    why = reworded(NO_CASES, study.noun)
    no_cases = any(group["acc"]["why"] == why for group in groups)
    return {
        "study": study,
        "baseline": baseline,
        "groups": groups,
        "words": VERDICT_WORDS,
        "confidence_level": CONFIDENCE_LEVEL,
        "min_group": number_in_words(MIN_PUBLIC_GROUP),
        "no_cases": why if no_cases else "",
    }


@require_safe
@never_cache
def public_page(request: HttpRequest, slug: str) -> HttpResponse:
    study = get_object_or_404(Study, slug=slug, public=True)
    context = _baseline_context(study) | {"scored": leaderboard.ranked_entries(study)}
    return render(request, "baselines/public.html", context)


@csrf_exempt
@never_cache
def team_page(request: HttpRequest, token: str) -> HttpResponse:
    """An outside team's form and submissions, as a page or, for a program that asks for it, as JSON."""
    team = _team_or_404(token)
    context = _baseline_context(team.study)
    as_json = request.get_preferred_type(["text/html", "application/json"]) == "application/json"
    try:
        submissions.check_size(team.study, stated_length(request))
    except InputError as error:
        if as_json:
            return JsonResponse({"refused": "too_large", "detail": str(error)}, status=413)
        return render(request, "413.html", {"reason": error}, status=413)
    form = SubmissionForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        try:
            submissions.submit(team, files=posted_files(request), **form.cleaned_data)
            if not as_json:
                return redirect(team)
        except InputError as error:
            form.add_error(None, str(error))
    entries, left = leaderboard.team_entries(team), submissions_left(team)
    if as_json:
        listed = [
            {"name": entry.name, "finished": entry.finished, "error": entry.error, "totals": entry.totals}
            for entry in entries
        ]
        reply = {"left": left, "submissions": listed, "errors": form.errors}
        return JsonResponse(reply, status=400 if form.errors else 200)
    scored = [entry for entry in entries if entry.totals]
    context |= {"team": team, "left": left, "form": form, "entries": entries, "scored": scored}
    response = render(request, "baselines/team.html", context)
    response["Referrer-Policy"] = "no-referrer"
    return response


@require_safe
@never_cache
def waiting(request: HttpRequest, token: str) -> HttpResponse:
    entries = leaderboard.team_entries(_team_or_404(token))
    return JsonResponse({"ready": all(entry.finished for entry in entries)})


@require_safe
@never_cache
def frames(request: HttpRequest, token: str) -> HttpResponseBase:
    team = _team_or_404(token)
    _baseline_or_404(team.study)
    try:
        nouns, entries = f"{team.study.noun}s", archives.frames_for_teams(team.study)
    except BeingBlanked:  # Its message has the clip's real name.
        reason = "The clips are being prepared. Try again in a few minutes."
        return HttpResponse(reason, "text/plain", 503, headers={"Retry-After": "60"})
    audit.record(team.study, team.name, f"Downloaded the {nouns} under neutral names")
    return zip_response(f"{nouns}.zip", entries)
