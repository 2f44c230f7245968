"""The reader's page and its images. Nothing here changes anything, so mail scanners do no harm."""

from functools import cache
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from scoring.calibration import CARDS, DEVICES
from survey.readings import pictures
from survey.readings.api import find_reading
from survey.readings.models import Invitation, Reading
from survey.readings.progress import LOOKAHEAD, progress, protocol
from survey.readings.texts import page_texts, study_texts
from survey.studies import storage
from survey.studies.models import EXPERIENCE, Frame, Study


def _render(request: HttpRequest, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    response = render(request, f"reader/{template}.html", context, status=status)
    response["Referrer-Policy"] = "no-referrer"
    response["X-Robots-Tag"] = "noindex"
    return response


def _notice(request: HttpRequest, name: str, study: Study | None = None) -> HttpResponse:
    texts = page_texts(study)
    return _render(
        request, "notice", {"t": texts, "study": study, "notice": texts[name]}, 200 if study else 404
    )


@cache
def _modules() -> list[str]:
    """Named in the page, the scripts load in one round trip instead of one per level of imports."""
    return [f"reader/{file.name}" for file in (settings.FRONTEND / "static" / "reader").glob("*.js")]


def _page(request: HttpRequest, study: Study, config: dict[str, Any]) -> HttpResponse:
    texts = page_texts(study)
    context = {
        "study": study,
        "t": texts,
        "own": study_texts(study),
        "experience": [(value, texts["experience"][value]) for value in EXPERIENCE],
        "devices": [(value, texts["device"][value]) for value in DEVICES],
        "modules": _modules(),
        "config": {**config, "texts": texts["live"]},
    }
    return _render(request, "page", context)


@csrf_exempt
@never_cache
def page(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.objects.select_related("study").filter(token=token).first()
    if not invitation:
        return _notice(request, "unknown")
    study = invitation.study
    reading = Reading.objects.filter(invitation=invitation).first()
    if not reading and study.state != Study.State.OPEN:
        return _notice(request, study.state, study)
    config = {
        **protocol(study, token),
        "practiceBytes": len(pictures.practice_jpeg()),
        "progress": reading and progress(reading),
    }
    return _page(request, study, config)


@csrf_exempt
@never_cache
def calibration_page(request: HttpRequest, token: str) -> HttpResponse:
    study = Study.objects.filter(calibration_token=token).first()
    if not study:
        return _notice(request, "unknown")
    if study.state == Study.State.CLOSED:
        return _notice(request, "closed", study)
    return _page(request, study, {**protocol(study, token), "calibrationOnly": True})


@require_safe
def frame(request: HttpRequest, token: str, position: int) -> HttpResponse:
    """Frames go by their place in this reader's order. An answered one is never sent again."""
    reading = find_reading(token)
    if not reading.stored < position <= min(reading.stored + LOOKAHEAD, len(reading.order)):
        raise Http404
    name = Frame.objects.values_list("image", flat=True).get(id=reading.order[position - 1])
    return _image(storage.read(name), "image/jpeg")


@require_safe
def practice(request: HttpRequest, token: str) -> HttpResponse:
    find_reading(token)
    return _image(pictures.practice_jpeg(), "image/jpeg")


@require_safe
def card(request: HttpRequest, index: int) -> HttpResponse:
    if index >= len(CARDS):
        raise Http404
    return _image(pictures.card_png(index), "image/png")


def _image(content: bytes, kind: str) -> HttpResponse:
    # Mobile networks may recompress images that do not forbid it.
    return HttpResponse(content, kind, headers={"Cache-Control": "no-transform, no-store"})
