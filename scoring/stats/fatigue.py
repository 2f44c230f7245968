"""Performance by position in the round, adjusted for who read and for which frames fell where.

It is a least-squares fit with an effect for each reader and each frame. Everyone saw every frame, so centring
removes both exactly. Only the readers are a sample: they are left out in turn, and the fit is made again.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from scoring.mrmc import Values, jackknife_variance
from scoring.stats.bootstrap import mean_of_readers
from scoring.stats.intervals import MIN_READERS
from scoring.stats.levels import TAIL
from scoring.stats.paired import ROUNDING

PARTS = 4


@dataclass(frozen=True)
class Estimate:
    """From `n` readers. The interval and p hold for new readers of these frames. What is unknown is NaN."""

    n: int
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan


@dataclass(frozen=True)
class Performance:
    """`values` is (readers, items), where an item is a frame or a lesion. A reader who has a NaN is left out.

    Each item lies in one `frame`, and has a `size`. One mistake moves a value of size 1 by `error`.
    """

    values: Values
    frame: NDArray[np.intp]
    size: Values
    error: float
    is_error: bool
    top: float = math.inf

    def having(self, readers: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return readers & ~np.isnan(self.values).any(1)

    def mean(self, readers: NDArray[np.bool_]) -> Estimate:
        """Over whole readings, which need no adjustment."""
        own = np.average(self.values[self.having(readers)], 1, self.size)
        return self._around(own, self.error / self.size.sum()) if len(own) else Estimate(0)

    def trend(self, readers: NDArray[np.bool_], place: NDArray[np.intp]) -> Estimate:
        """The change from the first position to the last, on a straight line. `place` counts from 0."""
        own = self.having(readers)
        n, along = int(own.sum()), place[own][:, self.frame, None] / max(place.shape[1] - 1, 1)
        if (fits := self._fits(self.values[own], along)) is None:
            return Estimate(n)
        slope, error = float(fits[0, 1]), math.sqrt(jackknife_variance(fits[1:, 1] - fits[0, 1]))
        if error < ROUNDING:
            return Estimate(n, round(slope, 9) + 0)
        margin = float(special.stdtrit(n - 1, 1 - TAIL)) * error
        p = float(2 * special.stdtr(n - 1, -abs(slope) / error))
        return Estimate(n, slope, slope - margin, slope + margin, p)

    def by_part(self, readers: NDArray[np.bool_], place: NDArray[np.intp]) -> list[Estimate]:
        """For each of `parts`, the mean that the whole set of frames would have had there."""
        own, starts = self.having(readers), [first - 1 for first, _ in parts(place.shape[1])]
        part = np.searchsorted(starts, place[own][:, self.frame, None], "right") - 1
        n, later = int(own.sum()), part == np.arange(1, len(starts))
        if (fits := self._fits(self.values[own], later.astype(float))) is None:
            return [Estimate(n)] * len(starts)
        fits[:, 1:] += fits[:, :1]
        # Pseudo-values stand for the readers, so that these means get the same interval as any other.
        pseudo = fits[0] - (n - 1) * (fits[1:] - fits[1:].mean(0))
        return [self._around(one, self.error * len(starts) / self.size.sum()) for one in pseudo.T]

    def _around(self, values: Values, error: float) -> Estimate:
        ends = mean_of_readers(values, error, self.is_error).bounds() if len(values) >= MIN_READERS else ()
        return Estimate(len(values), *np.clip([values.mean(), *ends], 0, self.top).tolist())

    def _fits(self, values: Values, terms: Values) -> Values | None:
        """The intercept and each of the (readers, items, k) terms' slopes: of all readers, then without each.

        None where the readers are too few, or their orders too alike, to tell the terms from the frames.
        """
        n, weight = len(values), self.size / self.size.sum()
        if n < MIN_READERS or not terms.size:
            return None
        table = np.dstack([terms, values])
        means = weight @ table
        table -= means[:, None]
        table -= table.mean(0)
        each = table.transpose(0, 2, 1) @ (table * weight[:, None])
        sums = each.sum(0) - np.concatenate([0 * each[:1], each * n / (n - 1)])
        if np.linalg.eigvalsh(sums[:, :-1, :-1]).min() < ROUNDING:
            return None
        slopes = np.linalg.solve(sums[:, :-1, :-1], sums[:, :-1, -1:])[..., 0]
        centres = np.vstack([means.mean(0), (means.sum(0) - means) / (n - 1)])
        return np.column_stack([centres[:, -1] - (centres[:, :-1] * slopes).sum(1), slopes])


def parts(frames: int) -> list[tuple[int, int]]:
    """The first and last position of each quarter of a round.

    >>> parts(65), parts(2)
    ([(1, 17), (18, 33), (34, 49), (50, 65)], [(1, 1), (2, 2)])
    """
    return [(int(own[0]), int(own[-1])) for own in np.array_split(np.arange(frames) + 1, min(PARTS, frames))]
