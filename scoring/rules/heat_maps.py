"""A soft map at its threshold, made small enough to send to a phone."""

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.rules.frames import Size

MOST_CELLS = 128  # Along each side.
CLIP_CELLS = 48  # Along each side, on a video frame. No text can be read at that size.
LEVELS = 16  # Equal steps from the threshold to full scale.
SAMPLES = 4  # Along each side of a cell that is moved, so that enlarging it leaves no gaps.

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class HeatMap:
    """A grid to stretch over the frame: 0 where nothing is marked, and else 1 to LEVELS. `packed` is deflated."""

    rows: int
    columns: int
    packed: bytes

    @classmethod
    def of(cls, levels: NDArray[np.uint8]) -> "HeatMap":
        return cls(levels.shape[0], levels.shape[1], zlib.compress(levels.tobytes(), 3))

    def levels(self) -> NDArray[np.uint8]:
        return np.frombuffer(bytearray(zlib.decompress(self.packed)), np.uint8).reshape(
            self.rows, self.columns
        )

    def for_clip(self) -> NDArray[np.uint8]:
        """Its levels in CLIP_CELLS a side. Each takes the highest of those that it covers."""
        levels = self.levels()
        for axis, cells in enumerate((self.rows, self.columns)):
            if cells != CLIP_CELLS:
                firsts = (2 * np.arange(CLIP_CELLS) * cells + min(cells, CLIP_CELLS)) // (2 * CLIP_CELLS)
                levels = np.maximum.reduceat(levels, firsts, axis)
        return levels

    def without(self, area: Sequence[float]) -> "HeatMap":
        """Empty in each cell that touches a left, top, right and bottom in shares. It is itself if those were."""
        hidden = cells_under(levels := self.levels(), area)
        if not hidden.any():
            return self
        hidden[:] = 0
        return HeatMap.of(levels)

    def moved(self, move: Callable[[Floats], Floats]) -> "HeatMap":
        """With each place where `move` puts it. That takes and gives (n, 2) x, y in shares of the frame."""
        fine = self.levels().repeat(SAMPLES, 0).repeat(SAMPLES, 1)
        rows, columns = np.nonzero(fine)
        side = max(self.rows, self.columns)
        cells = move((np.column_stack([columns, rows]) + 0.5) / fine.shape[::-1]) * side
        inside = ((cells >= 0) & (cells < side)).all(1)
        x, y = cells[inside].T.astype(np.intp)
        levels = np.zeros((side, side), np.uint8)
        np.maximum.at(levels, (y, x), fine[rows, columns][inside])
        return HeatMap.of(levels)


def cells_under(levels: NDArray[np.uint8], area: Sequence[float]) -> NDArray[np.uint8]:
    """A view of the cells of (..., rows, columns) that touch a left, top, right and bottom in shares."""
    (rows, columns), (left, top, right, bottom) = levels.shape[-2:], area
    return levels[
        ..., int(top * rows) : math.ceil(bottom * rows), int(left * columns) : math.ceil(right * columns)
    ]


def heat_map(window: NDArray, corner: NDArray[np.intp], size: Size, cut: float, full: float) -> HeatMap:
    """From the part of a map that holds every value of `cut` or more, and that starts at the x, y `corner`.

    A cell takes its highest pixel, so that no region is lost, however small.

    >>> heat_map(np.array([[100, 255]], np.uint8), np.array([1, 0]), (4, 1), 100, 255).levels().tolist()
    [[0, 1, 16, 0]]
    """
    highest, shape, used = window, [], []
    for side, first in zip(size[::-1], corner[::-1].tolist(), strict=True):
        cells = math.ceil(side / math.ceil(side / MOST_CELLS))
        cell_of = (2 * np.arange(first, first + len(highest)) + 1) * cells // (2 * side)
        edges = cell_of.searchsorted(np.arange(cell_of[0], cell_of[-1] + 2))
        # Several times as fast as `maximum.reduceat`, which goes across rows pixel by pixel.
        lines = np.minimum(edges[:-1, None] + np.arange(math.ceil(side / cells)), edges[1:, None] - 1)
        highest = highest[lines].max(1).T
        shape.append(cells)
        used.append(slice(cell_of[0], cell_of[-1] + 1))
    above = (highest.astype(float) - cut) / (full - cut) if cut < full else np.ones(highest.shape)
    levels = np.zeros(shape, np.uint8)
    levels[tuple(used)] = (1 + above * LEVELS).clip(1, LEVELS).astype(np.uint8) * (highest >= cut)
    return HeatMap.of(levels)
