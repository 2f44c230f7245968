"""Which of a mask's regions are lesions, and which are specks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scoring.rules.regions import Regions, RunLengthLabels, find_regions

MIN_LESION_AREA = 50


@dataclass(frozen=True)
class Region:
    """A connected group of marked pixels: its area and its centroid, in frame coordinates."""

    area: int
    x: float
    y: float


@dataclass(frozen=True)
class Truth:
    """A frame's lesions and specks. `runs` is `labels` in a small part of the memory."""

    runs: RunLengthLabels
    lesions: tuple[Region, ...]
    specks: tuple[Region, ...]

    @cached_property
    def labels(self) -> NDArray[np.uint16]:
        """A (height, width) array: 0 for background, n inside `lesions[n - 1]`."""
        return self.runs.to_array()


def find_lesions(marked: NDArray[np.bool_ | np.integer], name: str = "A mask") -> Truth:
    """Split a (height, width) array of marked pixels into lesions and specks.

    In an array of instance numbers, regions of different numbers stay apart where they touch.

    >>> marked = np.zeros((20, 20), bool)
    >>> marked[:10, :10] = marked[15, 15] = True
    >>> truth = find_lesions(marked)
    >>> truth.lesions, len(truth.specks)
    ((Region(area=100, x=5.0, y=5.0),), 1)
    """
    return without_specks(find_regions(marked, name))


def without_specks(found: Regions) -> Truth:
    regions = list(map(Region, found.areas.tolist(), *found.centroids.T.tolist()))
    kept = found.areas >= MIN_LESION_AREA
    return Truth(
        runs=found.labels.renumbered(kept.cumsum() * kept),
        lesions=tuple(region for region, is_lesion in zip(regions, kept, strict=True) if is_lesion),
        specks=tuple(region for region, is_lesion in zip(regions, kept, strict=True) if not is_lesion),
    )
