"""The lesions that a person's strokes leave on a frame.

The editor shows the same pixels by the same arithmetic, in frontend/static/outline/mask.js.
"""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.rules.frames import Size
from scoring.rules.lesions import MIN_LESION_AREA, Truth, find_lesions
from scoring.rules.regions import find_regions

ADD, CUT, REMOVE, CLEAR = STROKE_KINDS = ("add", "cut", "remove", "clear")
# How often one stroke may cross a row of pixels: as often as 50 loops around a whole 1920×1080 frame do.
MAX_CROSSINGS = 108_000
# A loose piece of a stroke counts unless the stroke's largest piece has over this many times its pixels.
TAIL_RATIO = 5

Instances = NDArray[np.uint16]


class Stroke(TypedDict):
    """`add` and `cut` have a polygon's corners, `remove` has a point on a lesion, and `clear` has none."""

    kind: str
    points: list[list[float]]


def inside(polygon: Sequence[Sequence[float]], size: Size) -> NDArray[np.bool_]:
    """The pixels whose centres the polygon winds around, so one that overshoots or crosses itself is filled.

    >>> inside([(0.4, -3), (2.4, -3), (2.4, 1.6), (0.4, 1.6)], (4, 3)).astype(int).tolist()
    [[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 0, 0]]
    """
    width, height = size
    x0, y0 = np.array(polygon, float).T
    x1, y1 = np.roll(x0, -1), np.roll(y0, -1)
    first, stop = (_first_centre(ends, height) for ends in (np.minimum(y0, y1), np.maximum(y0, y1)))
    counts = stop - first
    if counts.sum() > MAX_CROSSINGS:
        raise InputError("That stroke is too long. Draw the outline in parts.")
    edge = np.repeat(np.arange(len(counts)), counts)
    rows = np.arange(len(edge)) + (stop - counts.cumsum())[edge]
    columns = _first_centre(x0[edge] + (rows + 0.5 - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge], width)
    marked = np.zeros((height, width), bool)
    if edge.size:
        top, left = rows.min(), columns.min()
        turns = np.zeros((rows.max() + 1 - top, columns.max() + 1 - left), np.int32)
        np.add.at(turns, (rows - top, columns - left), np.where(y1 > y0, 1, -1)[edge])
        marked[top : rows.max() + 1, left : columns.max()] = turns.cumsum(1, np.int32)[:, :-1] != 0
    return marked


def enclosed(polygon: Sequence[Sequence[float]], size: Size) -> NDArray[np.bool_]:
    """What a stroke marks: its inside, less the loose slivers between its two ends, which would pass for lesions."""
    marked = inside(polygon, size)
    pieces = find_regions(marked, "The stroke")
    if len(pieces.areas) < 2:
        return marked
    return pieces.labels.renumbered(pieces.areas * TAIL_RATIO >= pieces.areas.max()).to_array() > 0


def _first_centre(positions: NDArray[np.floating], length: int) -> NDArray[np.intp]:
    """The first row or column whose centre is at or past each position."""
    return np.ceil(positions - 0.5).clip(0, length).astype(np.intp)


def to_instances(labels: NDArray[np.integer]) -> Instances:
    """Lesions as instance numbers that differ only where they must, so that a stroke can join separate ones.

    >>> to_instances(np.array([[1, 2, 0, 3]])).tolist()
    [[1, 2, 0, 1]]
    """
    earlier: dict[int, set[int]] = {}
    for one, other in (
        (labels[:, :-1], labels[:, 1:]),
        (labels[:-1], labels[1:]),
        (labels[:-1, :-1], labels[1:, 1:]),
        (labels[:-1, 1:], labels[1:, :-1]),
    ):
        touch = (one != other) & (one > 0) & (other > 0)
        for pair in zip(one[touch].tolist(), other[touch].tolist(), strict=True):
            earlier.setdefault(max(pair), set()).add(min(pair))
    numbers = np.ones(int(labels.max()) + 1, np.uint16)
    numbers[0] = 0
    for lesion in sorted(earlier):
        taken = {int(numbers[neighbour]) for neighbour in earlier[lesion]}
        numbers[lesion] = min(set(range(1, len(taken) + 2)) - taken)
    return numbers[labels]


def instance_runs(labels: NDArray[np.integer]) -> list[list[int]]:
    """Lesions as the editor holds them: each run's row, first column, stop and instance number.

    >>> instance_runs(np.array([[0, 0, 0], [0, 7, 7]]))
    [[1, 1, 3, 1]]
    """
    instances = to_instances(labels)
    runs = find_regions(instances).labels
    rows, columns = np.divmod(runs.starts, labels.shape[1] + 1)
    return np.column_stack(
        [rows, columns, columns + runs.stops - runs.starts, instances[rows, columns]]
    ).tolist()


def apply_strokes(start: NDArray[np.integer], strokes: Sequence[Stroke]) -> Truth:
    """The lesions after these strokes, from a (height, width) array of lesion numbers.

    A stroke's specks go at once, as they do on screen, so no later stroke can bring them back.
    """
    instances = to_instances(start)
    for stroke in strokes:
        _apply(instances, stroke)
        regions = find_regions(instances, "The outline")
        if (is_speck := regions.areas < MIN_LESION_AREA).any():
            instances[regions.labels.renumbered(is_speck.astype(np.uint16)).to_array() > 0] = 0
    return find_lesions(instances)


def _apply(instances: Instances, stroke: Stroke) -> None:
    height, width = instances.shape
    if stroke["kind"] == ADD:
        area = enclosed(stroke["points"], (width, height))
        overlaps = np.bincount(instances[area], minlength=2)
        instances[area & (instances == 0)] = overlaps[1:].argmax() + 1
    elif stroke["kind"] == CUT:
        instances[enclosed(stroke["points"], (width, height))] = 0
    elif stroke["kind"] == REMOVE:
        ((x, y),) = stroke["points"]
        if 0 <= x < width and 0 <= y < height:
            labels = find_regions(instances).labels.to_array()
            instances[labels == labels[int(y), int(x)]] = 0
    else:
        instances[:] = 0
