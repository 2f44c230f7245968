"""What the admin's player is given: its settings, the video and the outlines."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_safe

from scoring.errors import InputError
from survey.site.ranges import ranged_response
from survey.staff.access import study_view
from survey.studies import blanking
from survey.studies.clips import read_outlines
from survey.studies.models import Stimulus, Study


def find_clip(study: Study, clip: int) -> Stimulus:
    found = get_object_or_404(study.stimuli, id=clip)
    if not found.is_clip:
        raise InputError(f"That page is for clips, and {found} is a still frame.")
    return found


def player_settings(study: Study, clip: Stimulus) -> dict[str, Any]:
    """For staff/clips/player.html, as `player`."""
    lesions = clip.lesions if clip.reference else []
    address = reverse("staff:clip_outlines", args=[study.slug, clip.id], query={"version": clip.reference_id})
    return {
        "video": reverse("staff:clip_video", args=[study.slug, clip.id]),
        "still": reverse("staff:outlined", args=[study.slug, clip.id], query={"plain": "", "video_frame": 0}),
        "width": clip.width,
        "height": clip.height,
        "length": clip.length,
        "seconds": clip.seconds,
        "frameTimes": clip.frame_times,
        "outlines": address if lesions else None,
        "lesions": [{"spans": one["spans"], "largest": one["video_frame"]} for one in lesions],
    }


def as_of_version(request: HttpRequest, clip: Stimulus) -> Stimulus:
    """The clip with the truth that the address names, so that a page never mixes two versions."""
    if (version := request.GET.get("version")) is not None:
        clip.reference = get_object_or_404(
            clip.annotations, id=int(version[:18]) if version.isdecimal() else 0
        )
    return clip


@study_view
@require_safe
def video(request: HttpRequest, study: Study, frame: int) -> HttpResponseBase:
    clip = find_clip(study, frame)
    try:
        return ranged_response(request, blanking.video_name(clip))
    except blanking.BeingBlanked:
        # The player shows this, and asks again.
        waiting = f"{clip} is being blanked. It will play here when that is done."
        return HttpResponse(waiting, "text/plain; charset=utf-8", 409)


@study_view
@require_safe
def clip_outlines(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    clip = as_of_version(request, find_clip(study, frame))
    return HttpResponse(read_outlines(clip), "application/json")
