"""From a paired study as a pilot: the power of its test with other numbers of readers and cases."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from scoring.errors import InputError
from scoring.planning import MIN_CASES, POWER, fewest, require_cases
from scoring.rules.metrics import ALARM_RATE, REACTION
from scoring.stats.differences import PairedMetric, scale
from scoring.stats.intervals import MIN_READERS
from scoring.stats.paired import CaseSample, Contrast, are_many

DIFFERENCE = 10.0
# The test for few cases is far less powerful. A real study has fewer cases that bear on a metric, or less equal
# ones, about half the time. So a plan counts on the standard test only if these shares of them are still many.
SURE_BEARING, SURE_EFFECTIVE = 3 / 4, 2 / 3
# Evenly spread quantiles of the estimate and its two variances, from an additive recurrence.
QUANTILES = (np.arange(400) + 0.5) * np.array([[1 / 400], [0.7548776662], [0.5698402910]]) % 1


@dataclass(frozen=True)
class PairedPlan:
    """One metric of a pilot. `cases` counts every case, and `bearing` and `effective` those that bear on the metric.

    `reader`, `case` and `reader_by_case` are the Obuchowski-Rockette variances of a reader's difference at the
    pilot's size. They, `span` and `level`, the mean in the first condition, are in points, with 100 for an area.
    """

    readers: int
    cases: int
    bearing: int
    effective: float
    level: float
    span: float
    weight: float
    reader: float
    case: float
    reader_by_case: float

    @classmethod
    def of(cls, metric: PairedMetric) -> "PairedPlan":
        known, cases, points = ~np.isnan(metric.change), metric.cases, 100 / scale(metric.name)
        if metric.name in (ALARM_RATE, REACTION):
            raise InputError("A plan is made only for percentages and areas.")
        require_cases(metric.frames)
        if known.sum() < MIN_READERS:
            raise InputError(
                f"Planning needs at least {MIN_READERS} readers with a value in both conditions, and the study "
                f"has {known.sum()}."
            )
        if cases.effective < MIN_CASES:
            raise InputError(
                f"Planning needs at least {MIN_CASES} cases that bear on the metric. Allowing for their sizes, "
                f"the study has {math.floor(10 * cases.effective) / 10:g}."
            )
        found = metric.components(known)
        variances = (np.maximum(found.between - found.within, 0), found.covariance, found.within)
        size = (int(known.sum()), metric.frames.cases, int(cases.count), cases.effective)
        level, span = points * metric.means(known)[0], points * cases.span
        return cls(*size, level, span, cases.weight, *(points**2 * float(v) for v in variances))

    def power(self, readers: int, cases: int, difference: float) -> float:
        """The chance, from 0 to 1, that a true gain from the pilot's level, or one that ends at 100, is shown."""
        return self._power(readers, cases, difference, self.bearing * cases / self.cases)

    def cases_for_power(self, readers: int, difference: float, power: float = POWER) -> int | None:
        """The fewest cases, in the pilot's mix, that give this power by any test that they may get.

        None if no number within reach does.
        """

        def is_enough(cases: int) -> bool:
            bearing, effective = (own * cases / self.cases for own in (self.bearing, self.effective))
            is_sure = are_many(SURE_BEARING * bearing, SURE_EFFECTIVE * effective)
            return self._power(readers, cases, difference, bearing if is_sure else 0) >= power

        return fewest(is_enough, math.ceil(self.cases * MIN_CASES / self.effective))

    def _power(self, readers: int, cases: int, difference: float, bearing: float) -> float:
        """`bearing` only decides which test applies."""
        growth = cases / self.cases
        sample = CaseSample(bearing, self.effective * growth, 100, self.span, self.weight)
        noise = self.reader_by_case / growth / readers
        by_reader, by_case = self.reader / readers + noise, self.case / growth
        normal, reader_df, case_df = special.ndtri(QUANTILES[0]), readers - 1, sample.effective - 1
        studies = Contrast(
            estimate=difference + normal * math.sqrt(by_reader + by_case),
            midpoint=np.asarray(min(self.level + difference / 2, 100 - difference / 2)),
            by_reader=by_reader * special.chdtri(reader_df, QUANTILES[1]) / reader_df,
            reader_df=np.asarray(reader_df, float),
            by_noise=np.asarray(noise),
            by_case=np.maximum(
                (by_case + noise) * special.chdtri(case_df, QUANTILES[2]) / case_df - noise, 0
            ),
            cases=sample,
        )
        return float(np.mean(studies.estimate > studies.margin()))
