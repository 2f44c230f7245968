"""What a user declares about a network: how it wants its frames, and what its output means."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from scoring.errors import InputError
from scoring.rules.frames import Size

MIN_SIDE, MAX_SIDE = 8, 4096


@dataclass(frozen=True)
class Normalisation:
    """A pixel's three values of 0 to 255, in the network's order, become (value / scale - mean) / sd.

    `label` is for a form, and `words` ends the sentence "Its pixel values were".
    """

    label: str
    words: str
    scale: float
    mean: tuple[float, float, float] = (0, 0, 0)
    sd: tuple[float, float, float] = (1, 1, 1)
    blue_first: bool = False


IMAGENET, UNIT, RAW = "imagenet", "unit", "raw"
NORMALISATIONS = {
    IMAGENET: Normalisation(
        "ImageNet's mean and SD",
        "scaled to 0–1 and standardised with ImageNet's mean and SD",
        255,
        (0.485, 0.456, 0.406),
        (0.229, 0.224, 0.225),
    ),
    UNIT: Normalisation("From 0 to 1", "scaled to 0–1", 255),
    "signed": Normalisation("From −1 to 1", "scaled to between −1 and 1", 127.5, (1, 1, 1)),
    RAW: Normalisation("From 0 to 255", "left at 0–255", 1),
    "caffe": Normalisation(
        "As for Keras's VGG16",
        "left at 0–255, less ImageNet's mean",
        1,
        (103.939, 116.779, 123.68),
        blue_first=True,
    ),
}

LOGITS, PROBABILITIES, CLASSES = "logits", "probabilities", "classes"
OUTPUTS = {LOGITS: "logits", PROBABILITIES: "probabilities", CLASSES: "class numbers"}


@dataclass(frozen=True)
class NetworkSettings:
    """Each field is a command's option, or the answer to a question. Empty means "not said"."""

    normalise: str = ""
    # Whether the network takes blue first, as OpenCV reads pictures.
    bgr: bool = False
    # As `parse_size` takes it.
    input_size: str = ""
    output: str = ""
    output_name: str = ""
    # The classes that are lesions, numbered from 0.
    classes: tuple[str, ...] = ()
    # Whether the user has seen the output on a few frames with these settings.
    previewed: bool = False

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "NetworkSettings":
        """From a command's parsed arguments or an upload's options, which hold other things too."""
        said = {field.name: given[field.name] for field in fields(cls) if given.get(field.name)}
        said["classes"] = tuple(said.get("classes", ()))
        return cls(**said)


def parse_size(text: str) -> Size:
    """A square's side, or a width and a height.

    >>> parse_size("352"), parse_size("640 × 480")
    ((352, 352), (640, 480))
    """
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[x×*,]\s*([0-9]{1,9})\s*)?", text, re.IGNORECASE)
    width, height = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    if min(width, height) < MIN_SIDE or max(width, height) > MAX_SIDE:
        raise InputError(
            f'"{text[:30]}" cannot be the input size. Give one number, such as 352, or the width and height, '
            f"such as 640x480, from {MIN_SIDE} to {MAX_SIDE}."
        )
    return width, height


def split_list(text: str) -> list[str]:
    """The items of a typed list.

    >>> split_list("1, 2,")
    ['1', '2']
    """
    return [item.strip() for item in text.split(",") if item.strip()]
