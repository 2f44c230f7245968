"""From a pilot or a baseline: the interval width and the power that other numbers of readers and cases give."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy import special

from scoring.counts import FrameSet
from scoring.errors import InputError
from scoring.intervals import (
    MIN_CASES,
    MIN_READERS,
    Measured,
    Panel,
    jackknife_of,
    least_cases,
    reach,
    shortage,
)
from scoring.jackknife import Jackknife
from scoring.mrmc import half_width
from scoring.verdict import DECIDING, DEFAULT_MARGIN, check_margin

MOST_CASES = 100_000
USUAL_READERS = (5, 10, 20, 50, 100, 200)
HALF_WIDTH, POWER, ADVANTAGE = 5.0, 0.8, 2.0


@dataclass(frozen=True)
class Components:
    """One metric at the pilot's size. Variances are in squared points; `trials` and `cases` are effective."""

    mean: float
    reader: float
    case: float
    reader_by_case: float
    trials: float
    cases: float
    least_cases: int = MIN_CASES

    @classmethod
    def of(cls, pilot: Jackknife, metric: str) -> "Components":
        measured = Measured.of(pilot, metric)
        found = measured.analysis
        mean, within = float(found.estimate), float(found.within)
        reader = max(float(found.between) - within, 0)
        trials = float(measured.trials / measured.clustering)
        least = least_cases(pilot.cases, metric)
        return cls(mean, reader, float(found.covariance), within, trials, measured.cases, least)

    def half_width(self, readers: int, growth: float) -> float:
        """Half the distance between the bounds, which need not lie evenly about the mean."""
        return sum(self._reach(readers, growth, 0, room) for room in (self.mean, 100 - self.mean)) / 2

    def power(self, readers: int, growth: float, margin: float, advantage: float) -> float:
        """The chance that the difference's lower bound clears the margin."""
        # The bound depends on the model's observed value, so find the least value that passes.
        fails, passes = max(self.mean - margin, 0), 200.0
        for _ in range(30):
            value = (fails + passes) / 2
            room = max(min(value, 100), 100 - self.mean)
            low = value - self.mean - self._reach(readers, growth, self._model_variance(value), room)
            fails, passes = (fails, value) if low > -margin else (value, passes)
        true = min(self.mean + advantage, 100)
        spread = math.sqrt(sum(self._variances(readers, growth, self._model_variance(true))))
        return float(special.ndtr((true - passes) / spread)) if spread else float(true > passes)

    def _model_variance(self, value: float) -> float:
        """A proportion's, over trials that cluster as a reader's do."""
        return max(value * (100 - value), 0) / self.trials

    def _variances(self, readers: int, growth: float, model: float) -> tuple[float, float]:
        return (self.reader + self.reader_by_case / growth) / readers, (self.case + model) / growth

    def _reach(self, readers: int, growth: float, model: float, room: float) -> float:
        by_reader, by_case = map(np.asarray, self._variances(readers, growth, model))
        width = half_width(by_reader, readers - 1, by_case, self.cases * growth - 1)
        return float(reach(width, np.asarray(room), np.asarray(self.trials * growth)))


@dataclass(frozen=True)
class Plan:
    """The pilot's size and its components. `cases` always counts every case, with lesions or without."""

    readers: int
    cases: int
    lesion_cases: int
    frames: int
    components: dict[str, Components]

    @property
    def fewest_cases(self) -> int:
        """In the pilot's mix, fewer than this give no interval."""
        return max(math.ceil(self.cases * one.least_cases / one.cases) for one in self.components.values())

    def half_width(self, readers: int, cases: int) -> dict[str, float]:
        """In points, for the group's mean `sens` and `spec`."""
        self._check(readers, cases)
        return {name: one.half_width(readers, cases / self.cases) for name, one in self.components.items()}

    def power(self, readers: int, cases: int, margin: float = DEFAULT_MARGIN, advantage: float = 0) -> float:
        """The chance, from 0 to 1, of a `non_inferior` verdict.

        The model's true sensitivity and specificity exceed the group's by `advantage` points, up to 100.
        Its errors cluster within cases as a reader's do, but are unrelated to the readers' errors.
        """
        self._check(readers, cases)
        check_margin(margin)
        if not -100 <= advantage <= 100:
            raise InputError(f"The advantage is {advantage:g}. Give percentage points, from -100 to 100.")
        growth = cases / self.cases
        return math.prod(one.power(readers, growth, margin, advantage) for one in self.components.values())

    def cases_for_width(self, readers: int, half_width: float) -> int | None:
        """The fewest cases that bring both half-widths down to this, or None if MOST_CASES do not."""
        if not half_width > 0:
            raise InputError(f"The half-width is {half_width:g}. Give percentage points, above 0.")
        return self._fewest(lambda cases: max(self.half_width(readers, cases).values()) <= half_width)

    def cases_for_power(
        self, readers: int, power: float = POWER, margin: float = DEFAULT_MARGIN, advantage: float = 0
    ) -> int | None:
        """The fewest cases that give this power, or None if MOST_CASES do not."""
        if not 0 < power < 1:
            raise InputError(f"The power is {power:g}. Give a chance between 0 and 1, such as 0.8.")
        return self._fewest(lambda cases: self.power(readers, cases, margin, advantage) >= power)

    def ceiling(self, advantage: float) -> str:
        """Says so if the advantage would take the model past 100%."""
        over = [DECIDING[name] for name, one in self.components.items() if one.mean + advantage > 100]
        return f"That advantage would pass 100% in {' and '.join(over)}, so 100% is used." if over else ""

    def table(
        self,
        half_width: float,
        power: float,
        margin: float,
        advantage: float,
        readers: Iterable[int] = USUAL_READERS,
    ) -> list[tuple[int, int | None, int | None]]:
        """For each number of readers: the fewest cases for the width, and for the power."""
        return [
            (n, self.cases_for_width(n, half_width), self.cases_for_power(n, power, margin, advantage))
            for n in readers
        ]

    def _fewest(self, enough: Callable[[int], bool]) -> int | None:
        short, ample = self.fewest_cases - 1, max(MOST_CASES, self.fewest_cases)
        if not enough(ample):
            return None
        while ample - short > 1:
            middle = (short + ample) // 2
            short, ample = (short, middle) if enough(middle) else (middle, ample)
        return ample

    def _check(self, readers: int, cases: int) -> None:
        if readers < MIN_READERS:
            raise InputError(f"Plan for at least {MIN_READERS} readers: fewer give no interval.")
        if cases < self.fewest_cases:
            raise InputError(
                f"Plan for at least {self.fewest_cases} cases: in this mix, fewer give no interval."
            )


def plan(frames: FrameSet, readers: Panel) -> Plan:
    """Estimate the variance components of a pilot's or a baseline's complete readings."""
    pilot = jackknife_of(frames, readers)
    for metric, name in DECIDING.items():
        if why := shortage(pilot.cases, metric, len(readers.tp)):
            raise InputError(f"These readings are too few to plan for {name}. {why}")
    components = {metric: Components.of(pilot, metric) for metric in DECIDING}
    lesions = pilot.cases.lesions
    return Plan(len(readers.tp), len(lesions), int((lesions > 0).sum()), len(frames.lesions), components)
