"""A reader's result at their personal link, which the admin also shows as a preview."""

import threading
from typing import Any

from cachetools import LRUCache, cached
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from survey.feedback import computing
from survey.feedback.withholding import may_see_truth, revealed_frames
from survey.feedback.wording import Wording, result_words
from survey.readings.models import Reading
from survey.readings.pages import link_config, private_response, render_page
from survey.readings.thanks import has_finished, own_thanks
from survey.results.gallery.overlay import picture_at
from survey.results.gallery.scene import encoded
from survey.studies.clips import video_frame_or_404
from survey.studies.languages import choose_language, links_to
from survey.studies.models import Stimulus
from survey.studies.texts import offered_languages
from survey.studies.translations import having

# Sharp enough for a phone.
WIDTH, QUALITY = 960, 70
# For each web process.
CACHE_BYTES = 8 * 10**6
RELOAD_SECONDS = 4


def result_response(request: HttpRequest, reading: Reading, **context: Any) -> HttpResponse:
    """The page of this reading's person. `pictures` is what the frames' addresses begin with."""
    study, person = reading.study, reading.participant
    offered = having(study, offered_languages(study), result_words(study, "en"), "feedback")
    language = choose_language(request, offered, person.language)
    wording, (feedback, is_behind) = Wording(study, language), computing.stored(study, person)
    if feedback:
        finished = any(value is not None for one in feedback.measures for value in one["own"])
        is_earnest = may_see_truth(study, person)
        shown = set(revealed_frames(study).values_list("id", flat=True)) if is_earnest else set()
        is_withheld = len(shown) < study.frames.count()
        context |= {
            "finished": finished,
            "thanks": own_thanks(study, language) if has_finished(person) else "",
            "measures": [wording.measure(one, person.group(study)) for one in feedback.measures],
            "groups_note": wording.groups_note(feedback.measures),
            "sections": wording.sections(feedback.mistakes, shown),
            "withheld": finished
            and is_withheld
            and wording.words["withheld" if is_earnest else "not_counted"],
        }
    html = render_page(
        "feedback",
        study,
        language,
        words=wording.words,
        is_ready=bool(feedback),
        is_behind=is_behind,
        conditions=wording.conditions,
        languages=links_to(study, offered, language),
        **context,
    )
    response = private_response(html)
    if not feedback:
        response["Refresh"] = str(RELOAD_SECONDS)
    return response


def _reading(token: str) -> Reading | None:
    """One of the link's, if the link works and its study's results are released."""
    readings = Reading.objects.without_pilots().select_related("study", "participant__invitation__channel")
    return readings.filter(
        participant__invitation__token=token,
        participant__invitation__revoked=False,
        study__feedback_released_at__isnull=False,
    ).first()


@require_safe
@never_cache
def result(request: HttpRequest, token: str) -> HttpResponse:
    reading = _reading(token)
    if not (reading and (invitation := reading.participant.invitation)):
        return redirect("reader:page", token)
    return result_response(request, reading, pictures="result/", config=link_config(invitation))


@cached(
    LRUCache(CACHE_BYTES, getsizeof=len),
    lambda frame, video_frame: (frame.image.name, frame.video.name, str(frame.blanks), video_frame),
    threading.Lock(),
)
def _jpeg(frame: Stimulus, video_frame: int | None) -> bytes:
    return encoded(
        picture_at(frame, min(WIDTH, frame.width), video_frame), "JPEG", quality=QUALITY, optimize=True
    )


def picture_response(request: HttpRequest, frame: Stimulus) -> HttpResponse:
    """The bare frame, or the video frame that the address names: the page draws the outline and the marks."""
    video_frame = video_frame_or_404(frame, request.GET.get("video_frame", "0")) if frame.is_clip else None
    return HttpResponse(
        _jpeg(frame, video_frame), "image/jpeg", headers={"Cache-Control": "private, max-age=3600"}
    )


@require_safe
def picture(request: HttpRequest, token: str, frame: int) -> HttpResponse:
    reading = _reading(token)
    if not (reading and may_see_truth(reading.study, reading.participant)):
        raise Http404
    return picture_response(request, get_object_or_404(revealed_frames(reading.study), id=frame))
