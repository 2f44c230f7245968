"""The pixels that an object marks, within limits on the work that one frame's objects may take."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.errors import InputError
from scoring.files.images.decoding import MAX_PIXELS
from scoring.files.shapes.parts import Bitmap, Bounds, Factors, Marked, Polygon, Window
from scoring.files.shapes.shape import Shape
from scoring.rules.frames import Size
from scoring.rules.regions import MAX_REGIONS

# On one frame. They leave room for the 300 guesses that a detector may give.
MAX_OUTLINE_LENGTH = 2_000_000
MAX_DRAWN_PIXELS = 400_000_000


@dataclass(frozen=True)
class Patch:
    """The marked pixels in a part of an image, which starts at the column `left` and the row `top`."""

    left: int
    top: int
    marked: Marked

    @property
    def corner(self) -> tuple[int, int]:
        return self.left, self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        """Where it lies in the image's array."""
        height, width = self.marked.shape
        return np.s_[self.top : self.top + height, self.left : self.left + width]


def draw(drawn: Sequence[tuple[Shape, Size]]) -> Iterable[Patch]:
    """Draw one frame's objects in turn, each on an image of the given size. What lies off it is cut away."""
    _check_work(drawn)
    return (_draw(shape, size) for shape, size in drawn)


def _check_work(drawn: Sequence[tuple[Shape, Size]]) -> None:
    parts, length, pixels = 0, 0.0, 0
    for shape, size in drawn:
        excess, factors = "", shape.factors(size)
        if (parts := parts + len(shape.parts)) > MAX_REGIONS:
            excess = f"are more than {MAX_REGIONS:,}"
        else:
            area = _area(_window(shape.bounds, factors, size))
            pixels += area * len(shape.parts)
            # A bitmap is decoded whole, however small it is drawn.
            pixels += sum(
                max(_area(part.bounds) - area, 0) for part in shape.parts if isinstance(part, Bitmap)
            )
            length += sum(part.length(factors) for part in shape.parts if isinstance(part, Polygon))
            if length > MAX_OUTLINE_LENGTH:
                excess = f"are more than {MAX_OUTLINE_LENGTH:,} px long"
            elif pixels > MAX_DRAWN_PIXELS or area > MAX_PIXELS:
                excess = f"cover more than {MAX_DRAWN_PIXELS:,} px, or one of them {MAX_PIXELS:,}"
        if excess:
            raise InputError(
                f"{shape.place}: the outlines on its frame {excess}. "
                "Check their coordinates, and leave out the weakest."
            )


def _draw(shape: Shape, size: Size) -> Patch:
    factors = shape.factors(size)
    left, top, right, bottom = _window(shape.bounds, factors, size)
    marked = np.zeros((bottom - top, right - left), bool)
    for part in shape.parts:
        if _area(own := _window(part.bounds, factors, size)):
            try:
                pixels = part.draw(factors, own)
            except InputError as error:
                raise InputError(f"{shape.place}: {error}") from error
            marked[Patch(own[0] - left, own[1] - top, pixels).slices] |= pixels
    return Patch(left, top, marked)


def _window(bounds: Bounds, factors: Factors, size: Size) -> Window:
    """The whole pixels that the bounds touch on the image."""
    left, top, right, bottom = (
        min(max(edge * factors[at % 2], 0), size[at % 2]) for at, edge in enumerate(bounds)
    )
    return int(left), int(top), max(math.ceil(right), int(left)), max(math.ceil(bottom), int(top))


def _area(window: Window) -> int:
    return (window[2] - window[0]) * (window[3] - window[1])
