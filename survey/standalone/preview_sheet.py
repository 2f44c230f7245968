"""`--preview`: what the admin would ask about a network, as one picture with a row for each choice."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from scoring.ambiguity import Ambiguous, Choice, Preview
from scoring.errors import InputError
from scoring.networks.clip_frames import ClipFrames
from scoring.networks.pipeline import Frame
from scoring.networks.wording import LEGEND
from scoring.rules.ground_truth import GroundTruth
from survey.studies.previews import over_picture, overlay_png

CELL, GAP, TITLE = 400, 8, 34
OUTLINE = (0, 255, 128)


@contextmanager
def drawing_choices(path: Path | None, frames: Sequence[Frame], truth: GroundTruth | None) -> Iterator[None]:
    """With a `path`, draw the question that the block raises, and end the command."""
    if path and path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise InputError(f"The preview cannot be called {path.name}. End its name in .png or .jpg.")
    try:
        yield
    except Ambiguous as question:
        choices = [choice for choice in question.choices if choice.previews]
        if not (path and choices):
            raise
        _sheet(choices, frames, truth).save(path)
        print(*(f"{_options(choice)}\n  {choice.detail}" for choice in choices), sep="\n")
        print(f"Wrote {path}. {LEGEND}\nTo run it on every frame, leave out --preview.", file=sys.stderr)
        sys.exit(0)


def _options(choice: Choice) -> str:
    """A choice as it is typed."""
    given = {name: value for name, value in choice.options.items() if name != "previewed"}
    words = [
        [
            f"--{name.replace('_', '-')}",
            *([] if value is True else value if isinstance(value, list) else [value]),
        ]
        for name, value in given.items()
    ]
    return " ".join(" ".join(option) for option in words)


def _sheet(choices: list[Choice], frames: Sequence[Frame], truth: GroundTruth | None) -> Image.Image:
    names = frames.video if isinstance(frames, ClipFrames) else [frame.name for frame in frames]
    place = {name: at for at, name in enumerate(names)}
    pictures = [_outlined(place[one.frame], frames, truth) for one in choices[0].previews]
    row = TITLE + max(picture.height for picture in pictures) + GAP
    sheet = Image.new("RGB", (max(len(pictures), 3) * (CELL + GAP) + GAP, len(choices) * row), "white")
    for number, choice in enumerate(choices):
        title = f"{_options(choice)}     {choice.detail}"
        ImageDraw.Draw(sheet).text((GAP, number * row + GAP), title, "black", font_size=18)
        for column, (preview, picture) in enumerate(zip(choice.previews, pictures, strict=True)):
            sheet.paste(_cell(preview, picture), (GAP + column * (CELL + GAP), number * row + TITLE))
    return sheet


def _cell(preview: Preview, picture: Image.Image) -> Image.Image:
    return over_picture(overlay_png(preview), picture).resize(picture.size)


def _outlined(at: int, frames: Sequence[Frame], truth: GroundTruth | None) -> Image.Image:
    """A frame at the size of a cell, with a line around its lesions."""
    picture = frames[at].open().copy()
    picture.thumbnail((CELL, CELL))
    if truth and truth.frames.lesions[at]:
        (width, height), (across, down) = frames[at].size, picture.size
        rows, columns = np.indices((down, across)).reshape(2, -1)
        marked = truth.labels_of(at)[rows * height // down, columns * width // across] > 0
        lesions = Image.fromarray(marked.reshape(down, across)).convert("L")
        picture.paste(OUTLINE, mask=lesions.filter(ImageFilter.FIND_EDGES).filter(ImageFilter.MaxFilter(3)))
    return picture
