"""The decisions that the Outlines page offers for many frames at once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scoring.rules.consensus import MAJORITY
from survey.site.text import plural
from survey.studies import mask_versions
from survey.studies.frame_states import ComparedFrame, FrameState, Status
from survey.studies.models import Annotation, Study


@dataclass(frozen=True)
class Offer:
    """One button. Unless it `is_safe`, it is drawn quietly and asks first. `look` offers the frames one by one."""

    states: Sequence[FrameState]
    text: str
    action: str
    button: str
    is_safe: bool = False
    look: bool = False

    @property
    def tokens(self) -> str:
        return " ".join(state.token for state in self.states)


def expected_experts(study: Study, states: Sequence[FrameState]) -> int:
    """How many could have done a frame: those whose outlines count, and those with a link who have yet to begin."""
    invited = set(study.experts.filter(revoked=False).values_list("name", flat=True))
    invited -= set(study.experts_aside.values_list("name", flat=True))
    return len(invited.union(*(state.outlines.values() for state in states)))


def offers_for(states: list[ComparedFrame], experts: int) -> Iterator[Offer]:
    undecided = [state for state in states if state.status == Status.UNDECIDED]
    if doubtful := [state for state in undecided if state.doubts]:
        few = sum(len(state.outlines) < experts for state in doubtful)
        text = f"{_frames(doubtful)} on which the experts disagree" + (
            f", {few} of them not done by all" if few else ""
        )
        yield Offer(doubtful, f"{text}.", MAJORITY, "Take the majority without looking", look=True)
    for own, done, is_complete in _by_number_of_experts(undecided, experts):
        what = "the majority" if len(own[0].outlines) > 1 else "that outline"
        yield Offer(own, f"{_frames(own)} {done}.", MAJORITY, f"Take {what} for {_frames(own)}", is_complete)
    if unchecked := [state for state in states if state.is_unchecked]:
        text = f"{_frames(unchecked)} on which the experts disagree, and whose truth the import made by rule."
        yield Offer(unchecked, text, "keep", "Keep that truth", look=True)
    yield from _for_changed([state for state in states if state.status == Status.CHANGED], experts)
    yield from _undo(states)


def _for_changed(changed: list[ComparedFrame], experts: int) -> Iterator[Offer]:
    if not changed:
        return
    text = f"{_frames(changed)} whose outlines have changed since the truth was set. The truth is as it was."
    yield Offer(changed, text, "keep", "Keep the truth as it is", look=True)
    # What the researcher chose or drew for one frame is never replaced with others.
    majorities = [state for state in changed if state.frame.truth.rule == MAJORITY]
    for own, done, _ in _by_number_of_experts(majorities, experts):
        yield Offer(
            own, f"Of those, {len(own)} with an earlier majority, {done}.", MAJORITY, "Take the new majority"
        )
    imported = [state for state in changed if state.frame.truth.origin in (Annotation.Origin.IMPORT, "")]
    for own, done, _ in _by_number_of_experts(imported, experts):
        yield Offer(
            own, f"Of those, {len(own)} with an imported mask, {done}.", MAJORITY, "Replace by the majority"
        )


def _by_number_of_experts(
    states: list[ComparedFrame], experts: int
) -> Iterator[tuple[list[ComparedFrame], str, bool]]:
    """The frames that are not in doubt, in groups, each with who did them, in words, and whether that is everyone."""
    groups = defaultdict(list)
    for state in states:
        if state.outlines and not state.doubts:
            groups[len(state.outlines)].append(state)
    for count, own in sorted(groups.items(), reverse=True):
        who = {1: "the one expert", 2: "both experts"}.get(count, f"all {count} experts")
        who = who if count == experts else f"only {count} of {experts} experts"
        yield own, f"done by {who}" + (", who agree" if count > 1 else ""), count == experts


def _undo(states: list[ComparedFrame]) -> Iterator[Offer]:
    """For the latest decision that was on several frames."""
    decided = [state for state in states if state.frame.reference and state.frame.reference.author]
    agreed = [state for state in decided if state.frame.truth.origin == Annotation.Origin.CONSENSUS]
    by_time = defaultdict(list)
    for state in agreed:
        by_time[state.frame.truth.created_at].append(state)
    together = [own for _, own in sorted(by_time.items()) if len(own) > 1]
    if together and mask_versions.can_undo(*(state.frame for state in together[-1])):
        text = f"{together[-1][0].frame.truth.author} took the majority for {_frames(together[-1])} at once."
        yield Offer(together[-1], text, "undo", "Undo that")


def _frames(states: Sequence[FrameState]) -> str:
    return plural(len(states), "frame")
