"""What a network takes, and how frames become that."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from scoring.ambiguity import Ambiguous, Choice
from scoring.errors import InputError
from scoring.networks.session import Tensor
from scoring.networks.settings import MAX_SIDE, NORMALISATIONS, parse_size
from scoring.networks.wording import SEND_INSTEAD, listed, printable, shape_words
from scoring.rules.frames import Size

TYPES = {"float": np.float32, "float16": np.float16, "double": np.float64, "uint8": np.uint8}
GREY, COLOUR = 1, 3
MAX_BATCH = 64
MAX_VALUES = 100_000_000  # In one input or output, which the process without a cap must hold.
USUAL_SIDES = (224, 256, 320, 352, 384, 512)


@dataclass(frozen=True)
class InputLayout:
    """A network's input. `batch` is the frames that it takes at once, and `size` their (width, height)."""

    type: str
    batch: int
    channels: int
    size: Size
    channels_last: bool
    shape: tuple[int, ...]

    @property
    def takes_bytes(self) -> bool:
        """Whether the input can hold only the pixels as they are."""
        return self.type == "uint8"

    def stretch(self, picture: Image.Image) -> NDArray[np.uint8]:
        """An RGB picture as (height, width, channels) at the input's size."""
        picture = picture.convert("L") if self.channels == GREY else picture
        return np.atleast_3d(np.asarray(picture.resize(self.size, Image.Resampling.BILINEAR)))

    def tensor(self, frames: Sequence[NDArray[np.uint8]], normalise: str, bgr: bool) -> NDArray:
        """The input for up to `batch` stretched frames. The last one fills a batch that is short."""
        how = NORMALISATIONS[normalise]
        mean, sd = (np.array(values, np.float32).reshape(COLOUR, 1, 1) for values in (how.mean, how.sd))
        if self.channels == GREY:
            mean, sd = mean.mean(), sd.mean()
        pixels = np.stack([*frames, *[frames[-1]] * (self.batch - len(frames))]).transpose(0, 3, 1, 2)
        pixels = pixels[:, ::-1] if bgr or how.blue_first else pixels
        values = (pixels.astype(np.float32, "C") / np.float32(how.scale) - mean) / sd
        values = values.transpose(0, 2, 3, 1) if self.channels_last else values
        return np.ascontiguousarray(values, TYPES[self.type]).reshape(self.shape)


def input_layout(inputs: Sequence[Tensor], declared: str, name: str) -> InputLayout:
    """The layout of a network's one input. `declared` is the user's input size, or ""."""
    if len(inputs) != 1:
        each = listed(inputs)
        raise InputError(f"{name} takes {len(inputs)} inputs{each and ': '}{each}. {SEND_INSTEAD}")
    (given,) = inputs
    if given.type not in TYPES:
        raise InputError(
            f"{name} takes values of the type {printable(given.type)}. Export it with a float32 input."
        )
    axes = _axes(given.shape)
    lengths = dict(zip(axes, given.shape, strict=False))
    batch, channels = lengths.get("N") or 1, (lengths.get("C") or COLOUR) if "C" in axes else GREY
    if not axes or channels not in (GREY, COLOUR):
        raise InputError(
            f"{name} takes an input of {shape_words(given.shape)}, which is no colour or grey picture. "
            f"{SEND_INSTEAD}"
        )
    width, height = _size(lengths.get("W"), lengths.get("H"), declared, name)
    shape = tuple({"N": batch, "C": channels, "H": height, "W": width}[axis] for axis in axes)
    if batch > MAX_BATCH or max(width, height) > MAX_SIDE or math.prod(shape) > MAX_VALUES:
        raise InputError(
            f"{name} takes an input of {shape_words(shape)}, which is too large. Export it with a batch of 1, "
            f"and sides of at most {MAX_SIDE} pixels."
        )
    return InputLayout(given.type, batch, channels, (width, height), axes.endswith("C"), shape)


def _axes(shape: Sequence[int | None]) -> str:
    """The order of batch, channels, height and width, or "" if the shape is no picture's."""
    match shape:
        case [] | [_, 1 | 3, _, _]:  # A file need not state a shape.
            return "NCHW"
        case [_, _, _, 1 | 3] | [_, int(), int(), None]:
            return "NHWC"
        case [_, _, _, _]:
            return "NCHW"
        case [_, _, 1 | 3]:
            return "HWC"
        case [3, _, _]:
            return "CHW"
        case [_, _, _]:
            return "NHW"
    return ""


def _size(width: int | None, height: int | None, declared: str, name: str) -> Size:
    size = parse_size(declared) if declared else None
    if size and (width or size[0], height or size[1]) == size:
        return size
    if width and height and not size:
        return width, height
    if width and height:
        fault = f"{name} takes frames of {width}×{height} only, but the input size was given as {declared}."
        own = Choice(f"Use {width}×{height}", "", {"input_size": f"{width}x{height}"})
        raise Ambiguous(f"{fault} Leave out --input-size.", fault, [own])
    sizes = dict.fromkeys((width or side, height or side) for side in USUAL_SIDES)
    fixed = f"a width of {width}" if width else f"a height of {height}" if height else ""
    fault = f"{name} leaves the size of its input open{fixed and ', but for '}{fixed}."
    raise Ambiguous(
        f"{fault} Give the size that it was trained at, as --input-size 352 or --input-size 640x480.",
        f"{fault} At which size was it trained? For another, discard the upload and give the size in the form.",
        [Choice(f"{across}×{down}", "", {"input_size": f"{across}x{down}"}) for across, down in sizes],
    )
