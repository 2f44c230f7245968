"""Simulated recordings: a camera that pans over a still picture, with a sensor's noise."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from PIL import Image

from scoring.rules.frames import Size

NOISE_SD, NOISE_SHIFT = 2, 100
VIEW, SWEEP_FRAMES = 0.85, 50


def pan(still: Image.Image, size: Size, length: int) -> Iterator[av.VideoFrame]:
    """It moves by fractions of a pixel, to and fro, so that no video frame is a shifted copy of another."""
    (width, height), random = size, np.random.default_rng(0)
    noise = (
        random.normal(0, NOISE_SD, (height + NOISE_SHIFT, width + NOISE_SHIFT, 1)).round().astype(np.int16)
    )
    for number in range(length):
        along = (1 - VIEW) * abs(1 - number / SWEEP_FRAMES % 2)
        box = np.array([along, along, along + VIEW, along + VIEW]).clip(0, 1) * (still.size * 2)
        picture = np.asarray(still.resize(size, Image.Resampling.BICUBIC, tuple(box.tolist())))
        top, left = random.integers(0, NOISE_SHIFT, 2)
        noisy = (picture + noise[top : top + height, left : left + width]).clip(0, 255).astype(np.uint8)
        yield av.VideoFrame.from_ndarray(noisy, "rgb24").reformat(format="yuv420p", dst_colorspace="ITU709")


def record(path: Path, frames: Iterable[av.VideoFrame], fps: int, options: dict[str, str]) -> Path:
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", fps, options | {"colorspace": "bt709"})
        for number, frame in enumerate(frames):
            if not number:
                stream.width, stream.height = frame.width, frame.height
            frame.pts, frame.time_base = number, Fraction(1, fps)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def repeat(source: Path, target: Path, times: int) -> Path:
    """The same recording again and again, as one file, with no encoding."""
    with av.open(str(source)) as short, av.open(str(target), "w") as long:
        stream = short.streams.video[0]
        copy = long.add_stream_from_template(stream, opaque=True)
        for turn in range(times):
            short.seek(0)
            for packet in short.demux(stream):
                if packet.pts is not None and packet.dts is not None:
                    shift = turn * (stream.duration or 0)
                    packet.stream, packet.pts, packet.dts = copy, packet.pts + shift, packet.dts + shift
                    long.mux(packet)
    return target
