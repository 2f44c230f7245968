"""Lesions that were drawn as outlines and never filled, so that a point inside one would be a miss."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.rules.lesions import MIN_LESION_AREA
from scoring.rules.masks.markings import joined
from scoring.rules.masks.mask import Marked, border, holds_square
from scoring.rules.regions import Regions, RunLengthLabels, enclosed, find_regions

STROKE, STROKE_SHARE = 5.5, 0.006  # The widest pen: in pixels or, if more, as a share of the longer side.
LINE = 4  # No square of this side fits in an outline that has a gap, and one does in a crescent.
MOST_EXAMINED = 20  # Regions in one mask, largest first.


class Hollowness(NamedTuple):
    """How many of a mask's regions are surely outlines, and how many are if most of the set's lesions look so."""

    sure: int = 0
    likely: int = 0


def hollowness(regions: Regions) -> Hollowness:
    """A sure outline is a thin stroke around more than its own area."""
    runs = regions.labels
    rows = runs.starts // (runs.shape[1] + 1)
    (split,) = np.nonzero((rows[1:] == rows[:-1]) & (runs.numbers[1:] == runs.numbers[:-1]))
    if not split.size:
        return Hollowness()
    # A hole is no larger than the gaps in its region's rows, which clears nearly every lesion.
    gaps = np.bincount(
        runs.numbers[split] - 1, runs.starts[split + 1] - runs.stops[split], len(regions.areas)
    )
    wanted = (2 * gaps >= regions.areas) & (gaps + regions.areas >= MIN_LESION_AREA)
    sure = likely = 0
    for _, region in _largest(regions, wanted):
        area, hole = int(region.sum()), int(enclosed(np.pad(region, 1)).sum())
        thin = math.sqrt((area + hole) / math.pi) - math.sqrt(hole / math.pi) <= _widest_stroke(runs)
        sure += thin and hole >= area
        likely += hole >= area or (thin and 2 * hole >= area) or _is_line(region, LINE)
    return Hollowness(sure, likely)


def filled(numbers: NDArray, name: str) -> NDArray:
    """Marked pixels or instance numbers, with each outline filled. One may run off the frame's edge."""
    result = numbers.copy()
    for number in np.unique(numbers[joined(numbers)]):
        own = numbers == number
        own |= enclosed(np.pad(own, 1))[1:-1, 1:-1]
        regions = find_regions(own, name)
        for (top, left), region in _largest(regions, regions.areas >= MIN_LESION_AREA):
            if _is_line(region, math.ceil(_widest_stroke(regions.labels))):
                line = np.zeros_like(own)
                line[top : top + region.shape[0], left : left + region.shape[1]] = region
                if not (border(line).any() and (inside := enclosed(line)).any()):
                    raise InputError(
                        f"{name} has an outline near ({left}, {top}) that does not close, so it cannot be filled. "
                        "Close it or erase it."
                    )
                own |= inside
        result[own & ~joined(result)] = number
    return result


def _largest(regions: Regions, wanted: Marked) -> Iterator[tuple[tuple[int, int], Marked]]:
    """The top-left corner and the pixels of each wanted region's bounding box."""
    runs, (numbers,) = regions.labels, wanted.nonzero()
    for number in numbers[np.argsort(-regions.areas[numbers])][:MOST_EXAMINED] + 1:
        own = runs.numbers == number
        rows, columns = np.divmod(runs.starts[own], runs.shape[1] + 1)
        lengths = runs.stops[own] - runs.starts[own]
        top, left = int(rows[0]), int(columns.min())
        shape = int(rows[-1]) + 1 - top, int((columns + lengths).max()) - left
        starts = (rows - top) * (shape[1] + 1) + columns - left
        yield (top, left), RunLengthLabels(shape, starts, starts + lengths, runs.numbers[own]).to_array() > 0


def _widest_stroke(runs: RunLengthLabels) -> float:
    return max(STROKE, STROKE_SHARE * max(runs.shape))


def _is_line(region: Marked, side: int) -> bool:
    return bool(region.mean() < 0.4) and not holds_square(region, side)
