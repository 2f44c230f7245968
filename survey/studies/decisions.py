"""The researcher's decisions on the experts' outlines.

Each takes the `FrameState.token` of every frame that it is about, as a page showed them, and leaves alone any frame
that has changed since. It returns the number of frames that it was applied to, and refuses if that is none.
"""

from collections.abc import Collection, Iterator, Sequence

from django.db import transaction
from django.utils import timezone

from scoring.errors import InputError
from scoring.rules.consensus import RULES
from survey.site.text import plural
from survey.studies import audit, frame_details, mask_versions, outlines, storage
from survey.studies.agreement import FRAMES_AT_ONCE
from survey.studies.frame_states import FrameState, Status, states_of
from survey.studies.models import Annotation, Stimulus, Study

ONE_EXPERT = "expert"
STALE = "The outlines or the truth have changed since that page was shown, so nothing was done. Look again."


def take(study: Study, tokens: Collection[str], choice: str, actor: object) -> int:
    """Give each frame a new version of its truth. `choice` is a consensus rule, or the id of one expert's outline."""
    states = [state for state in _unchanged(study, tokens) if state.outlines and state.status != Status.OUT]
    if not states or not all(choice in (*RULES, *map(str, state.outlines)) for state in states):
        raise InputError("Choose which outline to take first.")
    with storage.storing("frames") as store:
        # Before the lock, which readers and experts would otherwise wait for.
        made = {
            state.token: _version(state, own, choice, actor, store) for state, own in _with_outlines(states)
        }
        with transaction.atomic():
            states = _unchanged(study.lock(), made)
            versions, now = [made[state.token] for state in states], timezone.now()
            for version in versions:
                # By this, those that were taken together can be undone together.
                version.created_at = now
            _set_references(states, Annotation.objects.bulk_create(versions, 200))
            what = (
                f"{versions[0].taken_from}'s outline" if versions[0].taken_from else f"the experts' {choice}"
            )
            audit.record_change(study, actor, f"Took {what} as the truth of {_named(states)}")
    return len(states)


def _with_outlines(states: list[FrameState]) -> Iterator[tuple[FrameState, list[Annotation]]]:
    for start in range(0, len(states), FRAMES_AT_ONCE):
        batch = states[start : start + FRAMES_AT_ONCE]
        found = Annotation.objects.in_bulk([outline for state in batch for outline in state.outlines])
        if not all(outline in found for state in batch for outline in state.outlines):
            raise InputError(STALE)
        yield from ((state, [found[outline] for outline in state.outlines]) for state in batch)


def _version(
    state: FrameState, own: list[Annotation], choice: str, actor: object, store: storage.Store
) -> Annotation:
    is_rule = choice in RULES
    used = [outline for outline in own if is_rule or str(outline.id) == choice]
    truth = outlines.consensus(used, choice) if is_rule else outlines.truth_of(used[0])
    version = mask_versions.new_version(state.frame, truth, Annotation.Origin.CONSENSUS, actor, store)
    version.rule, version.taken_from = (choice, "") if is_rule else (ONE_EXPERT, used[0].author)
    version.rests_on = list(state.outlines)
    if len(forms := {outline.form for outline in used}) == 1:
        version.form = forms.pop()
    return version


@transaction.atomic
def keep(study: Study, tokens: Collection[str], actor: object) -> int:
    """Keep each frame's truth, and stop pointing out the outlines that have changed since it was made."""
    states = _unchanged(study.lock(), tokens)
    if not all(state.frame.reference for state in states):
        raise InputError("There is no truth to keep yet.")
    for state in states:
        state.frame.kept_despite = list(state.outlines)
    Stimulus.objects.bulk_update([state.frame for state in states], ["kept_despite"], 200)
    audit.record(study, actor, f"Kept the truth of {_named(states)} as it is")
    return len(states)


@transaction.atomic
def undo(study: Study, tokens: Collection[str], actor: object) -> int:
    """Give each frame what it had before its present truth."""
    states = _unchanged(study.lock(), tokens)
    if not mask_versions.can_undo(*(state.frame for state in states)):
        raise InputError(mask_versions.NEEDED)
    previous = [state.frame.truth.previous_id for state in states]
    earlier = study.annotations.in_bulk(list(filter(None, previous)))
    _set_references(states, [earlier.get(version) for version in previous])
    audit.record_change(study, actor, f"Undid the last decision on {_named(states)}")
    return len(states)


@transaction.atomic
def leave_out(study: Study, token: str, for_disagreement: bool, actor: object) -> None:
    (state,) = _unchanged(study.lock(), [token])
    if not for_disagreement:
        frame_details.set_details(state.frame, {"role": Stimulus.Role.OUT}, actor)
    elif len(state.outlines) > 1:
        frame_details.leave_out_for_disagreement(state.frame, actor)
    else:
        raise InputError("Fewer than two experts have done this frame, so they cannot have disagreed.")


@transaction.atomic
def put_back(study: Study, token: str, actor: object) -> None:
    (state,) = _unchanged(study.lock(), [token])
    frame_details.set_details(state.frame, {"role": state.frame.earlier_role}, actor)


def _unchanged(study: Study, tokens: Collection[str]) -> list[FrameState]:
    wanted = set(tokens)
    if states := [state for state in states_of(study) if state.token in wanted]:
        return states
    raise InputError(STALE)


def _set_references(states: list[FrameState], versions: Sequence[Annotation | None]) -> None:
    frames = [state.frame for state in states]
    for frame, version in zip(frames, versions, strict=True):
        frame.reference, frame.kept_despite = version, None
    Stimulus.objects.bulk_update(frames, ["reference", "kept_despite"], 200)


def _named(states: list[FrameState]) -> str:
    return str(states[0].frame) if len(states) == 1 else plural(len(states), "frame")
