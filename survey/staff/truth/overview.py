"""The Outlines page: the experts, their outlines over every frame, and decisions on many frames at once."""

from collections import Counter, defaultdict
from collections.abc import Callable
from statistics import fmean
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from scoring.rules.consensus import MAJORITY
from survey.experts.progress import progress_of
from survey.results.gallery.expert_lines import styles_of
from survey.site.text import plural
from survey.staff.access import editor_view, frames_only, study_page, study_view
from survey.staff.truth.offers import expected_experts, offers_for
from survey.staff.uploads import is_unsettled
from survey.studies import decisions, lifecycle, outlines, review
from survey.studies.frame_details import roles_fixed
from survey.studies.frame_states import ComparedFrame, Status, by_disagreement
from survey.studies.models import Study, Upload
from survey.studies.outline_uploads import OUTLINES_UPLOAD
from survey.studies.uploads import given_up

PAGE = 72
FILTERS: dict[str, tuple[str, Callable[[ComparedFrame], bool]]] = {
    "": ("All", lambda state: True),
    "doubtful": ("Experts disagree", lambda state: bool(state.doubts)),
    "unchecked": ("To check", lambda state: state.is_unchecked),
    **{
        status.name.lower(): (
            status.value,
            lambda state, status=status: state.status == status and not state.is_unchecked,
        )
        for status in Status
    },
}


@study_view
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    if study.has_clips:
        return redirect("staff:frames", study.slug)
    states = by_disagreement(study)
    if not states:
        return redirect("staff:home", study.slug)
    listed = {name: list(filter(test, states)) for name, (_, test) in FILTERS.items()}
    chosen = request.GET.get("show", "") if listed.get(request.GET.get("show", "")) else ""
    expected = expected_experts(study, states)
    return study_page(
        request,
        study,
        "truth/overview",
        "outlines",
        summary=review.summary(study),
        needs_outlines=study.needs_outlines,
        has_truth=any(state.frame.reference and state.status != Status.OUT for state in states),
        is_scored=roles_fixed(study),
        frozen=lifecycle.is_frozen(study),
        waiting=len(listed["waiting"]),
        expert_progress=progress_of(study),
        experts=_experts(study, states),
        expected=expected,
        offers=list(offers_for(states, expected)),
        filters={name: f"{FILTERS[name][0]} ({len(own)})" for name, own in listed.items() if own},
        chosen=chosen,
        page=Paginator(listed[chosen], PAGE).get_page(request.GET.get("page")),
        uploads=_uploads(study),
    )


def _uploads(study: Study) -> list[Upload]:
    """Each one's progress, question or outcome. One that the worker gave up on shows until another is sent."""
    found = list(study.uploads.filter(kind=OUTLINES_UPLOAD).order_by("id"))
    shown = [upload for upload in found if upload is found[-1] or not given_up(upload)]
    return [upload for upload in shown if is_unsettled(upload) or "outcome" in upload.options]


def _experts(study: Study, states: list[ComparedFrame]) -> list[dict[str, Any]]:
    """A row for each expert. Their Dice leaves out the frames that all found empty, which would flatter anyone."""
    done = Counter(name for state in states for name in state.outlines.values())
    dice = defaultdict(list)
    for state in states:
        if any(state.agreement.counts) and state.agreement.own_dice:
            for name, own in zip(state.outlines.values(), state.agreement.own_dice, strict=True):
                dice[name].append(own)
    aside = set(study.experts_aside.values_list("name", flat=True))
    return [
        {
            "name": name,
            "style": style,
            "done": done[name],
            "dice": fmean(dice[name]) if dice[name] else None,
            "is_aside": name in aside,
        }
        for name, style in styles_of(outlines.expert_names(study)).items()
    ]


@editor_view
@frames_only
@require_POST
def decide_many(request: HttpRequest, study: Study) -> HttpResponse:
    tokens, action = set(request.POST.get("frames", "").split()), request.POST.get("action")
    if action == MAJORITY:
        count, did = decisions.take(study, tokens, MAJORITY, request.user), "Took the majority for"
    elif action == "keep":
        count, did = decisions.keep(study, tokens, request.user), "Kept the truth of"
    elif action == "undo":
        count, did = decisions.undo(study, tokens, request.user), "Undid the decision on"
    else:
        raise InputError("Choose what to do first.")
    messages.success(request, f"{did} {plural(count, 'frame')}.")
    if stale := len(tokens) - count:
        messages.warning(
            request, f"Left {plural(stale, 'frame')} alone, which had changed since the page was shown."
        )
    return redirect("staff:outlines", study.slug)


@editor_view
@frames_only
@require_POST
def set_aside(request: HttpRequest, study: Study) -> HttpResponse:
    name = request.POST.get("expert", "")
    if name not in outlines.expert_names(study):
        raise InputError("The study has no outlines by that expert.")
    if "count-again" in request.POST:
        outlines.count_again(study, name, request.user)
        messages.success(request, f"The outlines of {name} count again. No frame's truth has changed.")
    else:
        outlines.set_aside(study, name, request.user)
        messages.success(
            request, f"The outlines of {name} are kept, but no longer count. No frame's truth has changed."
        )
    return redirect("staff:outlines", study.slug)
