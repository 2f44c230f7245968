"""What the clip that readers get has lost of its source, by VMAF, SSIM and PSNR, and what it costs to fetch.

Each picture becomes a lossless recording of a simulated pan, at 1080p and at 576p. Videos are taken as they are.
"""

import gc
import json
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import av
from PIL import Image

from benchmarks.measure import require
from benchmarks.pans import pan, record
from scoring.video import clips
from scoring.video.filters import to_yuv
from scoring.video.footage import open_clip
from scoring.video.limits import VIDEO_SUFFIXES

# This project's bar for "no visible loss". A perfect copy of a still picture scores about 97.
LEAST_VMAF = 93
LENGTH, FPS, EVERY = 50, 25, 10
SIZES = [(1920, 1080), (1024, 576)]
SPECK = [[0, 0, 0.001, 0.001]]


def sampled(path: Path) -> Iterator[av.VideoFrame]:
    """Pairs of video frames, since VMAF allows for the motion from one to the next."""
    with open_clip(path, path.name, None) as footage:
        frames = to_yuv(footage.frames, footage.size, footage.orientation)
        while pair := list(islice(frames, EVERY - 2, EVERY)):
            yield from pair


def compare(clip: Path, source: Path, log: Path) -> dict[str, float]:
    graph = av.filter.Graph()
    meter = graph.add("libvmaf", log_fmt="json", log_path=str(log), feature="name=psnr|name=float_ssim")
    meter.link_to(graph.add("buffersink"))
    for number, pair in enumerate(zip(sampled(clip), sampled(source), strict=True)):
        if not number:
            form = f"video_size={pair[0].width}x{pair[0].height}:pix_fmt=yuv420p:time_base=1/{FPS}"
            inputs = [graph.add("buffer", f"{form}:colorspace=bt709:range=tv") for _ in pair]
            for place, one in enumerate(inputs):
                one.link_to(meter, 0, place)
        for one, frame in zip(inputs, pair, strict=True):
            frame.pts, frame.time_base = number, Fraction(1, FPS)
            one.push(frame)
        with suppress(av.error.BlockingIOError):
            graph.pull()
    # The filter writes its log as it is freed.
    del graph, meter, inputs, one
    gc.collect()
    return {name: scores["mean"] for name, scores in json.loads(log.read_text())["pooled_metrics"].items()}


def sources(path: Path, scratch: Path) -> Iterator[Path]:
    if path.suffix.lower() in VIDEO_SUFFIXES:
        yield path
        return
    for size in SIZES:
        frames = pan(Image.open(path).convert("RGB"), size, LENGTH)
        yield record(scratch / "pan.mp4", frames, FPS, {"preset": "ultrafast", "qp": "0"})


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="real endoscopy pictures or videos")
    least = 100.0
    for path in parser.parse_args().files:
        with TemporaryDirectory() as folder:
            once, twice, log = (Path(folder, name) for name in ("once.mp4", "twice.mp4", "log.json"))
            for source in sources(path, Path(folder)):
                made = clips.transcode(source, once, path.name)
                clips.blank(once, twice, path.name, made.timing, SPECK)
                for step, clip in (("imported", once), ("then blanked", twice)):
                    scores, rate = (
                        compare(clip, source, log),
                        8e-6 * clip.stat().st_size / made.timing.seconds,
                    )
                    least = min(least, scores["vmaf"])
                    print(
                        f"{path.name} {made.size[1]}p {step}: VMAF {scores['vmaf']:.1f}, "
                        f"SSIM {scores['float_ssim']:.3f}, PSNR {scores['psnr_y']:.1f} dB, {rate:.1f} Mbit/s"
                    )
    require({f"VMAF of {LEAST_VMAF} or more, in every clip": least >= LEAST_VMAF})


if __name__ == "__main__":
    main()
