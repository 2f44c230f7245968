"""Working on an MP4 that `encoding.py` wrote, which needs none of the care that a user's file does."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor
from pathlib import Path
from typing import IO

import av
from PIL import Image

from scoring.rules.clips.timing import Timing
from scoring.rules.frames import Size
from scoring.video.encoding import AGAIN, encoder
from scoring.video.filters import Filter, filtered, to_rgb
from scoring.video.times import ticks_of
from scoring.video.video_file import open_video


def picture(file: IO[bytes], timing: Timing, video_frame: int, size: Size) -> Image.Image:
    """One video frame, decoded from the key frame before it."""
    ticks, per_second = ticks_of(timing)
    middle = Fraction(ticks[video_frame] + ticks[video_frame + 1], 2 * per_second)
    with av.open(file, "r", "mp4") as container:
        stream = container.streams.video[0]
        tick, found = stream.time_base or 1, None
        container.seek(int(middle / tick), stream=stream)
        for frame in container.decode(stream):
            if found and (frame.pts or 0) * tick > middle:
                break
            found = frame
        if not found:
            raise ValueError(f"The stored clip lacks video frame {video_frame}.")
        return Image.fromarray(to_rgb(found, size))


def blank(name: str, source: Path, target: Path, timing: Timing, boxes: Sequence[Sequence[float]]) -> None:
    """Encode it again with these rectangles black. Each is left, top, right and bottom, in shares of the picture."""
    with open_video(source, name) as video:
        stream = video.stream
        steps = [_black(box, stream.width, stream.height) for box in boxes]
        with encoder(
            target, timing.fps, stream.sample_aspect_ratio or Fraction(1), lambda: timing, AGAIN
        ) as encode:
            for frame in filtered(video.whole_frames(), steps):
                encode(frame)


def _black(box: Sequence[float], width: int, height: int) -> Filter:
    """Outwards to even pixels, since four share one colour."""
    left, top = 2 * floor(box[0] * width / 2), 2 * floor(box[1] * height / 2)
    right, bottom = 2 * ceil(box[2] * width / 2), 2 * ceil(box[3] * height / 2)
    # FFmpeg takes a width of 0 for the whole picture's.
    return "drawbox", f"{left}:{top}:{max(right - left, 2)}:{max(bottom - top, 2)}:color=black:thickness=fill"
