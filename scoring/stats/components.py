"""A pilot's variance components, and the bounds that the bootstrap would give a study of another size.

Planning tries thousands of sizes, so each bound comes from the posterior's first three cumulants, not from draws.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from scoring.mrmc import analyse, half_width
from scoring.rules.metrics import Totals
from scoring.stats.bootstrap import MODEL_FALSE_POINTS, WORST_READER, added_cases
from scoring.stats.cases import CaseCounts, Cases, effective_number
from scoring.stats.levels import TAIL

Z = float(special.ndtri(1 - TAIL))


@dataclass(frozen=True)
class Components:
    """Sensitivity or specificity at the pilot's size. Variances are in squared points.

    `model_trials`, `reader_trials` and `cases` are effective numbers. The last three fields give the added
    cases' sizes as shares of the pilot: the readers' worst case, their best, and a model's worst.
    """

    mean: float
    reader: float
    case: float
    reader_by_case: float
    model_trials: float
    reader_trials: float
    cases: float
    worst: float
    best: float
    model_worst: float

    @classmethod
    def of(cls, pilot: CaseCounts, metric: str) -> "Components":
        """The Obuchowski-Rockette components, from a jackknife over cases."""
        found = analyse(pilot.totals.metric(metric), pilot.without_each_case().metric(metric))
        mean, case, within = float(found.estimate), float(found.covariance), float(found.within)
        reader = max(float(found.between) - within, 0)
        return cls.from_variances(
            pilot, metric, _trials_in(pilot.average, metric), mean, reader, case, within
        )

    @classmethod
    def from_variances(
        cls,
        pilot: CaseCounts,
        metric: str,
        whole: float,
        mean: float,
        reader: float,
        case: float,
        within: float,
    ) -> "Components":
        """`whole` is the metric's denominator. The pilot gives the sizes of its cases, and of the added ones."""
        cases = effective_number(pilot.cases.lesions if metric == "sens" else pilot.cases.clear)
        # Where readers made no error to go by, each case counts as a single trial.
        trials = min(max(mean * (100 - mean) / (case + within), cases), whole) if case + within else cases
        added = (*added_cases(pilot, is_model=False), added_cases(pilot, is_model=True)[0])
        shares = (_trials_in(one, metric) / whole for one in added)
        by_model = cases if metric == "sens" else _whole_case_trials(pilot.cases, mean)
        return cls(mean, reader, case, within, by_model, trials, cases, *shares)

    def half_width(self, readers: int, growth: float) -> float:
        """Half the distance between the bounds, which need not lie evenly about the mean."""
        below = self._distance_to_bound(readers, growth, self.mean, self.worst)
        above = self._distance_to_bound(readers, growth, 100 - self.mean, self.best)
        below = min(max(below, self._on_set(readers, growth, WORST_READER)), self.mean)
        above = min(max(above, self._on_set(readers, growth)), 100 - self.mean)
        return (below + above) / 2

    def power(self, readers: int, growth: float, margin: float, advantage: float) -> float:
        """The chance that the difference's lower bound clears the margin."""
        # The bound depends on the model's observed value, so find the least value that passes.
        fails, passes = max(self.mean - margin, 0), 200.0
        for _ in range(20):
            value = (fails + passes) / 2
            clears = self._clears(readers, growth, margin, value)
            fails, passes = (fails, value) if clears else (value, passes)
        true = min(self.mean + advantage, 100)
        by_reader = self._by_reader(readers, growth)
        variance = by_reader + self.case / growth + self._by_model(true, growth)
        if variance:
            # The bound varies too, as it rests on the spread of the readers at hand.
            variance += self._on_set(readers, growth) ** 2 * by_reader / variance / (2 * (readers - 1))
        return (
            float(special.ndtr((true - passes) / math.sqrt(variance))) if variance else float(true > passes)
        )

    def _distance_to_bound(self, readers: int, growth: float, room: float, added: float) -> float:
        """On the side where the metric's range ends `room` points from the mean."""
        by_case = self._by_case(readers, growth)
        near, far = 0.0, room
        for _ in range(20):
            distance = (near + far) / 2
            pull = added * (room - distance) / growth
            tail = self._tail(readers, growth, distance, pull, by_case, _third(100 - room, by_case))
            near, far = (distance, far) if distance < tail else (near, distance)
        return far

    def _clears(self, readers: int, growth: float, margin: float, value: float) -> bool:
        by_case, by_model = self._by_case(readers, growth), self._by_model(value, growth)
        distance = value - self.mean + margin
        pull = (self.model_worst * max(self.mean - margin, 0) + self.best * (100 - self.mean)) / growth
        third = _third(self.mean, by_case) - _third(value, by_model)
        tail = self._tail(readers, growth, distance, pull, by_case + by_model, third)
        return distance > max(tail, self._on_set(readers, growth))

    def _tail(
        self, readers: int, growth: float, distance: float, pull: float, by_case: float, third: float
    ) -> float:
        """A bound lies `distance` away if this equals it. `pull` is the added case's mean effect there."""
        cases = self.cases * growth
        # The cumulants of the weighted sum of each case's distance from that bound.
        by_case *= 1 - 1 / cases
        third += 2 * pull**3 - 6 * distance * by_case / cases - 2 * distance**3 / cases**2
        by_case += pull**2 + distance**2 / cases
        return pull + _quantile(self._by_reader(readers, growth), readers, by_case, third)

    def _on_set(self, readers: int, growth: float, times: float = 1) -> float:
        """The interval for new cases holds that for a fixed set, whose added reader matters where readers are few."""
        by_reader = self._by_reader(readers, growth)
        extreme = math.sqrt(by_reader * readers) * float(special.ndtri(1 - 0.625 / (readers + 0.25)))
        pull = times * extreme / (readers + 1)
        return pull + _quantile(by_reader, readers, pull**2, 2 * pull**3)

    def _by_reader(self, readers: int, growth: float) -> float:
        return (self.reader + self.reader_by_case / growth) / readers

    def _by_case(self, readers: int, growth: float) -> float:
        """The bootstrap resamples the readers' average, which keeps a share of their own noise."""
        return (self.case + self.reader_by_case / readers) / growth

    def _by_model(self, value: float, growth: float) -> float:
        return max(value * (100 - value), 0) / (self.model_trials * growth)


def _whole_case_trials(cases: Cases, level: float) -> float:
    """What the cases are worth for the specificity of a model that is either right on one, or at its worst."""
    # At 0% and 100% nothing varies, and the ratio below is 0 / 0.
    share = min(max(level, 1), 99) / 100
    # What a case adds to (1 - share) * TN - share * FP if it is right, and takes off if not.
    right, wrong = (1 - share) * cases.clear, share * MODEL_FALSE_POINTS * cases.frames
    fails = right.sum() / (right + wrong).sum()
    variance = ((1 - fails) * right**2 + fails * wrong**2).sum()
    whole = (1 - fails) * cases.clear.sum() / share
    return float(share * (1 - share) * whole**2 / variance)


def _trials_in(counts: np.ndarray, metric: str) -> float:
    n = Totals(*counts[:-1])
    return float((n.tp + n.fn if metric == "sens" else n.tn + n.fp).sum())


def _third(mean: float, variance: float) -> float:
    """The third cumulant of a percentage with a beta distribution."""
    return 2 * variance**2 * (100 - 2 * mean) / (mean * (100 - mean) + variance) if variance else 0


def _quantile(by_reader: float, readers: int, other: float, third: float) -> float:
    """The upper 2.5% point about a mean of 0: Satterthwaite's t, skewed as by Wilson and Hilferty."""
    if not by_reader + other:
        return 0
    seen = by_reader * (1 - 1 / (2 * (readers - 1)))  # A sample's deviation falls short on average.
    deviation = float(half_width(np.asarray(seen), readers - 1, np.asarray(other), np.inf)) / Z
    skew = min(max(third / deviation**3, -2), 2)
    step = Z / 6 - skew / 36
    return 2 * deviation * step * (3 + 3 * skew * step + (skew * step) ** 2)
