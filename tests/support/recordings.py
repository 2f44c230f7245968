"""Video files as recorders write them, whose every picture shows its own number."""

from fractions import Fraction

import av
import numpy as np

SIZE, BITS = (160, 96), 8
COLOURS = [(200, 70, 60), (60, 160, 90), (70, 80, 190), (235, 235, 235)]


def numbered(number, size=SIZE):
    """The number's bits across the top half, and four colours across the bottom."""
    width, height = size
    picture = np.zeros((height, width, 3), np.uint8)
    columns = np.arange(width)
    picture[: height // 2] = (30 + 190 * (number >> columns * BITS // width & 1))[:, None]
    picture[height // 2 :] = np.array(COLOURS)[columns * len(COLOURS) // width]
    return picture


def _centres(picture, count, down):
    height, width = (picture := np.asarray(picture)).shape[:2]
    return picture[int(height * down), ((np.arange(count) + 0.5) * width / count).astype(int)].astype(int)


def number_of(picture):
    return sum(int(pixel[1] > 125) << bit for bit, pixel in enumerate(_centres(picture, BITS, 0.25)))


def colour_error(picture):
    return np.abs(_centres(picture, len(COLOURS), 0.75) - COLOURS).max()


def record(
    path,
    pictures,
    codec="libx264",
    rate=25,
    pixels="yuv420p",
    milliseconds=None,
    matrix="ITU601",
    full_range=False,
    prepare=None,
    container=None,
    sound_seconds=0,
    **options,
):
    """`pictures` are RGB arrays, or a count of numbered ones. `prepare` is given the stream before its first."""
    pictures = map(numbered, range(pictures)) if isinstance(pictures, int) else pictures
    tick = Fraction(1, 1000) if milliseconds else 1 / Fraction(rate)
    quality = {"crf": "12", "preset": "veryfast"} if "x26" in codec else {"qmin": "2", "qmax": "2"}
    with av.open(str(path), "w", container_options=container or {}) as out:
        stream = out.add_stream(codec, Fraction(rate), quality | options)
        stream.codec_context.time_base, stream.thread_count = tick, 1
        out.metadata["title"] = "Jane Doe"
        sound = out.add_stream("aac", 8000, layout="mono") if sound_seconds else None
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            if not number:
                stream.width, stream.height, stream.pix_fmt = frame.width, frame.height, pixels
                if prepare:
                    prepare(stream)
            frame = frame.reformat(
                format=pixels,
                dst_colorspace=matrix,
                dst_color_range="JPEG" if full_range else "MPEG",
                threads=1,
            )
            frame.pts, frame.time_base = milliseconds[number] if milliseconds else number, tick
            if "ildct" in options.get("flags", ""):
                frame = _top_field_first(frame)
            out.mux(stream.encode(frame))
        out.mux(stream.encode())
        if sound:
            silence = av.AudioFrame.from_ndarray(
                np.zeros((1, 8000 * sound_seconds), np.float32), "fltp", "mono"
            )
            silence.sample_rate, silence.pts = 8000, 0
            out.mux(sound.encode(silence) + sound.encode())
    return path


def _top_field_first(frame):
    graph = av.filter.Graph()
    source = graph.add_buffer(None, frame.width, frame.height, frame.format, time_base=frame.time_base)
    graph.link_nodes(source, graph.add("setparams", "field_mode=tff"), graph.add("buffersink")).configure()
    graph.vpush(frame)
    return graph.vpull()


def played(path):
    """Each video frame's time and picture, as a player would show them."""
    with av.open(str(path)) as container:
        return [
            (frame.time, frame.to_ndarray(format="rgb24", threads=1)) for frame in container.decode(video=0)
        ]
