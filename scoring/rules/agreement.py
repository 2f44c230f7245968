"""How far several experts' outlines of one frame agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from scoring.rules.consensus import MAJORITY, Segments
from scoring.rules.regions import RunLengthLabels


@dataclass(frozen=True)
class Agreement:
    """For each expert who did the frame: their count of lesions, and their mean Dice with the others.

    `same_lesions` says that every lesion is overlapped by every expert's outline. `majority` is the number of
    lesions in the majority's mask.
    """

    counts: tuple[int, ...] = ()
    own_dice: tuple[float, ...] = ()
    same_lesions: bool = True
    majority: int = 0

    @property
    def experts(self) -> int:
        return len(self.counts)

    @property
    def dice(self) -> float | None:
        """The mean over all pairs, with 1 for two empty masks. None under two experts."""
        return fmean(self.own_dice) if self.own_dice else None

    @property
    def same_count(self) -> bool:
        return len(set(self.counts)) <= 1


def measure_agreement(outlines: Sequence[RunLengthLabels]) -> Agreement:
    """Compare the lesions that each expert drew on one frame.

    >>> from scoring.rules.regions import find_regions
    >>> rows = [[1, 1, 1, 0], [0, 0, 1, 0]]
    >>> found = measure_agreement([find_regions(np.array([row], bool)).labels for row in rows])
    >>> found.dice, found.same_count
    (0.5, True)
    """
    counts = tuple(int(outline.numbers.max(initial=0)) for outline in outlines)
    if len(outlines) < 2:
        return Agreement(counts, majority=sum(counts))
    if not any(counts):
        return Agreement(counts, (1.0,) * len(counts))
    segments = Segments.of(outlines)
    marked = segments.numbers > 0
    shared = (marked * np.diff(segments.edges).astype(float)) @ marked.T
    sums = np.add.outer(shared.diagonal(), shared.diagonal())
    dice = np.divide(2 * shared, sums, out=np.ones_like(shared), where=sums > 0)
    return Agreement(
        counts,
        tuple(((dice.sum(1) - 1) / (len(counts) - 1)).tolist()),
        all(_seen_by_all(own, count, marked) for own, count in zip(segments.numbers, counts, strict=True)),
        len(segments.consensus(MAJORITY).lesions),
    )


def _seen_by_all(numbers: np.ndarray, count: int, marked: np.ndarray) -> bool:
    """Whether each of one expert's lesions shares a pixel with every expert's outline."""
    overlaps = np.zeros((len(marked), count + 1), bool)
    experts, places = marked.nonzero()
    overlaps[experts, numbers[places]] = True
    return bool(overlaps[:, 1:].all())
