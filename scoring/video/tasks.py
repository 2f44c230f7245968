"""What the child process does for `clips.py`."""

import hashlib
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from scoring.errors import InputError
from scoring.files.images.opening import display_jpeg
from scoring.rules.frames import Size
from scoring.video.clips import Probe, Source, Transcoded
from scoring.video.counting import timing_from_packets
from scoring.video.encoding import encoder
from scoring.video.filters import to_rgb, to_yuv
from scoring.video.footage import measure_images, open_clip, read_images
from scoring.video.video_file import open_video

PROGRESS_EVERY = 100


def probe(name: str, source: Source, fps: float | None) -> Probe:
    if not isinstance(source, Path):
        return Probe(*measure_images(source, name, fps), 1)
    with open_clip(source, name, fps) as footage, open_video(source, name) as again:
        if not (timing := timing_from_packets(again)):
            deque(footage.frames, 0)
        return Probe(footage.size, timing or footage.timing(), footage.orientation)


def transcode(name: str, source: Source, target: Path, fps: float | None) -> Iterator[int | Transcoded]:
    """Counts of the video frames done, and then the result."""
    with (
        open_clip(source, name, fps) as footage,
        encoder(target, footage.fps, footage.aspect, footage.timing) as encode,
    ):
        for number, frame in enumerate(to_yuv(footage.frames, footage.size, footage.orientation)):
            if not number:
                jpeg = jpeg_of(frame, footage.size)
            elif not number % PROGRESS_EVERY:
                yield number
            encode(frame)
    yield Transcoded(footage.size, footage.timing(), footage.orientation, jpeg, fingerprint(name, source))


def fingerprint(name: str, source: Source) -> str:
    """Published baselines hold these, so they never change."""
    if isinstance(source, Path):
        with open_video(source, name) as video:
            return video.fingerprint()
    digest = hashlib.sha256(b"images:")
    for path in source:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def pictures(
    name: str, source: Source, video_frames: Sequence[int] | None, size: Size | None
) -> Iterator[NDArray[np.uint8]]:
    if not isinstance(source, Path):
        with read_images(source, name, range(len(source)) if video_frames is None else video_frames) as read:
            yield from read
        return
    with open_clip(source, name, None) as footage:
        frames = to_yuv(footage.frames, footage.size, footage.orientation)
        for frame in frames if video_frames is None else _only(frames, video_frames, name):
            yield to_rgb(frame, size or footage.size)


def jpeg_of(frame: av.VideoFrame, size: Size) -> bytes:
    return display_jpeg(Image.fromarray(to_rgb(frame, size)))


def _only(frames: Iterator[av.VideoFrame], video_frames: Sequence[int], name: str) -> Iterator[av.VideoFrame]:
    passed = 0
    for wanted in video_frames:
        if wanted < 0 or (frame := next(islice(frames, wanted - passed, None), None)) is None:
            raise InputError(f"{name} has no video frame {wanted:,}. They count from 0.")
        passed = wanted + 1
        yield frame
