"""What is drawn rather than supplied: calibration cards, and the practice frame or clip."""

import io
import threading
from dataclasses import asdict
from functools import cache
from typing import NamedTuple

from cachetools import cached
from PIL import Image, ImageDraw

from scoring.files.images.opening import display_jpeg
from scoring.rules.calibration import CARDS
from survey.studies.models import Stimulus
from survey.studies.synthetic import draw_frame
from survey.studies.synthetic_clips import FPS, SIZE, draw_clip

PRACTICE_SEED = 4
PRACTICE_SECONDS = 6


class PracticeClip(NamedTuple):
    """`clip` is not saved, and has no stored file."""

    clip: Stimulus
    mp4: bytes


@cache
def card_png(index: int) -> bytes:
    card = CARDS[index]
    image = Image.new("L", card.size)
    draw = ImageDraw.Draw(image)
    arm, half = card.size[0] // 50, round(card.size[0] / 700)
    for x, y in card.crosses:
        # An even number of pixels each way puts the cross's centre exactly on (x, y).
        draw.rectangle((x - arm, y - half, x + arm - 1, y + half - 1), 255)
        draw.rectangle((x - half, y - arm, x + half - 1, y + arm - 1), 255)
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


@cache
def practice_jpeg() -> bytes:
    return display_jpeg(draw_frame(PRACTICE_SEED, lesions=1).image)


@cached({}, condition=threading.Condition())
def practice_clip() -> PracticeClip:
    """One thread makes it while the others wait. Every web process makes the same bytes."""
    import av  # Here, since a study of frames never needs it.

    drawn, buffer = draw_clip(PRACTICE_SEED, True, PRACTICE_SECONDS), io.BytesIO()
    with av.open(buffer, "w", "mp4") as file:
        # With B-frames, WebKit reports each video frame's time too late.
        options = {
            "preset": "superfast",
            "crf": "22",
            "bf": "0",
            "x264-params": "threads=1:cpu-independent=1",
        }
        stream = file.add_stream("libx264", FPS, options, width=SIZE[0], height=SIZE[1], pix_fmt="yuv420p")
        for picture in drawn.pictures():
            file.mux(stream.encode(av.VideoFrame.from_image(picture)))
        file.mux(stream.encode())
    mp4 = buffer.getvalue()
    return PracticeClip(
        Stimulus(width=SIZE[0], height=SIZE[1], video_bytes=len(mp4), **asdict(drawn.timing)), mp4
    )
