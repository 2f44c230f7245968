"""Writing the H.264 file that readers get."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import av
from av.bitstream import BitStreamFilterContext
from av.video.frame import PictureType

from scoring.rules.clips.timing import Timing
from scoring.video.limits import MAX_FPS
from scoring.video.times import ticks_of

# benchmarks/video_quality.py measures what these lose. A lower CRF would mostly store the sensor's noise, at
# several times the size. The cap on the rate bounds a download, and keeps a file within level 4.2.
CLIP = {"preset": "veryfast", "crf": "20", "maxrate": "12M", "bufsize": "24M"}
# For a clip that is encoded a second time, whose losses add up.
AGAIN = CLIP | {"crf": "18"}
KEY_FRAME_SECONDS = 2
# Each thread holds its own pictures, so memory would grow with the machine.
THREADS = 4
BT709 = {"colorspace": "bt709", "color_primaries": "bt709", "color_trc": "bt709", "color_range": "tv"}
# Supplemental information is where the encoder writes its name and settings, and copies the source's captions.
WITHOUT_SEI = "filter_units=remove_types=6"


@contextmanager
def encoder(
    target: Path,
    fps: float,
    aspect: Fraction,
    timing: Callable[[], Timing],
    settings: Mapping[str, str] = CLIP,
) -> Iterator[Callable[[av.VideoFrame], None]]:
    """Give a function that takes each of `to_yuv`'s video frames, whose pixels are `aspect` times as wide as high.

    `fps` need only be near. `timing` is asked once all are in, since only then is it known.
    """
    rate, count = min(max(round(fps), 1), MAX_FPS), 0
    # No B-frames: with them, WebKit misreports which video frame is on screen.
    options = {"bf": "0", "g": str(KEY_FRAME_SECONDS * rate), **BT709, **settings}

    def encode(frame: av.VideoFrame) -> None:
        nonlocal count
        if not count:
            stream.width, stream.height, stream.pix_fmt = frame.width, frame.height, "yuv420p"
        frame.pts, frame.time_base, frame.pict_type = count, Fraction(1, rate), PictureType.NONE
        numbered.mux(stream.encode(frame))
        count += 1

    with TemporaryFile(dir=target.parent) as file:
        with av.open(file, "w", "mp4") as numbered:
            stream = numbered.add_stream("libx264", rate, options)
            stream.thread_count, stream.thread_type = THREADS, "FRAME"
            stream.codec_context.sample_aspect_ratio = aspect
            yield encode
            numbered.mux(stream.encode())
        file.seek(0)
        _set_times(file, target, timing())


def _set_times(file: IO[bytes], target: Path, timing: Timing) -> None:
    """Copy a file, giving each video frame its true time. Their count must be the timing's."""
    ticks, per_second = ticks_of(timing)
    scale = str(per_second)
    options = {
        "movflags": "+faststart",
        "fflags": "+bitexact",
        "video_track_timescale": scale,
        "movie_timescale": scale,
    }
    with av.open(file, "r", "mp4") as numbered, av.open(str(target), "w", "mp4", options) as out:
        source = numbered.streams.video[0]
        stream = out.add_stream_from_template(source, opaque=True)
        stream.metadata.clear()
        # It changes the packets' framing, and must tell the new stream so. Only Chromium would play it otherwise.
        cleaner = BitStreamFilterContext(WITHOUT_SEI, source, stream)
        packets = chain.from_iterable(cleaner.filter(one) for one in numbered.demux(source) if one.size)
        for packet, (start, end) in zip(packets, pairwise(ticks), strict=True):
            packet.stream, packet.time_base = stream, Fraction(1, per_second)
            packet.pts, packet.dts, packet.duration = start, start, end - start
            out.mux(packet)
