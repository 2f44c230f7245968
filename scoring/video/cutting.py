"""What the child process does for `procedures.py`."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.rules.clips.timing import Timing
from scoring.rules.frames import Size
from scoring.video import limits
from scoring.video.clips import Transcoded
from scoring.video.encoding import THREADS, encoder
from scoring.video.filters import even, to_rgb, to_yuv
from scoring.video.footage import Footage, footage_of
from scoring.video.procedures import Landmark, Preview
from scoring.video.tasks import PROGRESS_EVERY, fingerprint, jpeg_of
from scoring.video.video_file import VideoFile, open_video

# Quick to make and to step through, and clear enough to find a polyp in.
PREVIEW = {"preset": "superfast", "crf": "27", "g": "25"}
PREVIEW_SIDE = 854
LANDMARKS_APART = 12
SEEK_EARLY_SECONDS, MOST_SEARCHED = 1, 2000


def make_preview(name: str, source: Path, target: Path) -> Iterator[float | Preview]:
    """Damage is noted and passed over: one fault in an hour should not cost the rest."""
    landmarks: list[Landmark] = []
    damaged: list[int] = []
    with open_video(source, name) as video:
        limits.check_length(0, video.stated_seconds, limits.MAX_PROCEDURE_SECONDS, name)
        video.stream.thread_count, video.stream.thread_type = THREADS, "FRAME"
        footage = footage_of(video, _surveyed(video, landmarks, damaged), limits.MAX_PROCEDURE_SECONDS)
        width, height = _in_square_pixels(footage)
        scale = min(PREVIEW_SIDE / max(width, height), 1)
        size = even((round(width * scale), round(height * scale)))
        with encoder(target, footage.fps, Fraction(1), footage.timing, PREVIEW) as encode:
            for number, frame in enumerate(to_yuv(footage.frames, size, footage.orientation, "bilinear")):
                encode(frame)
                if not number % PROGRESS_EVERY:
                    yield video.share_read
        preview = Preview(size, footage.timing(), landmarks, damaged, video.is_cut_short())
    yield preview


def _surveyed(video: VideoFile, landmarks: list[Landmark], damaged: list[int]) -> Iterator[av.VideoFrame]:
    """Every video frame, filling the two lists on the way."""
    faults, is_whole = 0, True
    for number, frame in enumerate(video.frames()):
        video.check_length(limits.MAX_PROCEDURE_SECONDS)
        if video.faults > faults:
            damaged += [number] * is_whole
            faults, is_whole = video.faults, False
        elif frame.key_frame:
            is_whole = True
            is_due = not landmarks or number >= landmarks[-1].video_frame + LANDMARKS_APART
            if is_due and (stamp := video.stamps[-1]) is not None:
                landmarks.append(Landmark(number, stamp, _checksum(frame)))
        yield frame
    if video.faults > faults and is_whole:
        damaged.append(max(len(video.stamps) - 1, 0))


def cut_clip(
    name: str, source: Path, target: Path, landmarks: Sequence[Landmark], first: int, timing: Timing
) -> Transcoded:
    with (
        _open_part(source, name, landmarks, first, first + timing.length - 1) as part,
        encoder(target, timing.fps, part.aspect, lambda: timing) as encode,
    ):
        for number, frame in enumerate(part.frames):
            if not number:
                jpeg = jpeg_of(frame, part.size)
            encode(frame)
    # Its source is the clip itself, which is all that is left once the original is erased.
    return Transcoded(part.size, timing, part.orientation, jpeg, fingerprint(name, target))


def pick_still(name: str, source: Path, landmarks: Sequence[Landmark], video_frame: int) -> NDArray[np.uint8]:
    with _open_part(source, name, landmarks, video_frame, video_frame) as part:
        return to_rgb(next(part.frames), _in_square_pixels(part))


@contextmanager
def _open_part(
    source: Path, name: str, landmarks: Sequence[Landmark], first: int, last: int
) -> Iterator[Footage]:
    """Footage of those video frames alone, as `to_yuv` gives them."""
    with open_video(source, name) as start, open_video(source, name) as sought:
        whole = footage_of(start, start.frames(), limits.MAX_PROCEDURE_SECONDS)
        if found := _seek(sought, landmarks, first):
            frames = _between(sought, found, first, last)
        else:  # Counting from the start is slow, but always right.
            frames = _between(start, enumerate(whole.frames), first, last)
        yield replace(whole, frames=to_yuv(frames, whole.size, whole.orientation))


def _seek(
    video: VideoFile, landmarks: Sequence[Landmark], first: int
) -> Iterator[tuple[int, av.VideoFrame]] | None:
    """Numbered video frames from a key frame that is not after `first`, or None if a seek does not reach one."""
    earlier = [Landmark(*one) for one in landmarks if one[0] <= first]
    if len(earlier) < 2:
        return None
    known = {(one.stamp, one.checksum): one.video_frame for one in earlier}
    every: list[tuple[float | None, int]] = [(stamp, checksum) for _, stamp, checksum in landmarks]
    with suppress(av.FFmpegError, OSError):
        early = max(earlier[-1].stamp - SEEK_EARLY_SECONDS, earlier[0].stamp)
        video.container.seek(round(early / video.tick), stream=video.stream)
        frames = video.frames()
        for frame in islice(frames, MOST_SEARCHED):
            # Where the clock began again, two key frames may look the same.
            if frame.key_frame and every.count(seen := (video.stamps[-1], _checksum(frame))) == 1:
                return enumerate(chain([frame], frames), known[seen]) if seen in known else None
    return None


def _between(
    video: VideoFile, numbered: Iterator[tuple[int, av.VideoFrame]], first: int, last: int
) -> Iterator[av.VideoFrame]:
    """Those video frames, unless there is damage in them or since the key frame before."""
    faults = -1
    for number, frame in numbered:
        if number <= first and (frame.key_frame or faults < 0):
            faults = video.faults - frame.is_corrupt
        if number >= first:
            if video.faults > faults:
                break
            yield frame
        if number == last:
            return
    raise InputError("The video is damaged there. Choose another part, or export it again from the recorder.")


def _checksum(frame: av.VideoFrame) -> int:
    plane = frame.planes[0]
    rows = np.frombuffer(bytes(plane), np.uint8).reshape(plane.height, -1)
    return zlib.crc32(rows[::8, : plane.width].tobytes())


def _in_square_pixels(footage: Footage) -> Size:
    (width, height), aspect = footage.size, min(max(footage.aspect, Fraction(1, 3)), Fraction(3))
    return (round(width * aspect), height) if aspect > 1 else (width, round(height / aspect))
