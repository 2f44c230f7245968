"""What is drawn rather than supplied: calibration cards, and the practice frame or clip."""

import io
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw

from scoring.files.images.opening import display_jpeg
from scoring.rules.calibration import CARDS
from survey.studies.models import Stimulus
from survey.studies.synthetic import draw_frame
from survey.studies.synthetic_clips import FPS, SIZE, draw_clip

PRACTICE_SEED = 4
PRACTICE_SECONDS = 6
ROUGH_PRACTICE_BYTES = 450_000

_drawer = ThreadPoolExecutor(1)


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


def practice_clip() -> Stimulus:
    """It is not saved. A page learns its exact size with the first range."""
    timing = {"length": PRACTICE_SECONDS * FPS, "seconds": PRACTICE_SECONDS}
    return Stimulus(width=SIZE[0], height=SIZE[1], video_bytes=ROUGH_PRACTICE_BYTES, **timing)


@cache
def _draw_clip() -> bytes:
    with TemporaryDirectory(prefix="polypspot-") as folder:
        draw_clip(PRACTICE_SEED, True, PRACTICE_SECONDS).write(file := Path(folder, "practice.mp4"))
        return file.read_bytes()


def begin_practice_clip() -> Future[bytes]:
    """It takes about a second, so it is drawn while the first reader is on the welcome screen."""
    return _drawer.submit(_draw_clip)


def practice_mp4() -> bytes | None:
    """None until it is drawn. A hall that waited for it would take all of the server's threads."""
    if _draw_clip.cache_info().currsize:
        return _draw_clip()
    begin_practice_clip().add_done_callback(Future.result)  # This logs a failure.
    return None
