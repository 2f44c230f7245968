"""The images that are drawn rather than supplied: calibration cards and the practice frame."""

import io
from functools import cache

from PIL import Image, ImageDraw

from scoring.files.images.opening import display_jpeg
from scoring.rules.calibration import CARDS
from survey.studies.synthetic import draw_frame

PRACTICE_SEED = 4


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
