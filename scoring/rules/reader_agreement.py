"""How far readers give the same answers: percent agreement, Fleiss' kappa and Gwet's AC1.

The formulas are Gwet's, which allow for missing answers and for ordered categories (where AC1 is called AC2).
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
COEFFICIENTS = ("percent", "kappa", "ac1")
MISSING = -1
MOST_LEVELS = 10
ROUNDING = 1e-12


@dataclass(frozen=True)
class Votes:
    """`given` is (readers, items), as indices of the categories or MISSING.

    Where the categories are `ordered`, two answers agree by 1 less the square of their share of the scale apart.
    """

    given: NDArray[np.integer]
    categories: int
    ordered: bool = False

    def of(self, readers: NDArray[np.bool_]) -> "Votes":
        """Those of these readers who gave any answer."""
        return replace(self, given=self.given[readers & (self.given != MISSING).any(1)])

    @cached_property
    def weights(self) -> Values:
        if not self.ordered:
            return np.eye(self.categories)
        places = np.linspace(0, 1, self.categories)
        return 1 - np.subtract.outer(places, places) ** 2

    @cached_property
    def tally(self) -> NDArray[np.intp]:
        """As (categories, items)."""
        return np.array([(self.given == one).sum(0) for one in range(self.categories)])

    @cached_property
    def terms(self) -> Values:
        return self.terms_of(self.tally)

    def terms_of(self, tally: NDArray[Any]) -> Values:
        """What each item adds: its pairs' mean agreement, whether it has a pair, and each category's share."""
        answers = tally.sum(0)
        agreeing = (tally * (self.weights @ tally - 1)).sum(0) / np.maximum(answers * (answers - 1), 1)
        return np.vstack([agreeing, answers > 1, tally / np.maximum(answers, 1)])

    def chance(self, sums: Values) -> dict[str, Values]:
        """The agreement that each coefficient puts down to chance. `sums` are of `terms`, on the first axis."""
        with np.errstate(invalid="ignore", divide="ignore"):
            shares = sums[2:] / sums[2:].sum(0)
            pairs = np.float64(self.categories * (self.categories - 1))
            return {
                "percent": np.zeros_like(sums[0]),
                "kappa": (shares * np.tensordot(self.weights, shares, 1)).sum(0),
                "ac1": self.weights.sum() / pairs * (shares * (1 - shares)).sum(0),
            }

    def coefficients(self, sums: Values | None = None) -> dict[str, Values]:
        """Each is at most 1, and NaN where no item has two answers. So is kappa where all answers are the same.

        >>> found = Votes(np.array([[1, 1, 1, 1], [1, 1, 1, 0]]), 2).coefficients()
        >>> [round(float(value), 2) for value in found.values()]
        [0.75, -0.14, 0.68]
        """
        sums = self.terms.sum(1) if sums is None else sums
        with np.errstate(invalid="ignore", divide="ignore"):
            observed = sums[0] / sums[1]
        return {
            name: (observed - chance) / np.where(chance < 1 - ROUNDING, 1 - chance, np.nan)
            for name, chance in self.chance(sums).items()
        }

    def without_each_reader(self) -> Values:
        """The sums of `terms`, as (terms, readers). A reader's answer changes an item only by its category."""
        sums = np.repeat(self.terms.sum(1, keepdims=True), len(self.given), 1)
        for category, one in enumerate(np.eye(self.categories, dtype=np.intp)):
            change = self.terms_of(np.maximum(self.tally - one[:, None], 0)) - self.terms
            sums += change @ (self.given == category).T
        return sums


def rating_votes(ratings: Values, levels: int = 0) -> Votes:
    """Ratings as ordered categories. NaN is no answer, and minus infinity no mark, which ranks lowest.

    Ratings from 1 to `levels` keep that scale. Others are ranked, and joined into at most MOST_LEVELS steps.

    >>> rating_votes(np.array([[0.2, 0.9, np.nan, -np.inf]])).given.tolist()
    [[1, 2, -1, 0]]
    """
    rated, unmarked = np.isfinite(ratings), np.isneginf(ratings)
    scale, used = np.arange(levels, dtype=float) + 1, np.unique(ratings[rated])
    scale = scale if np.isin(used, scale).all() else used
    steps, lowest = min(len(scale), MOST_LEVELS), int(unmarked.any())
    given = np.where(unmarked, 0, MISSING)
    given[rated] = lowest + scale.searchsorted(ratings[rated]) * steps // max(len(scale), 1)
    return Votes(given, max(lowest + steps, 2), ordered=True)
