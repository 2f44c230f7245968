"""What a participant reads, in order. A position numbers all of their trials from 1, whatever the round."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.http import Http404, HttpRequest

from survey.readings.lookahead import lookahead
from survey.readings.models import Reading
from survey.site.statements import first_or_404, prepared
from survey.studies.languages import as_tag
from survey.studies.models import Condition, Stimulus

CONDITION = ("id", "study_id", "name", "prompts", *Condition.TASK)


@dataclass(frozen=True)
class Part:
    """A reading with its round's settings. `start` counts the positions before its first."""

    reading: int
    condition: Condition
    wait_days: int
    interleaved: bool
    start: int
    length: int


class Slot(NamedTuple):
    """A position's reading and frame. `number` is the position within that reading.

    Only a clip has a `length` and `seconds`.
    """

    part: Part
    number: int
    frame: int
    width: int
    height: int
    length: int | None
    seconds: float | None
    rate_varies: bool


@dataclass(frozen=True)
class Schedule:
    """What cannot change once a participant has begun."""

    participant: int
    invitation: int
    pilot: bool
    language: str
    study: int
    parts: list[Part]
    slots: list[Slot]
    has_clips: bool
    lookahead: int
    asks_calibration: bool

    def slot(self, position: int) -> Slot:
        if not 1 <= position <= len(self.slots):
            raise Http404
        return self.slots[position - 1]

    def language_for(self, request: HttpRequest) -> str:
        """The page's, which a reader may have changed since they began."""
        return as_tag(request.GET.get("lang", "")) or self.language

    def wait_after(self, position: int) -> Part | None:
        """The part that follows this position, if a wait lies between them."""
        return next((part for part in self.parts if part.wait_days and part.start == position), None)


@prepared
def _readings(token: str) -> QuerySet[Any]:
    person = ("id", "invitation", "invitation__pilot", "language")
    readings = Reading.objects.filter(participant__invitation__token=token).order_by("id")
    return readings.values_list(
        *(f"participant__{name}" for name in person),
        *("study", "study__calibrates", "id", "order", "round__wait_days", "round__interleaved"),
        *(f"round__condition__{name}" for name in CONDITION),
    )


@prepared
def _sizes(study: int) -> QuerySet[Any]:
    rate_varies = ExpressionWrapper(Q(frame_times__isnull=False), BooleanField())
    stimuli = Stimulus.objects.filter(study=study).order_by()
    return stimuli.values_list("id", "width", "height", "length", "seconds", rate_varies)


@lru_cache(4000)
def _schedule(token: str) -> Schedule:
    rows = _readings(token)
    participant, invitation, pilot, language, study, calibrates = first_or_404(rows)[:6]
    sizes = {frame[0]: frame for frame in _sizes(study)}
    parts: list[Part] = []
    slots: list[Slot] = []
    for reading, order, wait_days, interleaved, *settings in (row[6:] for row in rows):
        condition = Condition(**dict(zip(CONDITION, settings, strict=True)))
        start = parts[-1].start + 1 if interleaved else len(slots)
        part = Part(reading, condition, wait_days, interleaved, start, len(order))
        own = [Slot(part, number, *sizes[frame]) for number, frame in enumerate(order, 1)]
        if interleaved:
            slots[start - 1 :] = [slot for pair in zip(slots[start - 1 :], own, strict=True) for slot in pair]
        else:
            slots += own
        parts.append(part)
    seconds = list(filter(None, (row[4] for row in sizes.values())))
    ahead = lookahead(seconds, any(part.interleaved for part in parts))
    asks = calibrates and parts[0].condition.takes_points
    return Schedule(participant, invitation, pilot, language, study, parts, slots, bool(seconds), ahead, asks)


def schedule_of(token: str) -> Schedule:
    """A pilot's study is still being edited, so its schedule is read afresh."""
    schedule = _schedule(token)
    return _schedule.__wrapped__(token) if schedule.pilot else schedule
