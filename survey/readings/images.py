"""The images that readers get."""

import threading
from typing import Any

from cachetools import LRUCache, cached
from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from scoring.rules.calibration import CARDS
from survey.readings import drawn_images
from survey.readings.progress import practice_frames
from survey.readings.schedule import schedule_of
from survey.readings.state import state_of
from survey.readings.turns import in_turn, turn_of
from survey.site.statements import prepared
from survey.studies import storage
from survey.studies.blanking import picture
from survey.studies.models import Stimulus

# The most frames in one reply, which stays in memory until its reader has it.
LARGEST_BATCH = 8
# For each web process.
CACHE_BYTES = 64 * 10**6
# Mobile networks may recompress images that do not forbid it.
PRIVATE = {"Cache-Control": "no-transform, no-store"}

# A stored file never changes: a new blank gives the frame a file of another name.
read_cached = cached(LRUCache(CACHE_BYTES, getsizeof=len), lock=threading.Lock())(storage.read)


@prepared
def _files_in_turn(*turn_and_frames: int) -> QuerySet[Any]:
    """Each frame's id and file, and whether the file has every blank applied."""
    is_blanked = ExpressionWrapper(Q(blanks=F("blanked")), BooleanField())
    return in_turn(*turn_and_frames).values_list("id", "image", is_blanked)


def _jpegs(token: str, first: int, last: int) -> list[bytes]:
    """The frames at these positions, or Http404 if any is answered, too far ahead or in a round that is not open."""
    schedule = schedule_of(token)
    if schedule.has_clips or not 1 <= first <= last <= min(len(schedule.slots), first + LARGEST_BATCH - 1):
        raise Http404
    ids = [slot.frame for slot in schedule.slots[first - 1 : last]]
    files = _files_in_turn(*turn_of(schedule, first, last), *ids)
    if len(files) < len(set(ids)):
        raise Http404
    jpegs = {
        frame: read_cached(file) if is_blanked else picture(Stimulus.objects.get(id=frame))
        for frame, file, is_blanked in files
    }
    return [jpegs[frame] for frame in ids]


@require_safe
def frame(request: HttpRequest, token: str, position: int) -> HttpResponse:
    return _image(_jpegs(token, position, position)[0], "image/jpeg")


@require_safe
def frames(request: HttpRequest, token: str, first: int, last: int) -> HttpResponse:
    """Several frames, one after another. The headers say how to cut them apart."""
    jpegs = _jpegs(token, first, last)
    response = _image(b"".join(jpegs), "application/octet-stream")
    response["Part-Type"], response["Part-Lengths"] = "image/jpeg", ",".join(str(len(one)) for one in jpegs)
    return response


@require_safe
def practice(request: HttpRequest, token: str, index: int) -> HttpResponse:
    schedule = state_of(schedule_of(token)).schedule
    chosen = practice_frames(schedule.study)
    if schedule.has_clips or index >= max(len(chosen), 1):
        raise Http404
    return _image(picture(chosen[index]) if chosen else drawn_images.practice_jpeg(), "image/jpeg")


@require_safe
def card(request: HttpRequest, index: int) -> HttpResponse:
    if index >= len(CARDS):
        raise Http404
    return _image(drawn_images.card_png(index), "image/png")


def _image(content: bytes, kind: str) -> HttpResponse:
    return HttpResponse(content, kind, headers=PRIVATE)
