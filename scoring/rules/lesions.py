"""Which of a mask's regions are lesions, and which are specks."""

from collections.abc import Sequence
from dataclasses import dataclass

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

    @property
    def labels(self) -> NDArray[np.uint16]:
        """A (height, width) array: 0 for background, n inside `lesions[n - 1]`.

        It is made anew each time, since an import holds every frame's truth, and this takes megabytes.
        """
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
    regions, kept = listed(found), found.areas >= MIN_LESION_AREA
    return Truth(
        runs=found.labels.renumbered(kept.cumsum() * kept),
        lesions=tuple(region for region, is_lesion in zip(regions, kept, strict=True) if is_lesion),
        specks=tuple(region for region, is_lesion in zip(regions, kept, strict=True) if not is_lesion),
    )


def lesions_by_number(numbers: NDArray[np.integer], name: str = "A mask") -> Truth:
    """One lesion for each number above 0, however small it is and in however many pieces, in reading order."""
    found = find_regions(numbers if numbers.max() > 1 else numbers > 0, name)
    first_runs = np.unique(found.labels.numbers, return_index=True)[1]
    owners = numbers[np.divmod(found.labels.starts[first_runs], numbers.shape[1] + 1)].tolist()
    pieces: dict[int, list[Region]] = {}
    for owner, piece in zip(owners, listed(found), strict=True):
        pieces.setdefault(owner, []).append(piece)
    order = {owner: number for number, owner in enumerate(pieces, 1)}
    runs = found.labels.renumbered(np.array([order[owner] for owner in owners], np.intp))
    return Truth(runs, tuple(map(as_one, pieces.values())), ())


def listed(found: Regions) -> list[Region]:
    return list(map(Region, found.areas.tolist(), *found.centroids.T.tolist()))


def as_one(pieces: Sequence[Region]) -> Region:
    if len(pieces) == 1:
        return pieces[0]
    areas = [piece.area for piece in pieces]
    x, y = np.average([(piece.x, piece.y) for piece in pieces], 0, areas).tolist()
    return Region(sum(areas), x, y)
