"""From decoded video frames to upright, progressive ones in known colours, one for one."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby

import av
import numpy as np
from av.filter import Graph
from av.video.reformatter import ColorPrimaries
from numpy.typing import NDArray

from scoring.rules.frames import Size

Filter = tuple[str, str]

SCALING = "bicubic+accurate_rnd+full_chroma_int+full_chroma_inp"
# Matrices, by their numbers in H.273.
RGB, BT709, UNSTATED, BT601 = 0, 1, 2, (5, 6)
HD_ROWS = 720
# For orientations 1 to 4, and after swapping rows with columns for 5 to 8.
FLIPS = [(), ("hflip",), ("hflip", "vflip"), ("vflip",)]


def orientation_of(frame: av.VideoFrame) -> int:
    """As EXIF numbers it, from the matrix that comes with a video's first video frame."""
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return 1
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    sideways = abs(b) > abs(a)
    across, down = (c, b) if sideways else (a, d)
    return 1 + 4 * sideways + FLIPS.index(("hflip",) * (across < 0) + ("vflip",) * (down < 0))


def even(size: Size) -> Size:
    return size[0] + size[0] % 2, size[1] + size[1] % 2


def to_yuv(
    frames: Iterable[av.VideoFrame], size: Size, orientation: int = 1, scaling: str = SCALING
) -> Iterator[av.VideoFrame]:
    """As readers get them: 8-bit 4:2:0 in BT.709 of limited range, stretched to an even `size`."""
    width, height = even(size)
    turns = [("transpose", "cclock_flip")] * (orientation > 4) + [
        (flip, "") for flip in FLIPS[(orientation - 1) % 4]
    ]
    # A recording may change its size or format on the way.
    for alike in (group for _, group in groupby(map(_with_matrix, frames), _form)):
        first = next(alike)
        scale = f"{width}:{height}:flags={scaling}:out_range=tv"
        steps = [("bwdif", "mode=send_frame:deint=interlaced")] * (not first.format.is_rgb) + turns
        if first.color_primaries == ColorPrimaries.BT2020:
            scale += ":out_primaries=bt709:out_transfer=bt709:intent=perceptual"
        if first.colorspace in BT601:  # Several times quicker than `scale`, which would go through RGB.
            convert = "iall=bt709:ispace=smpte170m:irange=tv:all=bt709:range=tv:fast=1"
            steps += [
                ("scale", f"{scale}:out_color_matrix=bt601"),
                ("format", "yuv420p"),
                ("colorspace", convert),
            ]
        else:
            steps.append(("scale", f"{scale}:out_color_matrix=bt709"))
        yield from filtered(chain([first], alike), [*steps, ("format", "yuv420p")])


def to_rgb(frame: av.VideoFrame, size: Size) -> NDArray[np.uint8]:
    """One of `to_yuv`'s video frames, or of a stored clip's."""
    steps = [("scale", f"{size[0]}:{size[1]}:flags={SCALING}"), ("format", "rgb24")]
    [converted] = filtered([frame], steps)
    return np.ascontiguousarray(converted.to_ndarray(), np.uint8)


def filtered(frames: Iterable[av.VideoFrame], steps: Iterable[Filter]) -> Iterator[av.VideoFrame]:
    """Video frames of one form, through a chain of FFmpeg's filters."""
    graph = Graph()
    graph.threads = 1
    for number, frame in enumerate(frames):
        if not number:
            form = "video_size={}x{}:pix_fmt={}:colorspace={}:range={}:time_base=1/25".format(*_form(frame))
            nodes = [graph.add(*step) for step in [("buffer", form), *steps, ("buffersink", "")]]
            graph.link_nodes(*nodes).configure()
        frame.pts = number
        graph.vpush(frame)
        yield from _ready(graph)
    if graph.configured:
        graph.vpush(None)
        yield from _ready(graph)


def _ready(graph: Graph) -> Iterator[av.VideoFrame]:
    while True:
        try:
            frame = graph.vpull()
        except (av.error.BlockingIOError, av.error.EOFError):
            return
        yield frame


def _form(frame: av.VideoFrame) -> tuple[int, int, str, int, int]:
    return frame.width, frame.height, frame.format.name, frame.colorspace, frame.color_range


def _with_matrix(frame: av.VideoFrame) -> av.VideoFrame:
    """Where a file names no matrix, players go by its size."""
    if frame.format.is_rgb or frame.format.has_palette:
        frame.colorspace = RGB
    elif frame.colorspace in (RGB, UNSTATED, 3):
        frame.colorspace = BT709 if min(frame.width, frame.height) >= HD_ROWS else BT601[1]
    return frame
