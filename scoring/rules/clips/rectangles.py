"""The (n, 4) arrays that hold a clip's truth: left, top, right and bottom, without the last two."""

import numpy as np
from numpy.typing import NDArray

from scoring.rules.regions import Indices, RunLengthLabels

Rectangles = NDArray[np.int16]


def pixels(rectangles: NDArray[np.integer]) -> Indices:
    return (rectangles[:, 2:] - rectangles[:, :2]).prod(1, np.intp)


def bounds(rectangles: Rectangles) -> Indices:
    return np.array([*rectangles[:, :2].min(0), *rectangles[:, 2:].max(0)], np.intp)


def centroid(rectangles: Rectangles) -> list[float]:
    return np.average((rectangles[:, :2] + rectangles[:, 2:]) / 2, 0, pixels(rectangles)).tolist()


def fill(image: NDArray, rectangles: NDArray[np.integer], value: int = 1) -> NDArray:
    for left, top, right, bottom in rectangles.tolist():
        image[top:bottom, left:right] = value
    return image


def of_rows(row: NDArray, left: NDArray, right: NDArray) -> Rectangles:
    """Each one pixel high."""
    return np.column_stack([left, row, right, row + 1]).astype(np.int16)


def rectangles_of(runs: RunLengthLabels, left: int = 0, top: int = 0) -> Rectangles:
    """The runs of an image whose corner lies at (left, top)."""
    rows, columns = np.divmod(runs.starts, runs.shape[1] + 1)
    return of_rows(rows + top, columns + left, columns + left + runs.stops - runs.starts)


def as_runs(rectangles: Rectangles, down: Indices, width: int) -> tuple[Indices, Indices, Indices]:
    """A run for each of their rows, once each is moved `down`: its rectangle's index, its start and its stop.

    >>> [part.tolist() for part in as_runs(np.array([[1, 0, 3, 2]]), np.array([5]), width=9)]
    [[0, 0], [51, 61], [53, 63]]
    """
    left, top, right, bottom = rectangles.T.astype(np.intp)
    owner, row = ranges(top + down, bottom + down)
    return owner, row * (width + 1) + left[owner], row * (width + 1) + right[owner]


def ranges(starts: Indices, stops: Indices) -> tuple[Indices, Indices]:
    """Every number of these ranges, after the index of its range."""
    counts = stops - starts
    owner = np.arange(len(counts)).repeat(counts)
    return owner, np.arange(len(owner)) + (stops - counts.cumsum()).repeat(counts)
