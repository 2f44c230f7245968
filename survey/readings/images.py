"""The images that readers get."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from scoring.calibration import CARDS
from survey.readings import pictures
from survey.readings.api import find_reading
from survey.readings.progress import LOOKAHEAD
from survey.studies.blanking import picture
from survey.studies.models import Frame


@require_safe
def frame(request: HttpRequest, token: str, position: int) -> HttpResponse:
    """Frames go by their place in this reader's order. An answered one is never sent again."""
    reading = find_reading(token)
    if not reading.stored < position <= min(reading.stored + LOOKAHEAD, len(reading.order)):
        raise Http404
    frames = Frame.objects.only("image", "blanks", "blanked", "unblanked")
    return _image(picture(frames.get(id=reading.order[position - 1])), "image/jpeg")


@require_safe
def practice(request: HttpRequest, token: str, index: int) -> HttpResponse:
    chosen = list(find_reading(token).study.all_frames.filter(role=Frame.Role.PRACTICE))
    if index >= max(len(chosen), 1):
        raise Http404
    return _image(picture(chosen[index]) if chosen else pictures.practice_jpeg(), "image/jpeg")


@require_safe
def card(request: HttpRequest, index: int) -> HttpResponse:
    if index >= len(CARDS):
        raise Http404
    return _image(pictures.card_png(index), "image/png")


def _image(content: bytes, kind: str) -> HttpResponse:
    # Mobile networks may recompress images that do not forbid it.
    return HttpResponse(content, kind, headers={"Cache-Control": "no-transform, no-store"})
