"""What an object is drawn as: boxes, polygons, bitmaps, points and lines, and the pixels that they mark."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from scoring.errors import InputError
from scoring.files.documents import shown
from scoring.files.shapes import rle
from scoring.rules.frames import Size

MAX_COORDINATE = 1e9
NOT_A_MASK = '"mask" is not a PNG image in base64. Save the file again with labelme.'

Bounds = tuple[float, float, float, float]  # Left, top, right and bottom.
Window = tuple[int, int, int, int]  # The same, in whole pixels.
Factors = tuple[float, float]  # From a part's own x and y to those of the image that it is drawn on.
Vertices = NDArray[np.float64]
Marked = NDArray[np.bool_]


@dataclass(slots=True)
class Box:
    """A box along the axes, from its top-left corner. It marks the pixels whose centres it holds."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def of(cls, bounds: Bounds) -> "Box":
        return cls(bounds[0], bounds[1], bounds[2] - bounds[0], bounds[3] - bounds[1])

    @property
    def bounds(self) -> Bounds:
        return self.x, self.y, self.x + self.width, self.y + self.height

    def draw(self, factors: Factors, window: Window) -> Marked:
        (left, top, right, bottom), (x, y) = self.bounds, _centres(factors, window)
        return ((top <= y) & (y < bottom))[:, None] & ((left <= x) & (x < right))


@dataclass(slots=True)
class Polygon:
    """A closed outline through (n, 2) vertices."""

    vertices: Vertices

    @property
    def bounds(self) -> Bounds:
        return bounds_of(self.vertices)

    @property
    def is_box(self) -> bool:
        """Whether it is a box at any angle. Coordinates that are fractions of the image shear such a box."""
        corners = self.vertices
        if len(corners) != 4:
            return False
        skew = np.abs(corners[0] + corners[2] - corners[1] - corners[3]).max()
        return bool(skew <= 1e-3 * np.ptp(corners, axis=0).max())

    def length(self, factors: Factors) -> float:
        """The number of pixels along the outline."""
        steps = np.diff(self.vertices, axis=0, append=self.vertices[:1]) * factors
        return float(np.abs(steps).max(1).sum()) + len(steps)

    def draw(self, factors: Factors, window: Window) -> Marked:
        """pycocotools takes memory in proportion to `length`, so the caller must have checked that."""
        from pycocotools import mask

        left, top, right, bottom = window
        own = (self.vertices * factors - (left, top)).ravel().tolist()
        (encoded,) = mask.frPyObjects([own], bottom - top, right - left)
        whole = 0, 0, right - left, bottom - top
        return rle.decode(encoded["counts"].decode(), whole[2:], whole)


@dataclass(slots=True)
class Unclosed:
    """A "point" or a "line", which encloses no pixel."""

    kind: str
    vertices: Vertices

    @property
    def bounds(self) -> Bounds:
        return bounds_of(self.vertices)

    def draw(self, factors: Factors, window: Window) -> Marked:
        return np.zeros((window[3] - window[1], window[2] - window[0]), bool)


@dataclass(slots=True)
class Bitmap:
    """Pixels that fill `bounds`, and are decoded only when they are drawn."""

    bounds: Window

    def pixels(self) -> Marked:
        raise NotImplementedError

    def draw(self, factors: Factors, window: Window) -> Marked:
        if factors == (1, 1) and window == self.bounds:
            return self.pixels()
        (x, y), padded = _centres(factors, window), np.pad(self.pixels(), 1)
        rows, columns = np.floor(y - self.bounds[1] + 1), np.floor(x - self.bounds[0] + 1)
        return padded.take(rows.astype(int), 0, mode="clip").take(columns.astype(int), 1, mode="clip")


@dataclass(slots=True)
class RleBitmap(Bitmap):
    """COCO's run-length encoding of an image whose (width, height) is `size`."""

    counts: rle.Counts
    size: Size

    def pixels(self) -> Marked:
        return rle.decode(self.counts, self.size, self.bounds)


@dataclass(slots=True)
class PngBitmap(Bitmap):
    """A PNG image, in which every value but 0 is marked."""

    data: bytes

    def pixels(self) -> Marked:
        try:
            return np.asarray(Image.open(io.BytesIO(self.data), formats=["PNG"]).convert("L")) > 0
        except (OSError, ValueError, SyntaxError) as error:
            raise InputError(NOT_A_MASK) from error


Part = Box | Polygon | Unclosed | Bitmap


def as_vertices(value: Any, name: str) -> Vertices:
    """Pairs of x and y, nested or in one row, as (n, 2). Some tools write the numbers as text."""
    try:
        vertices = np.array(value, float).reshape(-1, 2)
        if (np.abs(vertices) < MAX_COORDINATE).all():
            return vertices
    except (ValueError, TypeError, OverflowError):
        pass
    raise InputError(f'"{name}" is {shown(value)}. Write an x and a y for each point, as numbers of pixels.')


def outline(vertices: Vertices) -> Polygon | Unclosed:
    """The polygon through one vertex or more, if they are enough for one."""
    if len(vertices) >= 3:
        return Polygon(vertices)
    return Unclosed("point" if len(vertices) == 1 else "line", vertices)


def bounds_of(vertices: Vertices) -> Bounds:
    (left, top), (right, bottom) = vertices.min(0).tolist(), vertices.max(0).tolist()
    return left, top, right, bottom


def _centres(factors: Factors, window: Window) -> tuple[Vertices, Vertices]:
    """The x of each column's centre and the y of each row's, in a part's own coordinates."""
    left, top, right, bottom = window
    return (np.arange(left, right) + 0.5) / factors[0], (np.arange(top, bottom) + 0.5) / factors[1]
