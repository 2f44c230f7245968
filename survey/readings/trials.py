"""Storing a trial. It is the one request that a full hall makes all the time."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from survey.readings import checks, seen_twice
from survey.readings.exclusions import mark_finished
from survey.readings.models import Reading, Trial
from survey.readings.prompting import is_stale
from survey.readings.schedule import Schedule
from survey.readings.state import ReaderState, lock_state
from survey.readings.text_versions import note_version
from survey.site.endpoints import Refused
from survey.site.statements import execute, insert
from survey.studies.models import results_changed

Data = dict[str, Any]

# The usual case: the next frame of a round that has begun, from the participant's only browser. The update locks
# the reading, so only one request can move it on. A release of feedback needs no lock: an answer that had arrived
# before the release was committed cannot know of it.
TAKE_TURN = """
    UPDATE readings_reading SET stored = stored + 1
    WHERE id = %s AND stored = %s AND calibrated AND started_at IS NOT NULL AND last_text_version >= %s
    AND (SELECT SUM(own.stored) FROM readings_reading own WHERE own.participant_id = %s) >= %s
    AND NOT (SELECT revoked FROM readings_invitation WHERE id = %s)
    AND (SELECT feedback_released_at FROM studies_study WHERE id = readings_reading.study_id) IS NULL
    AND (SELECT COUNT(*) FROM readings_browser WHERE participant_id = readings_reading.participant_id) < 2
"""


def require_possible(schedule: Schedule, data: Data) -> None:
    """A pilot's page may be older than an edit of the study. It is told to load again, where a reader's would wait."""
    try:
        checks.check_trial(schedule, data)
    except ValidationError as error:
        if not schedule.pilot:
            raise
        with transaction.atomic():
            lock_state(schedule).set_unfinished(None)
        raise Refused("stale", "The study has changed since this page loaded.", cause=error.detail) from None


def record_trial(schedule: Schedule, data: Data, version: int = 1) -> int:
    """Store the next trial, and return how many are stored. `version` is that of its page.

    The same trial again succeeds. Another for its position is kept as a late trial, and the first stands.
    """
    position, slot = data["position"], schedule.slot(data["position"])
    data["shown_width"], data["shown_height"] = data["shown"]
    answer = seen_twice.answer_in(data)
    turn = [
        slot.part.reading,
        slot.number - 1,
        version,
        schedule.participant,
        position - 1,
        schedule.invitation,
    ]
    is_current = not is_stale(schedule, data)
    with transaction.atomic():
        if is_current and execute(TAKE_TURN, turn).rowcount:
            if _store(schedule, position, answer):
                results_changed(schedule.study)
            return position
    # A new transaction: an update that lost a race still holds its reading, and the locks must be taken in order.
    with transaction.atomic():
        state = lock_state(schedule)
        is_next = state.calibrated and position == state.stored + 1 <= state.open
        if is_next and is_current and not state.released:
            _store_when_locked(state, data, answer, version)
            return position
        first = seen_twice.stored_answer(slot)
        if first == answer:
            return state.stored
        if first:
            refusal = Refused(
                "answered", "This trial has another answer already. This one is kept beside it."
            )
        elif state.released and position <= state.open:
            refusal = Refused("answered", "The study has ended. This answer is kept, and is not scored.")
        elif is_next:
            state.set_unfinished(None)
            refusal = Refused("stale", "This answer began from other prompts or points. It is kept unscored.")
        else:
            raise Refused("out_of_turn", "An earlier step has not been stored, or the round is not open.")
        seen_twice.note_trial(state, data)
        if seen_twice.keep_late(state, position, answer):
            results_changed(schedule.study)
    # Only now, so that the late trial is committed before the page lets go of it.
    raise refusal


def _store(schedule: Schedule, position: int, answer: Data, maybe_seen: bool = False) -> bool:
    """Return whether it completes its reading."""
    part, number, frame, *_ = schedule.slot(position)
    insert(
        Trial(reading_id=part.reading, position=number, stimulus_id=frame, maybe_seen=maybe_seen, **answer)
    )
    if number < part.length:
        return False
    mark_finished(part.reading)
    if following := schedule.wait_after(position):
        opens_at = timezone.now() + timedelta(days=following.wait_days)
        Reading.objects.filter(id=following.reading).update(opens_at=opens_at)
    return True


def _store_when_locked(state: ReaderState, data: Data, answer: Data, version: int) -> None:
    """For the first trial of a later round or of a newer version, and for a participant with several browsers."""
    schedule, position = state.schedule, data["position"]
    state.stored = position
    slot = schedule.slot(position)
    begins = slot.number == 1 and slot.part.start > 0
    start = {"started_at": timezone.now(), "device": data["device"]} if begins else {}
    Reading.objects.filter(id=slot.part.reading).update(stored=F("stored") + 1, **start)
    is_newer = note_version(schedule.study, slot.part.reading, version)
    others = seen_twice.note_trial(state, data)
    changed = _store(schedule, position, answer, any(other.last_position >= position for other in others))
    for other in others:
        if other.report and other.report["look"]["position"] == position:
            left = seen_twice.unfinished_answer(schedule, other.report["look"], other.device)
            changed |= seen_twice.keep_late(state, position, left)
    if changed or begins or is_newer:
        results_changed(schedule.study)
