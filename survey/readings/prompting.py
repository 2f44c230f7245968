"""Handing out the AI's prompts, only once the answers that must not know them are stored."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from scoring.errors import InputError
from scoring.rules.points import points_left
from survey.ai.prompts import digests_of, prompts_of
from survey.readings.images import PRIVATE
from survey.readings.models import Trial
from survey.readings.progress import furthest
from survey.readings.schedule import Schedule, Slot, schedule_of
from survey.readings.state import state_of
from survey.site.statements import prepared
from survey.studies.frozen import cached_once_opened
from survey.studies.models import Condition, Study

Data = dict[str, Any]


@cached_once_opened
def _digests(study: Study, condition: Condition) -> dict[int, str]:
    return digests_of(condition)


def _digest(slot: Slot) -> str | None:
    """None unless the frame has prompts. A pilot's study may have lost its model since the pilot began."""
    condition = slot.part.condition
    try:
        return _digests(condition.study, condition).get(slot.frame) if condition.prompts else None
    except InputError:
        return None


@prepared
def _answer(reading: int, number: int) -> QuerySet[Any]:
    return Trial.objects.filter(reading=reading, position=number).values_list("points", "answers")


def _first_look(schedule: Schedule, position: int) -> Data | None:
    """What the second look at this position begins with, if the first is stored."""
    before = schedule.slot(position - 1)
    for points, answers in _answer(before.part.reading, before.number):
        return {"kept": points, "earlier": answers or []}
    return None


def needed_before(schedule: Schedule, position: int) -> int:
    """How many trials must be stored before a position's prompts go out."""
    part = schedule.slot(position).part
    return position - 1 if part.interleaved else part.start


def is_stale(schedule: Schedule, look: Data) -> bool:
    """Whether a look had other prompts, or began with other points, than the server would now give it."""
    position = look["position"]
    slot = schedule.slot(position)
    if "prompts" in look and look["prompts"] != _digest(slot):
        return True
    if not slot.part.interleaved:
        return False
    kept = points_left((event for event in look["events"] if event["type"] == "kept"), 0)
    return list(map(list, kept)) != (_first_look(schedule, position) or {}).get("kept")


@require_safe
def prompts(request: HttpRequest, token: str, position: int) -> HttpResponse:
    schedule = schedule_of(token)
    state, slot = state_of(schedule), schedule.slot(position)
    is_in_turn = needed_before(schedule, position) <= state.stored < position <= furthest(state)
    if state.released or not (is_in_turn and _digest(slot)):
        raise Http404
    first = _first_look(schedule, position) if slot.part.interleaved else None
    return JsonResponse(prompts_of(slot.part.condition)[slot.frame] | (first or {}), headers=PRIVATE)
