"""Where each frame stands on the way from the experts' outlines to an agreed truth."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from hashlib import sha256

from scoring.rules.agreement import Agreement
from survey.site.text import plural
from survey.studies.agreement import agreement_of
from survey.studies.models import Stimulus, Study
from survey.studies.outlines import outline_ids

# Below this, two outlines of one size share less than half of their area.
LOW_DICE = 0.5


class Status(Enum):
    WAITING = "No outline yet"
    UNDECIDED = "To decide"
    # It has a truth, and the outlines that count are no longer those that the researcher last saw.
    CHANGED = "Outlines changed since"
    DECIDED = "Decided"
    OUT = "Left out"


@dataclass(frozen=True)
class FrameState:
    """A frame, and the ids of the outlines that count, each with its author."""

    frame: Stimulus
    outlines: dict[int, str]

    @cached_property
    def status(self) -> Status:
        frame = self.frame
        if frame.role == Stimulus.Role.OUT:
            return Status.OUT
        if not frame.reference:
            return Status.UNDECIDED if self.outlines else Status.WAITING
        is_seen = list(self.outlines) in (frame.reference.rests_on, frame.kept_despite)
        return Status.DECIDED if is_seen else Status.CHANGED

    @cached_property
    def token(self) -> str:
        """A form sends this back, to show that nothing on which its decision rests has changed."""
        frame = self.frame
        facts = [frame.id, frame.role, frame.reference_id, *self.outlines]
        return sha256(str(facts).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class ComparedFrame(FrameState):
    """A frame's state with its experts' agreement."""

    agreement: Agreement

    @property
    def is_unchecked(self) -> bool:
        """Whether the import made its truth by a rule although it is in doubt, and nobody has looked since."""
        if self.status != Status.DECIDED or self.frame.kept_despite is not None:
            return False
        return bool(self.frame.truth.rule and not self.frame.truth.author and self.doubts)

    @property
    def needs_decision(self) -> bool:
        return self.status in (Status.UNDECIDED, Status.CHANGED) or self.is_unchecked

    @cached_property
    def doubts(self) -> list[str]:
        """Why the majority should not be taken without a look."""
        found, agreement, counts = [], self.agreement, self.agreement.counts
        if any(counts) and not all(counts):
            found.append(f"Only {sum(map(bool, counts))} of {len(counts)} experts marked a lesion.")
        elif not agreement.same_count:
            found.append(f"The experts count from {min(counts)} to {max(counts)} lesions.")
        elif not agreement.same_lesions:
            found.append("The experts marked different places.")
        elif agreement.dice is not None and agreement.dice < LOW_DICE:
            found.append("The outlines overlap little.")
        if any(counts) and not agreement.majority:
            found.append("The majority leaves no lesion.")
        elif counts and not min(counts) <= agreement.majority <= max(counts):
            than = "more" if agreement.majority > max(counts) else "fewer"
            found.append(
                f"The majority makes {plural(agreement.majority, 'lesion')}, {than} than any expert drew."
            )
        return found


def states_of(study: Study) -> list[FrameState]:
    outlines = outline_ids(study)
    return [FrameState(frame, outlines.get(frame.id, {})) for frame in study.stimuli.all()]


def by_disagreement(study: Study) -> list[ComparedFrame]:
    """Every frame: first those whose experts count differently, then others in doubt, each from the lowest Dice."""
    states = states_of(study)
    agreement = agreement_of(study, {state.frame.id: state.outlines for state in states if state.outlines})
    compared = [
        ComparedFrame(state.frame, state.outlines, agreement.get(state.frame.id, Agreement()))
        for state in states
    ]

    def rank(one: ComparedFrame) -> tuple[bool, bool, bool, float]:
        dice = one.agreement.dice
        return (
            one.agreement.same_count,
            not one.doubts,
            dice is None,
            -len(one.outlines) if dice is None else dice,
        )

    return sorted(compared, key=rank)


def outline_cautions(study: Study) -> list[str]:
    """What the researcher has yet to see about frames that have their truth."""
    if not study.annotations.by_experts().exists():
        return []
    states, found = by_disagreement(study), []
    if changed := sum(state.status == Status.CHANGED for state in states):
        found.append(
            f"The experts' outlines of {plural(changed, 'frame')} have changed since the truth was set."
        )
    if unchecked := sum(state.is_unchecked for state in states):
        found.append(
            f"The experts disagree on {plural(unchecked, 'frame')} whose truth the import made by rule."
        )
    return [f"{caution} See the Outlines page." for caution in found]
