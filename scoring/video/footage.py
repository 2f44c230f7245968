"""A video file and a list of images, in one form."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.files.images.decoding import check_image
from scoring.files.images.depths import find_depths
from scoring.files.images.frames import open_frame
from scoring.parallel import map_in_parallel
from scoring.rules.clips.timing import Timing
from scoring.rules.frames import Size
from scoring.video import limits
from scoring.video.clips import Source
from scoring.video.filters import orientation_of
from scoring.video.video_file import VideoFile, open_video


@dataclass(frozen=True)
class Footage:
    """`frames` are as decoded, in their `orientation`. `timing` is right once all have been read.

    `size`, and the width of a pixel over its height, `aspect`, are those of the upright picture.
    """

    frames: Iterator[av.VideoFrame]
    orientation: int
    size: Size
    aspect: Fraction
    fps: float
    timing: Callable[[], Timing]


@contextmanager
def open_clip(source: Source, name: str, fps: float | None) -> Iterator[Footage]:
    if isinstance(source, Path):
        with open_video(source, name) as video:
            yield footage_of(video, video.whole_frames(), limits.MAX_CLIP_SECONDS)
    else:
        size, timing = measure_images(source, name, fps)
        with read_images(source, name, range(len(source))) as pictures:
            frames = (av.VideoFrame.from_numpy_buffer(picture, "rgb24") for picture in pictures)
            yield Footage(frames, 1, size, Fraction(1), timing.fps, lambda: timing)


def footage_of(video: VideoFile, frames: Iterator[av.VideoFrame], most_seconds: int) -> Footage:
    def timing() -> Timing:
        limits.check_timing(found := video.timing(), most_seconds, video.name)
        return found

    if (first := next(frames, None)) is None:
        raise video.damaged(0)
    size, aspect, orientation = (
        (first.width, first.height),
        video.stream.sample_aspect_ratio or 1,
        orientation_of(first),
    )
    limits.check_size(size, video.name)
    if orientation > 4:
        size, aspect = size[::-1], 1 / Fraction(aspect)
    fps = float(min(video.stream.average_rate or video.rate, video.rate))
    return Footage(chain([first], frames), orientation, size, Fraction(aspect), fps, timing)


def measure_images(files: Sequence[Path], name: str, fps: float | None) -> tuple[Size, Timing]:
    if not fps or not 1 / limits.MAX_CLIP_SECONDS <= fps < np.inf:
        raise InputError(f'{name} is a folder of images, so it needs a rate. Give its "fps" in clips.csv.')
    timing = Timing(len(files), float(len(files) / Fraction(fps).limit_denominator(1001)))
    size = _size_of(files, name)
    limits.check_timing(timing, limits.MAX_CLIP_SECONDS, name)
    return size, timing


@contextmanager
def read_images(
    files: Sequence[Path], name: str, video_frames: Sequence[int]
) -> Iterator[Iterator[NDArray[np.uint8]]]:
    """Those pictures in RGB, read as a study's frames are."""
    size, depths = _size_of(files, name), find_depths(Path("/"), files)

    def read(video_frame: int) -> NDArray[np.uint8]:
        file = files[video_frame]
        image = open_frame(file, f"{name}/{file.name}", depths.of(file)).image
        if image.size != size:
            raise InputError(
                f"{name}/{file.name} is {image.width}×{image.height}, but {files[0].name} is "
                f"{size[0]}×{size[1]}. Save all the images of a clip at one size."
            )
        return np.asarray(image)

    with map_in_parallel(read, video_frames) as pictures:
        yield pictures


def _size_of(files: Sequence[Path], name: str) -> Size:
    if not files:
        raise InputError(f"{name} holds no images. Give one for each video frame, or a video file.")
    size = check_image(files[0], f"{name}/{files[0].name}").size
    limits.check_size(size, name)
    return size
