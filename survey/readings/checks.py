"""Refusing a frame or a trial that the reader's page cannot have produced under its condition."""

import math
from collections import Counter
from typing import Any

from rest_framework.exceptions import ValidationError

from scoring.rules.clips.timing import Timing
from scoring.rules.points import points_left
from survey.readings.models import Trial
from survey.readings.schedule import Schedule, Slot
from survey.readings.serializers import check_clicks
from survey.studies.models import Condition, Stimulus

Data = dict[str, Any]
Question = Trial.Question

# The page stops the clock when it is not drawn for two seconds, so a frame cannot overrun by more.
OVERRUN_MS = 2500
EARLY_MS = 100


def check_frame(schedule: Schedule, data: Data) -> None:
    """For a frame that is finished or not."""
    if data["position"] > len(schedule.slots):
        raise ValidationError({"position": "The study has no such position."})
    slot = schedule.slot(data["position"])
    condition, events = slot.part.condition, data["events"]
    _check_events(slot, events)
    times = [*(event["t"] for event in events), data["visible_ms"]]
    if times != sorted(times):
        raise ValidationError({"events": "Clicks must be in order, and within the visible time."})
    limit_ms = (slot.seconds or condition.time_limit or math.inf) * 1000
    if data["visible_ms"] > limit_ms + OVERRUN_MS:
        raise ValidationError({"visible_ms": "It was visible past the time limit."})
    ending = data.get("asking", data)
    if ending.get("ended") == "timeout" and data["visible_ms"] < limit_ms - EARLY_MS:
        raise ValidationError({"ended": "The time had not run out."})
    if slot.length and slot.seconds:
        if ending.get("ended") == "next":
            raise ValidationError({"ended": "A clip plays to its end."})
        _check_video_frames(slot, Timing(slot.length, slot.seconds), data)
    if "prompts" in data and not condition.prompts:
        raise ValidationError({"prompts": "This trial has no prompts."})
    if answers := ending.get("answers"):
        given = Counter((answer["question"], answer.get("point")) for answer in answers)
        if given - Counter(_asked(condition, len(points_left(events, condition.max_points)), answers)):
            raise ValidationError({"answers": "A question was not asked, or is answered twice."})
        for answer in answers:
            _check_answer(condition, answer)


def check_trial(schedule: Schedule, data: Data) -> None:
    check_frame(schedule, data)
    slot = schedule.slot(data["position"])
    condition, answers = slot.part.condition, data.get("answers", [])
    if 0 < condition.max_points < len(data["points"]):
        raise ValidationError({"points": f"At most {condition.max_points} points can be left."})
    if [tuple(point) for point in data["points"]] != points_left(data["events"], condition.max_points):
        raise ValidationError({"points": "These are not the points that the clicks leave."})
    if len(answers) < len(_asked(condition, len(data["points"]), answers)):
        raise ValidationError({"answers": "A question has no answer."})
    # On a clip, one answer may rate several points. Only the first of them has its time.
    timed = [answer for answer in answers if not (schedule.has_clips and "point" in answer)]
    if not slot.part.interleaved and any("ms" not in answer for answer in timed):
        raise ValidationError({"answers": "An answer needs its time."})
    if condition.prompts and "prompts" not in data:
        raise ValidationError({"prompts": "An aided trial must name the prompts that were drawn."})


def _check_events(slot: Slot, events: list[Data]) -> None:
    if events and not slot.part.condition.takes_points:
        raise ValidationError({"events": "This study takes no points."})
    check_clicks(events, slot.width, slot.height)
    kinds = [event["type"] for event in events]
    if not slot.part.interleaved and ("kept" in kinds or "remove" in kinds):
        raise ValidationError({"events": "Only a second look keeps or removes points."})
    if any(event["type"] != "kept" or event["t"] for event in events[: kinds.count("kept")]):
        raise ValidationError({"events": "The kept points come first, at time 0."})


def _check_video_frames(slot: Slot, timing: Timing, data: Data) -> None:
    if any(event.get("video_frame", 0) >= timing.length for event in data["events"]):
        raise ValidationError({"events": "The clip has no such video frame."})
    clicks = [event for event in data["events"] if event["type"] == "click"]
    if clicks and slot.rate_varies:
        timing = Stimulus.objects.get(id=slot.frame).timing
    edges = timing.edges.tolist()
    # On a slow phone the picture can stand still while the clip's clock goes on.
    playback = data.get("playback", {})
    may_lag = playback.get("stalls") or playback.get("dropped")
    for click in clicks:
        start, end = (edges[click["video_frame"] + at] * 1000 for at in (0, 1))
        if start > click["t"] + OVERRUN_MS or (end < click["t"] - OVERRUN_MS and not may_lag):
            raise ValidationError({"events": "A click names a video frame of another moment."})


def _asked(condition: Condition, points: int, answers: list[Data]) -> list[tuple[str, int | None]]:
    """Each question, with the point that it is about. Confidence is asked only of a diagnosis that was given."""
    asked: list[tuple[str, int | None]] = []
    if condition.rating == Condition.Rating.POINT:
        asked += [(Question.RATING, point) for point in range(points)]
    elif condition.rating:
        asked.append((Question.RATING, None))
    if condition.diagnosis_column:
        asked.append((Question.DIAGNOSIS, None))
        if any(one["question"] == Question.DIAGNOSIS and one["value"] is not None for one in answers):
            asked.append((Question.CONFIDENCE, None))
    return asked


def _check_answer(condition: Condition, answer: Data) -> None:
    question, value = answer["question"], answer["value"]
    if question == Question.RATING:
        is_offered = type(value) is int and 1 <= value <= condition.rating_levels
    elif question == Question.CONFIDENCE:
        is_offered = value in Trial.Confidence.values
    else:
        is_offered = value is None or value in condition.diagnosis_values
        limit_ms = (condition.diagnosis_limit or math.inf) * 1000
        if answer.get("ms", 0) > limit_ms + OVERRUN_MS:
            raise ValidationError({"answers": "The diagnosis came past its time limit."})
        if value is None and (not condition.timed or answer.get("ms", limit_ms) < limit_ms - EARLY_MS):
            raise ValidationError({"answers": "The time for the diagnosis had not run out."})
    if not is_offered:
        raise ValidationError({"answers": f"That {question} was not among those offered."})
