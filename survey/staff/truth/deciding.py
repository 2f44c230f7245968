"""One frame with its experts' outlines, and the decision on its truth."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from scoring.errors import InputError
from scoring.rules.consensus import MAJORITY, RULES
from survey.results.gallery.expert_lines import Shape, close_up_box
from survey.staff.access import frames_only, study_page, study_view
from survey.staff.truth.offers import expected_experts
from survey.staff.truth.pictures import lines_of
from survey.studies import decisions, mask_versions, masks, outlines
from survey.studies.frame_details import roles_fixed
from survey.studies.frame_states import ComparedFrame, Status, by_disagreement
from survey.studies.models import Annotation, Stimulus, Study

KEEP = "keep"
MEANINGS = dict(zip(RULES, ("what more than half marked", "what all marked", "what any marked"), strict=True))


@study_view
@frames_only
def one_frame(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    if request.method == "POST":
        return _decide(request, study, get_object_or_404(study.stimuli, id=frame))
    states = by_disagreement(study)
    place = _place(states, frame)
    state, expected = states[place], expected_experts(study, states)
    own = list(Annotation.objects.filter(id__in=state.outlines))
    lines, doubts = lines_of(state.frame, own), list(state.doubts)
    if 0 < len(own) < expected:
        doubts.append(f"Only {len(own)} of {expected} experts have done this frame.")
    choices = _choices(state.frame, own)
    shapes = [one["shape"] for one in (*lines, *choices)]
    open_states = [one for one in states if one.needs_decision]
    last = next((one for one in states if str(one.frame.id) == request.GET.get("last")), None)
    return study_page(
        request,
        study,
        "truth/frame",
        "outlines",
        state=state,
        frame=state.frame,
        lines=lines,
        choices=choices,
        chosen=_chosen(state, doubts, choices),
        doubts=doubts,
        close_up=close_up_box(shapes, (state.frame.width, state.frame.height)),
        before=states[place - 1].frame if place else None,
        after=states[place + 1].frame if place + 1 < len(states) else None,
        following=_following(study, states, place),
        left=len(open_states),
        are_all_sound=len(open_states) > 1 and not any(one.doubts for one in open_states),
        last=last,
        can_undo_last=last and mask_versions.can_undo(last.frame),
        can_undo=mask_versions.can_undo(state.frame),
        roles_fixed=roles_fixed(study),
        versions=mask_versions.versions_of(state.frame),
    )


def _place(states: list[ComparedFrame], frame: int) -> int:
    for place, state in enumerate(states):
        if state.frame.id == frame:
            return place
    raise Http404


def _choices(frame: Stimulus, own: list[Annotation]) -> list[dict[str, Any]]:
    """What can be taken besides one expert's outline: the present truth, and each rule's."""
    choices: list[dict[str, Any]] = []
    if present := frame.reference:
        shape = Shape.of(masks.labels_of(present))
        choices.append(
            {"value": KEEP, "label": "Present truth", "detail": present.description, "shape": shape}
        )
    for rule in RULES if len(own) > 1 else ():
        shape = Shape.of(outlines.consensus(own, rule).labels)
        choices.append({"value": rule, "label": rule.title(), "detail": MEANINGS[rule], "shape": shape})
    return choices


def _chosen(state: ComparedFrame, doubts: list[str], choices: list[dict[str, Any]]) -> str:
    """A frame in doubt starts with nothing chosen, so that someone who is pressing on cannot accept it unseen."""
    if doubts and state.needs_decision:
        return ""
    if state.frame.reference:
        return KEEP
    if not state.outlines:
        return ""
    return MAJORITY if choices else str(*state.outlines)


def _following(study: Study, states: list[ComparedFrame], place: int) -> str:
    """The address of the next frame that needs a decision, or "" if no other does."""
    others = (one.frame.id for one in (*states[place + 1 :], *states[:place]) if one.needs_decision)
    return reverse("staff:agree", args=[study.slug, frame]) if (frame := next(others, None)) else ""


def _decide(request: HttpRequest, study: Study, frame: Stimulus) -> HttpResponse:
    token, choice, action = (request.POST.get(name, "") for name in ("state", "choice", "action"))
    if action in ("undo", "put-back"):
        if action == "undo":
            decisions.undo(study, [token], request.user)
        else:
            decisions.put_back(study, token, request.user)
        messages.success(request, f"{frame} is as it was before.")
        return redirect("staff:agree", study.slug, frame.id)
    if action in ("disagreement", "leave-out"):
        decisions.leave_out(study, token, action == "disagreement", request.user)
    elif choice == KEEP:
        decisions.keep(study, [token], request.user)
    elif choice:
        decisions.take(study, [token], choice, request.user)
    else:
        raise InputError("Choose which outline to take first.")
    states = by_disagreement(study)
    place = _place(states, frame.id)
    if following := _following(study, states, place):
        # Keeping makes no version, so there is nothing for the next page to undo.
        last = "" if choice == KEEP else f"?last={frame.id}"
        return redirect(f"{following}{last}#frame")
    did = "is left out" if states[place].status == Status.OUT else "is decided"
    messages.success(request, f"{frame} {did}, and no other frame waits for a decision.")
    return redirect("staff:outlines", study.slug)
