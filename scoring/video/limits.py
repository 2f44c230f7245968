"""How large a clip or a procedure's video may be."""

from scoring.errors import InputError
from scoring.rules.clips.timing import Timing
from scoring.rules.frames import Size

MAX_CLIPS = 200
MAX_CLIP_SECONDS, MAX_PROCEDURE_SECONDS = 120, 3600
# Most screens show no more, so readers would miss video frames.
MAX_FPS = 60
# 1080p either way up, with the 8 further rows that some recorders write.
MAX_SIDE, MAX_PIXELS, MIN_SIDE = 1920, 1920 * 1088, 16
# Recorders overshoot a little: 2 minutes at 29.97 a second are 120.12 s.
LEEWAY = 1.02
VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".wmv", ".mxf", ".dv"),
    *(".mpg", ".mpeg", ".m2v", ".vob", ".ts", ".mts", ".m2ts"),
)


class TooLong(InputError):
    """A video is longer than a clip, or than a procedure, may be."""


def check_count(clips: int, name: str) -> None:
    if clips > MAX_CLIPS:
        raise InputError(f"{name} has {clips:,} clips, and a study may have {MAX_CLIPS}. Leave some out.")


def check_size(size: Size, name: str) -> None:
    width, height = size
    if max(size) > MAX_SIDE or width * height > MAX_PIXELS:
        raise InputError(
            f"{name} is {width}×{height}, and video may be up to 1920×1080. "
            "Save it at that size, with any masks or boxes to match."
        )
    if min(size) < MIN_SIDE:
        raise InputError(f"{name} is only {width}×{height}. Give video of {MIN_SIDE} pixels a side or more.")


def check_length(length: int, seconds: float, most: int, name: str) -> None:
    """Refuse what is known to pass `most` seconds, or to hold more video frames than those can."""
    if seconds > most * LEEWAY:
        fix = (
            "Shorten it, or upload it by itself in the admin and cut clips from it"
            if most == MAX_CLIP_SECONDS
            else "Split it"
        )
        raise TooLong(f"{name} is longer than {most // 60} minutes. {fix}.")
    if length > most * MAX_FPS * LEEWAY:
        raise TooLong(
            f"{name} has more video frames than {most // 60} minutes at {MAX_FPS} a second. "
            "Shorten it, or save it at a lower rate."
        )


def check_timing(timing: Timing, most: int, name: str) -> None:
    check_length(timing.length, timing.seconds, most, name)
    if timing.fps > MAX_FPS * LEEWAY:
        raise InputError(
            f"{name} has {timing.fps:.0f} video frames a second, and most screens show only {MAX_FPS}. "
            f"Save it at {MAX_FPS} or fewer, with any masks or boxes to match."
        )
