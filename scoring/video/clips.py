"""From a user's video file, or numbered images, to a clip. Every refusal is an InputError that names the source.

Video frames are counted as a player shows them, from 0. Sizes and pictures are upright, in the source's own pixels.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from scoring.rules.clips.timing import Timing
from scoring.rules.frames import Size
from scoring.video import child

Source = Path | Sequence[Path]


@dataclass(frozen=True)
class Probe:
    """`orientation` is how a file was turned upright, as EXIF numbers it: 1 for not at all."""

    size: Size
    timing: Timing
    orientation: int


@dataclass(frozen=True)
class Transcoded(Probe):
    """`jpeg` is the first video frame."""

    jpeg: bytes
    fingerprint: str


def probe(source: Source, name: str, fps: float | None = None) -> Probe:
    """What `transcode` will find, unless it meets damage that only decoding shows. `fps` is for images alone."""
    return child.call("tasks.probe", name, _absolute(source), fps)


def transcode(
    source: Source,
    target: Path,
    name: str,
    fps: float | None = None,
    progress: Callable[[int], object] | None = None,
) -> Transcoded:
    """Write the MP4 that readers get, with one video frame for each of the source's, at its own time.

    Its picture covers `size` exactly, but an odd side is stretched by one pixel, as H.264 needs.
    `progress` is told now and then how many video frames are done.
    """
    for result in child.stream("tasks.transcode", name, _absolute(source), target.absolute(), fps):
        if progress and isinstance(result, int):
            progress(result)
    return result


def fingerprint(source: Source, name: str) -> str:
    """A digest of the pictures as they are compressed: it needs no decoding, so no machine can differ on it."""
    return child.call("tasks.fingerprint", name, _absolute(source))


def pictures(
    source: Source, video_frames: Iterable[int] | None = None, name: str = "", size: Size | None = None
) -> Iterator[Image.Image]:
    """Those video frames in RGB, in ascending order and each once, or else all. Give a stored clip's `size`."""
    wanted = None if video_frames is None else sorted(set(map(int, video_frames)))
    name = name or (source if isinstance(source, Path) else source[0].parent).name
    return map(Image.fromarray, child.stream("tasks.pictures", name, _absolute(source), wanted, size))


def blank(stored: Path, target: Path, name: str, timing: Timing, boxes: Sequence[Sequence[float]]) -> None:
    """Write a transcoded clip again with rectangles black: left, top, right and bottom, in shares of the picture."""
    child.call("stored.blank", name, stored.absolute(), target.absolute(), timing, boxes)


def _absolute(source: Source) -> Source:
    return source.absolute() if isinstance(source, Path) else [file.absolute() for file in source]
