"""The interval and p of a mean difference within readers, for new readers and new cases.

With many cases this is the Obuchowski-Rockette analysis. That takes the variance between cases as known, and the
cases at hand as showing every kind that there is. With few cases neither holds, and a wider margin is used.
Arrays may carry leading axes of separate studies, so that simulations and planning run this very code.
"""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy  # It loads `optimize` on first use, and only a p on few cases needs that.
from numpy.typing import NDArray
from scipy import special

from scoring.mrmc import MrmcAnalysis, Values, degrees_of_freedom, jackknife_variance
from scoring.stats.levels import SIGNIFICANCE_LEVEL

# The standard analysis needs as many cases as the Van Dyke study has with disease, of not too unequal sizes.
MANY_CASES, MANY_EFFECTIVE = 45, 30
# On a kind of case that the study missed, the difference may go at least this share of the span the other way.
UNSEEN_EFFECT = 0.4
FEWEST = 2  # Readers, and cases: one has no variance.
ROUNDING = 1e-9
SMALLEST_P = 1e-100


def are_many(cases: float, effective: float) -> bool:
    return cases >= MANY_CASES and effective >= MANY_EFFECTIVE - ROUNDING


@dataclass(frozen=True)
class CaseSample:
    """The cases that a metric rests on: their number, and how many equal ones they are worth.

    The metric runs from 0 to `top`. `span` is how far a case can move it, for each share of the set that it holds.
    A case in which every answer is wrong counts `weight` times as much as one in which every answer is right.
    One that `is_skewed` can hide much of the metric in a rare case, however many there are.
    """

    count: float
    effective: float
    top: float
    span: float
    weight: float
    is_skewed: bool = False

    @property
    def is_large(self) -> bool:
        return are_many(self.count, self.effective) and not self.is_skewed


@dataclass(frozen=True)
class Contrast:
    """The difference of two means around `midpoint`, and its variances from the choice of readers and of cases.

    `by_noise` is the part of `by_reader` that is expected even if readers do not truly differ.
    """

    estimate: Values
    midpoint: Values
    by_reader: Values
    reader_df: Values
    by_noise: Values
    by_case: Values
    cases: CaseSample

    @classmethod
    def of(
        cls, terms: Sequence[tuple[float, MrmcAnalysis]], midpoint: Values, cases: CaseSample
    ) -> "Contrast":
        """A weighted sum of the means of separate sets of readers, who all read the same cases."""
        estimate = np.sum([weight * one.estimate for weight, one in terms], 0)
        shifts = np.sum([weight * one.shifts for weight, one in terms], 0)
        by_noise = np.sum([weight**2 * one.within / one.readers for weight, one in terms], 0)
        by_set = np.array([weight**2 * one.between / one.readers for weight, one in terms])
        each_df = np.array([one.readers - 1 for _, one in terms])
        with np.errstate(invalid="ignore", divide="ignore"):
            welch = np.fmax(by_set.sum(0) ** 2 / (by_set**2 / each_df).sum(0), each_df.min(0))
        by_case = np.maximum(jackknife_variance(shifts) - by_noise, 0)
        return cls(estimate, midpoint, by_set.sum(0), welch, by_noise, by_case, cases)

    @property
    def is_standard(self) -> NDArray[np.bool_]:
        """Without any variance, the standard analysis would claim certainty."""
        return self._varies(self.by_reader + self.by_case) & self.cases.is_large

    def margin(self, level: float = SIGNIFICANCE_LEVEL) -> Values:
        """Half the interval for new readers and cases. p is under the level where the estimate exceeds it."""
        few_cases = self._few_cases_margin(level)
        if not self.cases.is_large:
            return few_cases
        standard = _t(self._hillis_df, level) * np.sqrt(self.by_reader + self.by_case)
        return np.where(self.is_standard, standard, few_cases)

    def p(self) -> float:
        """Two-sided, for a single study."""
        if self.is_standard:
            return _p(self.estimate, self.by_reader + self.by_case, self._hillis_df)

        def excess(log_level: float) -> float:
            return float(self._few_cases_margin(math.exp(log_level)) - abs(self.estimate))

        if abs(self.estimate) <= ROUNDING * self.cases.span:
            return 1.0
        least = math.log(SMALLEST_P)
        return math.exp(scipy.optimize.brentq(excess, least, 0) if excess(least) > 0 else least)

    def set_margin(self) -> Values:
        """Half of Student's interval, for new readers of these very frames. NaN if no two readers differ."""
        margin = _t(self.reader_df, SIGNIFICANCE_LEVEL) * np.sqrt(self.by_reader)
        return np.where(self._varies(self.by_reader), margin, np.nan)

    def set_p(self) -> float:
        return _p(self.estimate, self.by_reader, self.reader_df) if self._varies(self.by_reader) else math.nan

    def _few_cases_margin(self, level: float) -> Values:
        """Three margins added in squares, each at the full level: Banerjee's rule, with a third for unseen cases."""
        cases = self.cases.effective
        readers = _t(self.reader_df, level) ** 2 * np.maximum(self.by_reader, self.by_noise)
        seen = _t(max(cases - 1, 1), level) ** 2 * self.by_case
        # The largest share of all cases that so many draws miss with a chance of `level`.
        return np.sqrt(readers + seen + self._unseen_margin(1 - level ** (1 / cases)) ** 2)

    def _unseen_margin(self, share: float) -> Values:
        """How far the difference moves if this share of all cases is of a kind that goes the other way.

        Readers who shed a part of their errors where an AI is right may lose that part of their right answers
        where it is wrong. The part is taken towards the nearer end of the scale, so either condition may be better.
        """
        size, top, weight = np.abs(self.estimate), self.cases.top, self.cases.weight
        to_end = np.minimum(self.midpoint, top - self.midpoint) + size / 2
        shed = size / np.maximum(np.maximum(to_end, size), ROUNDING)
        weighted = weight * share / (weight * share + 1 - share)
        return np.maximum(share * (size + UNSEEN_EFFECT * self.cases.span), weighted * shed * top)

    @property
    def _hillis_df(self) -> Values:
        return degrees_of_freedom(self.by_reader, self.reader_df, self.by_case, np.inf)

    def _varies(self, variance: Values) -> NDArray[np.bool_]:
        return variance > (ROUNDING * self.cases.span) ** 2


def _t(df: Values | float, level: float) -> Values:
    return -special.stdtrit(df, level / 2)


def _p(estimate: Values, variance: Values, df: Values) -> float:
    return max(float(2 * special.stdtr(df, -abs(estimate) / np.sqrt(variance))), sys.float_info.min)
