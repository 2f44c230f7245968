"""Clips that show each video frame's number, so that a picture of the screen says which one it is."""

from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, cycle, islice

import av
import numpy as np

from scoring.files.clips.source_clip import SourceClip
from scoring.video.clips import transcode
from tests.support.clips import tracks_of

# The top fifth is black and white bars, which spell the number from 1, lowest bit first. So a dark screen reads 0.
BITS, BAND = 16, 0.2
MUCOSA = (200, 90, 80)
TICKS = 600
VARIABLE = "variable"
VARIABLE_TICKS = (20, 10, 40, 24, 60, 15, 30)

# Notes each video frame that the page shows in `shown`, and its time in `shownAt`, going by the pixels of its canvas.
LOG_SHOWN = f"""
    const [shown, shownAt] = ([window.shown, window.shownAt] = [[], []]);
    const bars = new OffscreenCanvas({BITS}, 1).getContext("2d", {{ willReadFrequently: true }});
    bars.imageSmoothingEnabled = false;
    const note = () => {{
        const canvas = document.querySelector("#frame.shown .clip > canvas");
        if (!canvas || getComputedStyle(document.querySelector(".curtain")).opacity > 0) return;
        bars.drawImage(canvas, 0, 8, canvas.width, 1, 0, 0, {BITS}, 1);
        const reds = bars.getImageData(0, 0, {BITS}, 1).data.filter((_, at) => at % 4 === 0);
        const number = reds.reduce((sum, red, bit) => sum + (red > 128) * 2 ** bit, -1);
        if (number !== shown.at(-1)) shown.push(number), shownAt.push(performance.now());
    }};
    // A resize observer is called after all of a repaint's other callbacks.
    const observer = new ResizeObserver(note);
    const again = () => {{
        observer.disconnect();
        observer.observe(document.documentElement);
        requestAnimationFrame(again);
    }};
    requestAnimationFrame(again);
"""


def number_in(reds):
    """The video frame, from the red in the middle of each bar. It is -1 on a dark screen."""
    return sum(1 << bit for bit, red in enumerate(reds) if red > 128) - 1


def _picture(video_frame, size):
    width, height = size
    picture = np.full((height, width, 3), MUCOSA, np.uint8)
    bits = (video_frame + 1) >> (np.arange(width) * BITS // width) & 1
    picture[: round(BAND * height)] = 255 * bits[:, None]
    return picture


def numbered_clip(folder, rate, seconds, size=(320, 180)):
    """Encoded as an import does it. `rate` is video frames a second, or VARIABLE."""
    steps = VARIABLE_TICKS if rate == VARIABLE else (TICKS // rate,)
    length = round(seconds * TICKS / np.mean(steps))
    source, video = folder / f"{rate}-{seconds}.mov", folder / f"{rate}-{seconds}.mp4"
    with av.open(source, "w") as container:
        options = {"preset": "ultrafast"}
        stream = container.add_stream(
            "libx264", round(length / seconds), options, width=size[0], height=size[1]
        )
        stream.codec_context.time_base = stream.time_base = Fraction(1, TICKS)
        for video_frame, start in enumerate(islice(accumulate(cycle(steps), initial=0), length)):
            picture = av.VideoFrame.from_ndarray(_picture(video_frame, size), "rgb24")
            picture.pts, picture.time_base = start, stream.codec_context.time_base
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    made = transcode(source, video, source.name)
    truth = tracks_of([(0, 9, 100)], size, length)
    return SourceClip(str(rate), size, made.timing, video, made.jpeg, made.fingerprint, truth, "given")


def make_numbered_study(clips):
    """A clip may be given several times. Each one's name is its place and its rate."""
    from survey.studies.importing import import_study
    from tests.support.studies import open_as_made

    named = [replace(clip, name=f"{at}-{clip.name}", fingerprint=f"{at}") for at, clip in enumerate(clips)]
    return open_as_made(import_study(named, "numbered"))
