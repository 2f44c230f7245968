"""The clips that readers get. Each route has a function that finds its clip, or raises Http404."""

from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.views.decorators.http import require_safe

from survey.readings.drawn_images import practice_mp4
from survey.readings.images import PRIVATE
from survey.readings.progress import practice_clips
from survey.readings.schedule import Schedule, schedule_of
from survey.readings.state import state_of
from survey.readings.turns import in_turn, turn_of
from survey.site.ranges import ranged_response
from survey.site.statements import first_or_404, prepared
from survey.studies.blanking import BeingBlanked, video_name
from survey.studies.models import Stimulus

Finder = Callable[[Schedule, int], Stimulus]

_in_turn = prepared(in_turn)


def at_position(schedule: Schedule, position: int) -> Stimulus:
    clip = schedule.slot(position).frame
    return first_or_404(_in_turn(*turn_of(schedule, position, position), clip))


def for_practice(schedule: Schedule, index: int) -> Stimulus:
    return first_or_404(practice_clips(state_of(schedule).schedule.study)[index:])


def _clip(token: str, find: Finder, position: int) -> Stimulus:
    schedule = schedule_of(token)
    if not schedule.has_clips:
        raise Http404
    return find(schedule, position)


@require_safe
def video(request: HttpRequest, **route: Any) -> HttpResponseBase:
    clip = _clip(**route)
    try:
        source = video_name(clip) if clip.id else practice_mp4()
    except BeingBlanked:
        source = None
    response = ranged_response(request, source) if source else HttpResponse(status=503)
    response["Cache-Control"] = PRIVATE["Cache-Control"]
    return response


@require_safe
def times(request: HttpRequest, **route: Any) -> HttpResponse:
    """When each video frame begins, if the rate varies. Those of a whole study would make its timeline megabytes."""
    return JsonResponse({"frameTimes": _clip(**route).frame_times}, headers=PRIVATE)
