"""Checking and storing a trial. It is the one request that a full hall makes all the time."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db import connection, transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from scoring.points import live_points
from survey.jobs.queue import owe
from survey.readings.models import Reading, Trial
from survey.readings.recording import Refused
from survey.readings.serializers import check_clicks
from survey.studies.models import ANALYSE

Data = dict[str, Any]

# The page stops the clock when it is not drawn for two seconds, so a frame cannot overrun by more.
OVERRUN_MS = 2500
EARLY_MS = 100

# Only one request can move a reading on by a frame. The ORM would spend longer writing this than running it.
TAKE_TURN = """
    UPDATE readings_reading SET stored = stored + 1
    WHERE id = %s AND stored = %s AND calibrated
    AND NOT (SELECT revoked FROM readings_invitation WHERE id = invitation_id)
"""


@dataclass(frozen=True)
class Plan:
    """What cannot change once a reading has begun. `frames` holds id, width and height, in its order."""

    reading: int
    study: int
    limit_ms: int
    max_points: int
    frames: list[tuple[int, int, int]]
    pilot: bool


@lru_cache(2000)
def _plan(token: str) -> Plan:
    reading = get_object_or_404(Reading.objects.select_related("study"), invitation__token=token)
    study = reading.study
    frames = {frame[0]: frame for frame in study.all_frames.values_list("id", "width", "height")}
    order = [frames[frame] for frame in reading.order]
    return Plan(
        reading.id, study.id, study.seconds * 1000, study.max_points, order, reading.source == "pilot"
    )


def plan_of(token: str) -> Plan:
    """A pilot's study is still being edited, so its plan is read afresh."""
    plan = _plan(token)
    return _plan.__wrapped__(token) if plan.pilot else plan


def check_frame(plan: Plan, data: Data) -> None:
    """Refuse a frame, finished or not, that the protocol cannot have produced."""
    if data["position"] > len(plan.frames):
        raise ValidationError({"position": "The study has no such frame."})
    check_clicks(data["events"], *plan.frames[data["position"] - 1][1:])
    times = [*(event["t"] for event in data["events"]), data["visible_ms"]]
    if times != sorted(times):
        raise ValidationError({"events": "Clicks must be in order, while the frame is visible."})
    if data["visible_ms"] > plan.limit_ms + OVERRUN_MS:
        raise ValidationError({"visible_ms": "The frame was visible past the time limit."})


def check_trial(plan: Plan, data: Data) -> None:
    check_frame(plan, data)
    if len(data["points"]) > plan.max_points:
        raise ValidationError({"points": f"At most {plan.max_points} points can be left."})
    actions = [(event["x"], event["y"]) if event["type"] == "click" else None for event in data["events"]]
    if [tuple(point) for point in data["points"]] != live_points(actions, plan.max_points):
        raise ValidationError({"points": "These are not the points that the clicks leave."})
    if data["ended"] == "timeout" and data["visible_ms"] < plan.limit_ms - EARLY_MS:
        raise ValidationError({"ended": "The time had not run out."})


def record_trial(plan: Plan, data: Data) -> int:
    """Store the next trial, and return how many are stored.

    The same trial again succeeds; another for its position is refused, and the first is kept.
    """
    position = data["position"]
    answer = {
        name: data[name] for name in ("device", "events", "points", "visible_ms", "ended", "interruptions")
    }
    answer["shown_width"], answer["shown_height"] = data["shown"]
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(TAKE_TURN, [plan.reading, position - 1])
        if cursor.rowcount:
            frame = plan.frames[position - 1][0]
            Trial.objects.create(reading_id=plan.reading, position=position, frame_id=frame, **answer)
            if position == len(plan.frames):
                Reading.objects.filter(id=plan.reading).update(completed_at=timezone.now())
                owe(ANALYSE, plan.study)
            return position
    return _explain(plan, position, answer)


def _explain(plan: Plan, position: int, answer: Data) -> int:
    """It was not this trial's turn: it is a repeat, a rival, or early."""
    stored = (
        Reading.objects.filter(id=plan.reading, invitation__revoked=False)
        .values_list("stored", flat=True)
        .first()
    )
    if stored is None:
        raise Http404
    first = Trial.objects.filter(reading=plan.reading, position=position).values(*answer).first()
    if first is None:
        raise Refused("out_of_turn", "An earlier step has not been stored.")
    if first != answer:
        raise Refused("answered", "This frame has another answer already.")
    return max(stored, position)
