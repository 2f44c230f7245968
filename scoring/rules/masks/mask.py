"""A mask in memory, and the signs that it was drawn the wrong way."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.rules.frames import Size

NOISE = 32  # JPEG's ripples stay below this brightness.
FEW_LEVELS = 8
MAX_LABEL = 32  # Classes and instances are numbered up to about this.
SLACK = 1e-3  # Resizing leaves probabilities a hair outside 0..1.
PATCH = 11  # The side of a square that is too wide to be an edge or one JPEG block.

Marked = NDArray[np.bool_]
Plane = NDArray[np.unsignedinteger]
Colour = tuple[int, int, int]
Value = int | Colour  # A grey is always a number, so that grey and colour files agree.


@dataclass(frozen=True)
class Mask:
    """One mask or soft map, and how messages call it.

    `values` is a (height, width) array: of its numbers or, if it has the channels `rgb`, of the brightest.
    `indices` has each value's place in the file's palette. In a `numbered` mask, each value but 0 is one lesion.
    """

    name: str
    values: NDArray
    blur: float = 0  # How wide JPEG may have smeared a hard edge, in pixels; 0 if lossless.
    rgb: tuple[Plane, Plane, Plane] | None = None
    indices: Mapping[Value, int] = field(default_factory=dict)
    numbered: bool = False

    @property
    def explicit(self) -> bool:
        """Whether the mask itself says what its values mean, so that the rest of its set does not matter."""
        return self.numbered or self.values.dtype == bool

    @property
    def size(self) -> Size:
        return self.values.shape[1], self.values.shape[0]

    @property
    def depth(self) -> str:
        if self.values.dtype.kind == "f":
            return "float"
        return "byte" if self.values.dtype.itemsize == 1 else "deep"

    @cached_property
    def codes(self) -> NDArray:
        """One number for each pixel: its value, or its colour as 0xRRGGBB."""
        if self.rgb is None:
            return self.values
        red, green, blue = self.rgb
        return red.astype(np.uint32) << 16 | green.astype(np.uint16) << 8 | blue

    def value_of(self, code: int) -> Value:
        return code if self.rgb is None else as_value((code >> 16, code >> 8 & 255, code & 255))

    def code_of(self, value: Value) -> int:
        red, green, blue = as_colour(value)
        return red if self.rgb is None else red << 16 | green << 8 | blue


class Extent(NamedTuple):
    """How much of a mask one value covers: in pixels, and as a share of the frame's edge.

    It is `painted` if it is large enough for a lesion, and is not just the rim between two other values.
    """

    area: int
    edge: float
    painted: bool


def as_value(colour: Colour) -> Value:
    return colour[0] if min(colour) == max(colour) else colour


def as_colour(value: Value) -> Colour:
    return (value, value, value) if isinstance(value, int) else value


def brightness(value: Value) -> int:
    return max(as_colour(value))


def contrast(one: Value, other: Value) -> int:
    """The largest difference in any channel."""
    return max(abs(a - b) for a, b in zip(as_colour(one), as_colour(other), strict=True))


def as_plane(values: NDArray) -> Plane:
    """Finite numbers as whole ones of up to 16 bits. Floats from 0 to 1 become 0 to 255."""
    if values.dtype.kind == "f":
        values = np.rint(values * 255 if values.max() <= 1 + SLACK else values)
    return values.clip(0, 65535).astype(np.uint16)


def border(plane: NDArray) -> NDArray:
    """The pixels along the frame's edge."""
    return np.concatenate([plane[0], plane[-1], plane[:, 0], plane[:, -1]])


def looks_inverted(marked: Marked) -> bool:
    """Whether nearly all of the frame, or most of its edge, is marked."""
    return border_share(marked) > 0.75 or int(np.count_nonzero(marked)) / marked.size > 0.85


def border_share(marked: Marked) -> float:
    """The share of the frame's edge that is true."""
    edge = border(marked)
    return int(np.count_nonzero(edge)) / edge.size


def has_faint_patch(values: Plane, marked: Marked) -> bool:
    """Whether an area stands out from the background, but too little to be surely marked."""
    if values.dtype != np.uint8 or marked.all():
        return False
    unmarked = values[::4, ::4][~marked[::4, ::4]]
    mostly_black = 2 * np.count_nonzero(unmarked) <= unmarked.size
    ground = 0 if mostly_black else int(np.bincount(unmarked).argmax())
    empty = not marked.any()

    def faint(part: Plane) -> Marked:
        if empty:
            return part != ground  # Such as a 0/1 mask that was saved as JPEG.
        return (part >= min(ground + NOISE, 127)) & (part < 128 + NOISE // 2)

    # A patch covers two by two points of this grid, which clears most masks at a glance.
    if not holds_square(faint(values[:: PATCH // 2, :: PATCH // 2]), 2):
        return False
    return holds_square(whole := faint(values), PATCH) and bool((whole & ~marked).any())


def holds_square(marked: Marked, side: int) -> bool:
    """Whether a square of this side fits in the marked pixels."""
    # Erode down the columns and then along the rows, by steps that double.
    for _ in range(2):
        length = 1
        while length < side:
            step = min(length, side - length)
            marked, length = marked[step:] & marked[:-step], length + step
        marked = marked[marked.any(1)].T
    return bool(marked.size)
