"""The 8-connected regions of a mask, found from its runs: the unbroken stretches of marked pixels in a row.

A mask of 300,000 pixels has a few hundred runs. Working on those is several times as fast as
`scipy.ndimage.label` and sums over its image, and spares commands the import of SciPy.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError

MAX_REGIONS = 10_000  # In one mask. Regions are numbered in 16 bits.

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class RunLengthLabels:
    """A (height, width) label image, kept as runs. Pixels outside every run are 0.

    A position is row × (width + 1) + column: the spare column keeps each row's runs from joining the next's.
    """

    shape: tuple[int, ...]
    starts: Indices
    stops: Indices
    numbers: NDArray[np.uint16]

    def __getitem__(self, pixels: tuple[Indices, Indices]) -> NDArray[np.uint16]:
        """The labels at (rows, columns), as an array would give them."""
        positions = pixels[0] * (self.shape[1] + 1) + pixels[1]
        if not self.starts.size:
            return np.zeros(len(positions), np.uint16)
        run = self.stops[:-1].searchsorted(positions, "right")
        return self.numbers[run] * ((self.starts[run] <= positions) & (positions < self.stops[run]))

    def renumbered(self, new: NDArray[np.integer]) -> "RunLengthLabels":
        """The image in which label n has become `new[n - 1]`."""
        numbers = new[self.numbers - 1].astype(np.uint16)
        kept = numbers > 0
        return RunLengthLabels(self.shape, self.starts[kept], self.stops[kept], numbers[kept])

    def to_array(self) -> NDArray[np.uint16]:
        height, width = self.shape
        edges = np.column_stack([self.starts, self.stops]) - (self.starts // (width + 1))[:, None]
        values = np.zeros(edges.size + 1, np.uint16)
        values[1::2] = self.numbers
        return values.repeat(np.diff(edges.ravel(), prepend=0, append=height * width)).reshape(self.shape)


@dataclass(frozen=True)
class Regions:
    """n regions, numbered from 1 in reading order: their areas, and (n, 2) centroids as x, y."""

    labels: RunLengthLabels
    areas: Indices
    centroids: NDArray[np.float64]

    def bounds(self) -> Indices:
        """Each region's bounding box, as (n, 4) x, y, width and height.

        >>> find_regions(np.array([[1, 0, 0, 1], [0, 1, 0, 1]], bool)).bounds().tolist()
        [[0, 0, 2, 2], [3, 0, 1, 2]]
        """
        rows, columns = np.divmod(self.labels.starts, self.labels.shape[1] + 1)
        ends = columns + self.labels.stops - self.labels.starts
        left, top, right, bottom = self._highest(np.column_stack([-columns, -rows, ends, rows + 1])).T
        return np.column_stack([-left, -top, right + left, bottom + top])

    def peaks(self, marked_values: NDArray) -> NDArray:
        """Each region's highest value, from those of all the marked pixels in reading order."""
        lengths = self.labels.stops - self.labels.starts
        return self._highest(np.maximum.reduceat(marked_values, lengths.cumsum() - lengths))

    def _highest(self, of_runs: NDArray) -> NDArray:
        order = self.labels.numbers.argsort(kind="stable")
        firsts = self.labels.numbers[order].searchsorted(np.arange(1, len(self.areas) + 1))
        return np.maximum.reduceat(of_runs[order], firsts)


def find_regions(marked: NDArray[np.bool_ | np.integer], name: str = "A mask") -> Regions:
    """The regions of a (height, width) array. Those of different numbers stay apart, and 0 is unmarked.

    `name` is how an error calls the array.

    >>> regions = find_regions(np.array([[1, 0, 0, 1], [0, 1, 0, 1]], bool))
    >>> regions.labels.to_array().tolist(), regions.centroids.tolist()
    ([[1, 0, 0, 2], [0, 1, 0, 2]], [[1.0, 1.0], [3.5, 1.0]])
    """
    stride = marked.shape[1] + 1
    if marked.dtype == bool:
        starts, stops = _runs(marked)
        first = first_runs(starts, stops, stride)
    else:
        starts, stops, first = _numbered_runs(marked)
    opens_region = first == np.arange(len(first))
    if (count := np.count_nonzero(opens_region)) > MAX_REGIONS:
        raise InputError(
            f"{name} has {count:,} separate regions, and the limit is {MAX_REGIONS:,}. Remove its noise."
        )
    numbers = opens_region.cumsum(dtype=np.uint16)[first]
    rows, columns = np.divmod(starts, stride)
    lengths = stops - starts
    # These sums are of whole numbers, so they are exact in any order.
    areas = np.bincount(numbers, lengths)[1:]
    centroids = np.empty((count, 2))
    centroids[:, 0] = np.bincount(numbers, lengths * (2 * columns + lengths - 1))[1:] / 2
    centroids[:, 1] = np.bincount(numbers, lengths * rows)[1:]
    labels = RunLengthLabels(marked.shape, starts, stops, numbers)
    return Regions(labels, areas.astype(np.intp), centroids / areas[:, None] + 0.5)


def enclosed(marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The unmarked pixels that are cut off from the outside, which is the area with most of the array's edge."""
    (height, width), stride = marked.shape, marked.shape[1] + 1
    starts, stops = _runs(~marked)
    # A diagonal line is closed, so runs that meet only at a corner must not join.
    first = first_runs(starts, stops - 1, stride)
    rows, columns = np.divmod(starts, stride)
    ends = (columns == 0).astype(np.intp) + (stops % stride == width)
    on_edge = np.bincount(first, np.where((rows == 0) | (rows == height - 1), stops - starts, ends), 1)
    inside = (first != on_edge.argmax()).astype(np.uint16)
    return RunLengthLabels(marked.shape, starts, stops, inside).to_array() > 0


def _numbered_runs(numbers: NDArray) -> tuple[Indices, Indices, Indices]:
    """The starts and stops of the runs of one number, and for each the index of its region's first run."""
    height, stride = numbers.shape[0], numbers.shape[1] + 1
    line = np.zeros(height * stride + 1, numbers.dtype)
    line[1:].reshape(-1, stride)[:, :-1] = numbers
    (changes,) = (line[1:] != line[:-1]).nonzero()
    starts, stops = changes[line[changes + 1] != 0], changes[line[changes] != 0]
    # Each number's runs move to an image of their own, a blank row below the last number's.
    rank = np.unique(line[starts + 1], return_inverse=True)[1]
    order = rank.argsort(kind="stable")
    shift = rank[order] * (height + 1) * stride
    first = np.empty_like(order)
    first[order] = order[first_runs(starts[order] + shift, stops[order] + shift, stride)]
    return starts, stops, first


def _runs(marked: NDArray) -> tuple[Indices, Indices]:
    """The position of each run's first pixel, and that just after its last."""
    (rows,) = np.nonzero(marked.any(1))
    top, bottom = (rows[0], rows[-1] + 1) if rows.size else (0, 0)
    stride = marked.shape[1] + 1
    line = np.zeros((bottom - top) * stride + 1, bool)
    line[1:].reshape(-1, stride)[:, :-1] = marked[top:bottom]
    (changes,) = (line[1:] != line[:-1]).nonzero()
    return changes[::2] + top * stride, changes[1::2] + top * stride


def first_runs(starts: Indices, stops: Indices, stride: int) -> Indices:
    """For each run, the index of its region's first run: union-find, over all the runs at once.

    Runs in two rows cannot touch crosswise. So it is enough to join each run to the first that it touches in
    the row above, and to the first in the row below.
    """
    above = stops.searchsorted(starts - stride)
    first = np.where(starts[above] <= stops - stride, above, np.arange(len(starts)))
    below = stops.searchsorted(starts + stride)
    below = below[below < len(starts)]
    (upper,) = (starts[below] <= stops[: len(below)] + stride).nonzero()
    lower = below[upper]
    while True:
        while np.count_nonzero((further := first[first]) != first):
            first = further
        upper, lower = first[upper], first[lower]
        (apart,) = (upper != lower).nonzero()
        if not apart.size:
            return first
        upper, lower = upper[apart], lower[apart]
        np.minimum.at(first, np.maximum(upper, lower), np.minimum(upper, lower))
