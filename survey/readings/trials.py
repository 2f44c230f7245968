"""Checking and storing a trial. It is the one request that a full hall makes all the time."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from rest_framework.exceptions import ValidationError

from scoring.rules.points import live_points
from survey.readings import seen_twice
from survey.readings.exclusions import mark_finished
from survey.readings.models import Reading, Trial
from survey.readings.recording import lock_reading
from survey.readings.serializers import check_clicks
from survey.site.endpoints import Refused
from survey.site.statements import execute, first_or_404, insert, prepared
from survey.studies.models import Stimulus, results_changed

Data = dict[str, Any]

# The page stops the clock when it is not drawn for two seconds, so a frame cannot overrun by more.
OVERRUN_MS = 2500
EARLY_MS = 100

# The usual case: the next frame, from the reading's only browser. The update locks the reading, so only one
# request can move it on.
TAKE_TURN = """
    UPDATE readings_reading SET stored = stored + 1
    WHERE id = %s AND stored = %s AND calibrated
    AND NOT (SELECT revoked FROM readings_invitation WHERE id = %s)
    AND (SELECT COUNT(*) FROM readings_browser WHERE participant_id = readings_reading.participant_id) < 2
"""


@dataclass(frozen=True)
class Schedule:
    """What cannot change once a reading has begun. `frames` holds id, width and height, in its order."""

    reading: int
    invitation: int
    study: int
    limit_ms: int
    max_points: int
    frames: list[tuple[int, int, int]]
    pilot: bool


@prepared
def _settings(token: str) -> QuerySet[Any]:
    return Reading.objects.filter(participant__invitation__token=token).values_list(
        "id",
        "participant__invitation",
        "study",
        "round__condition__seconds",
        "round__condition__max_points",
        "order",
        "participant__invitation__pilot",
    )


@prepared
def _sizes(study: int) -> QuerySet[Any]:
    return Stimulus.objects.filter(study=study).values_list("id", "width", "height").order_by()


@lru_cache(4000)
def _schedule(token: str) -> Schedule:
    reading, invitation, study, seconds, max_points, order, pilot = first_or_404(_settings(token))
    sizes = {frame[0]: frame for frame in _sizes(study)}
    frames = [sizes[frame] for frame in order]
    return Schedule(reading, invitation, study, seconds * 1000, max_points, frames, pilot)


def schedule_of(token: str) -> Schedule:
    """A pilot's study is still being edited, so its schedule is read afresh."""
    schedule = _schedule(token)
    return _schedule.__wrapped__(token) if schedule.pilot else schedule


def check_frame(schedule: Schedule, data: Data) -> None:
    """Refuse a frame, finished or not, that the protocol cannot have produced."""
    if data["position"] > len(schedule.frames):
        raise ValidationError({"position": "The study has no such frame."})
    check_clicks(data["events"], *schedule.frames[data["position"] - 1][1:])
    times = [*(event["t"] for event in data["events"]), data["visible_ms"]]
    if times != sorted(times):
        raise ValidationError({"events": "Clicks must be in order, while the frame is visible."})
    if data["visible_ms"] > schedule.limit_ms + OVERRUN_MS:
        raise ValidationError({"visible_ms": "The frame was visible past the time limit."})


def check_trial(schedule: Schedule, data: Data) -> None:
    check_frame(schedule, data)
    if len(data["points"]) > schedule.max_points:
        raise ValidationError({"points": f"At most {schedule.max_points} points can be left."})
    actions = seen_twice.actions(data["events"])
    if [tuple(point) for point in data["points"]] != live_points(actions, schedule.max_points):
        raise ValidationError({"points": "These are not the points that the clicks leave."})
    if data["ended"] == "timeout" and data["visible_ms"] < schedule.limit_ms - EARLY_MS:
        raise ValidationError({"ended": "The time had not run out."})


def record_trial(schedule: Schedule, data: Data) -> int:
    """Store the next trial, and return how many are stored.

    The same trial again succeeds. Another for its position is kept as a late trial, and the first stands.
    """
    position = data["position"]
    data["shown_width"], data["shown_height"] = data["shown"]
    answer = {name: data[name] for name in seen_twice.ANSWER}
    with transaction.atomic():
        if execute(TAKE_TURN, [schedule.reading, position - 1, schedule.invitation]).rowcount:
            if _store(schedule, position, answer):
                results_changed(schedule.study)
            return position
        reading = lock_reading(schedule.reading)
        if reading.calibrated and position == reading.stored + 1:
            _store_among_browsers(schedule, reading, data, answer)
            return position
        first = reading.trials.filter(position=position).values(*answer).first()
        if first is None:
            raise Refused("out_of_turn", "An earlier step has not been stored.")
        if first == answer:
            return reading.stored
        seen_twice.note_trial(reading, data)
        if seen_twice.keep_late(reading, position, answer):
            results_changed(schedule.study)
    # Only now, so that the late trial is committed before the page lets go of it.
    raise Refused("answered", "This frame has another answer already. This one is kept beside it.")


def _store(schedule: Schedule, position: int, answer: Data, maybe_seen: bool = False) -> bool:
    """Return whether it completes the reading."""
    frame = schedule.frames[position - 1][0]
    insert(
        Trial(
            reading_id=schedule.reading, position=position, stimulus_id=frame, maybe_seen=maybe_seen, **answer
        )
    )
    is_last = position == len(schedule.frames)
    if is_last:
        mark_finished(schedule.reading)
    return is_last


def _store_among_browsers(schedule: Schedule, reading: Reading, data: Data, answer: Data) -> None:
    position = reading.stored = data["position"]
    reading.save(update_fields=["stored"])
    others = seen_twice.note_trial(reading, data)
    changed = _store(schedule, position, answer, any(other.last_position >= position for other in others))
    for other in others:
        if other.report and other.report["look"]["position"] == position:
            left = seen_twice.unfinished_answer(other.report["look"], other.device, schedule.max_points)
            changed |= seen_twice.keep_late(reading, position, left)
    if changed:
        results_changed(schedule.study)
