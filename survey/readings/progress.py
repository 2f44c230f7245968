"""What a reader's page is told of its reading. It holds no frame name, id or lesion."""

import hashlib
from statistics import median
from typing import Any

from django.db.models import QuerySet

from survey.readings.drawn_images import practice_clip, practice_jpeg
from survey.readings.schedule import Schedule
from survey.readings.state import ReaderState
from survey.site.statements import prepared
from survey.studies.blanking import picture
from survey.studies.models import Stimulus, Study


def furthest(state: ReaderState) -> int:
    """The last position that a browser may fetch."""
    return min(state.stored + state.schedule.lookahead, state.open)


def storage_key(token: str) -> str:
    """Local storage outlives the visit on a shared computer, so it must not hold the link itself."""
    return hashlib.sha256(token.encode()).hexdigest()[:16]


def usual_aspect(study: Study) -> float:
    """The frames' median width over height, by which the page places its buttons."""
    return median(
        [width / height for width, height in study.frames.values_list("width", "height")] or [16 / 9]
    )


@prepared
def practice_frames(study: int) -> QuerySet[Stimulus]:
    return Stimulus.objects.filter(study=study, role=Stimulus.Role.PRACTICE)


def practice_clips(study: int) -> list[Stimulus]:
    return practice_frames(study) or [practice_clip()]


@prepared
def _lengths(study: int) -> QuerySet[Any]:
    return Stimulus.objects.filter(study=study).values_list("id", "image_bytes", "video_bytes").order_by()


def _practice_lengths(schedule: Schedule) -> list[int]:
    if schedule.has_clips:
        return [clip.video_bytes for clip in practice_clips(schedule.study)]
    return [
        # A blank that no worker has stored yet changes the length.
        frame.image_bytes if frame.blanks == frame.blanked else len(picture(frame))
        for frame in practice_frames(schedule.study)
    ] or [len(practice_jpeg())]


def progress(state: ReaderState) -> dict[str, Any]:
    """What the server holds of a participant's readings, and the lengths of the files that are open to them."""
    schedule = state.schedule
    lengths = {frame: video or image for frame, image, video in _lengths(schedule.study)}
    return {
        "calibrated": state.calibrated,
        "stored": state.stored,
        "answeredAfter": state.answered_after,
        "unfinished": state.unfinished,
        "opensAt": state.opens_at and state.opens_at.isoformat(timespec="seconds"),
        "released": state.released,
        # Browsers draw a truncated JPEG without complaint; its length gives it away.
        "practiceBytes": _practice_lengths(schedule),
        "frameBytes": [lengths[slot.frame] for slot in schedule.slots[: state.open]],
    }
