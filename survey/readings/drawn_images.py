"""What is drawn rather than supplied: calibration cards, and the practice frame or clip."""

import io
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PIL import Image, ImageDraw

from scoring.files.images.opening import display_jpeg
from scoring.rules.calibration import CARDS
from survey.site import pool
from survey.studies.models import Stimulus
from survey.studies.synthetic import draw_frame
from survey.studies.synthetic_clips import SIZE, draw_clip

PRACTICE_SEED = 4
PRACTICE_SECONDS = 6
POLL_SECONDS = 0.1

_drawer = ThreadPoolExecutor(1)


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


@cache
def _draw_clip() -> PracticeClip:
    drawn = draw_clip(PRACTICE_SEED, True, PRACTICE_SECONDS)
    with TemporaryDirectory(prefix="polypspot-") as folder:
        drawn.write(file := Path(folder, "practice.mp4"))
        mp4 = file.read_bytes()
    clip = Stimulus(width=SIZE[0], height=SIZE[1], video_bytes=len(mp4), **asdict(drawn.timing))
    return PracticeClip(clip, mp4)


def begin_practice_clip() -> Future[PracticeClip]:
    """It takes about a second, so it is drawn while the first reader is on the welcome screen."""
    return _drawer.submit(_draw_clip)


def practice_clip() -> PracticeClip:
    """Call it outside any transaction. A request that waits for it holds up no other."""
    if _draw_clip.cache_info().currsize:
        return _draw_clip()
    drawing = begin_practice_clip()
    while not drawing.done():
        pool.sleep(POLL_SECONDS)
    return drawing.result()
