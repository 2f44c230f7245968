"""Cutting clips and stills from a whole procedure's video. Like `clips.py`, it loads no FFmpeg."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from scoring.rules.clips.timing import Timing
from scoring.rules.frames import Size
from scoring.video import child
from scoring.video.clips import Transcoded
from scoring.video.times import timing_of


class Landmark(NamedTuple):
    """A key frame as it is known again after a seek, which in many formats lands only near its aim."""

    video_frame: int
    stamp: float
    checksum: int


@dataclass(frozen=True)
class Preview:
    """`size` is the preview's own. `damaged` has the first video frame of each stretch that could not be decoded."""

    size: Size
    timing: Timing
    landmarks: list[Landmark]
    damaged: list[int]
    cut_short: bool


def make_preview(source: Path, target: Path, name: str, progress: Callable[[float], object]) -> Preview:
    """Write a small copy that browsers play, video frame for video frame. `progress` is told the share done."""
    for result in child.stream("cutting.make_preview", name, source.absolute(), target.absolute()):
        if isinstance(result, float):
            progress(result)
    return result


def part_of(timing: Timing, first: int, last: int) -> Timing:
    """The timing of those video frames and all between.

    >>> part_of(Timing(4, 0.2, (0.0, 0.08, 0.12, 0.16)), 1, 3) == Timing(3, 0.12)
    True
    """
    end = timing.starts[last + 1] if last + 1 < timing.length else timing.seconds
    rate = Fraction(timing.fps).limit_denominator(1001)
    return timing_of(timing.starts[first : last + 1].tolist(), rate, end - timing.starts[last])


def cut_clip(
    source: Path, target: Path, name: str, landmarks: Sequence[Landmark], first: int, timing: Timing
) -> Transcoded:
    """As `transcode`, for the video frames from `first` that `timing` is of."""
    return child.call(
        "cutting.cut_clip", name, source.absolute(), target.absolute(), landmarks, first, timing
    )


def pick_still(source: Path, name: str, landmarks: Sequence[Landmark], video_frame: int) -> Image.Image:
    """At full size, upright, and in square pixels."""
    return Image.fromarray(child.call("cutting.pick_still", name, source.absolute(), landmarks, video_frame))
