"""Whether a model is shown to be no worse than a group of readers, give or take a margin.

`set_verdict` is the claim about new readers of the study's own frames; `verdict` covers new cases too.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from scoring.errors import InputError
from scoring.mrmc import Values
from scoring.rules.frames import FrameSet
from scoring.rules.metrics import point_metrics
from scoring.stats.bootstrap import mean_and_error
from scoring.stats.intervals import Interval, Intervals, Panel, case_counts, no_cases
from scoring.stats.levels import CONFIDENCE_LEVEL

DEFAULT_MARGIN = 5.0
DECIDING = {"sens": "sensitivity", "spec": "specificity"}
RANKED = ("sens", "spec", "acc")
ROUNDING = 1e-9
MOST_CASES = 100_000
# Each metric's columns in models.csv, and the field of its difference that fills them.
DIFFERENCE_COLUMNS = {
    "difference": "estimate",
    "low": "low",
    "high": "high",
    "set_low": "set_low",
    "set_high": "set_high",
}
COLUMNS = (
    "verdict",
    "set_verdict",
    *(f"{metric}_{part}" for metric in DECIDING for part in (*DIFFERENCE_COLUMNS, "percentile")),
)

Outcome = Literal["non_inferior", "inferior", "inconclusive"]


@dataclass(frozen=True)
class Claim:
    """The deciding metrics that are shown to lie below the margin, and those not shown to lie above it."""

    worse: list[str]
    unproven: list[str]

    @classmethod
    def of(
        cls, differences: Mapping[str, Interval], margin: float, on_set: bool = False, at_floor: bool = False
    ) -> "Claim":
        least = dict.fromkeys(DECIDING, -margin) | ({"spec": 0.0} if at_floor else {})
        ends = {metric: differences[metric].bounds(on_set) for metric in DECIDING}
        return cls(
            [metric for metric, bounds in ends.items() if bounds and bounds[1] < -margin],
            [metric for metric, bounds in ends.items() if not bounds or bounds[0] <= least[metric]],
        )

    @property
    def outcome(self) -> Outcome:
        return "inferior" if self.worse else "inconclusive" if self.unproven else "non_inferior"


@dataclass(frozen=True)
class Verdict:
    """`differences` are model minus group mean. A percentile is None where undefined.

    `projected(metric, growth)` is the difference that so many times the cases would show. `at_floor` says that the
    readers' specificity is within the margin of 0, as it can be on long clips. A model that marks everything would
    then pass, so one must be shown to have the higher specificity.
    """

    differences: dict[str, Interval]
    percentiles: dict[str, float | None]
    margin: float
    frames: FrameSet
    projected: Callable[[str, float], Interval] = field(repr=False, compare=False)
    at_floor: bool = False

    def _claim(self, on_set: bool = False) -> Claim:
        return Claim.of(self.differences, self.margin, on_set, self.at_floor)

    @property
    def verdict(self) -> Outcome:
        return self._claim().outcome

    @property
    def set_verdict(self) -> Outcome:
        return self._claim(on_set=True).outcome

    def columns(self) -> dict[str, Any]:
        """COLUMNS, with their values."""
        row: dict[str, Any] = {"verdict": self.verdict, "set_verdict": self.set_verdict}
        for metric in DECIDING:
            difference = self.differences[metric]
            row |= {f"{metric}_{part}": getattr(difference, own) for part, own in DIFFERENCE_COLUMNS.items()}
            row[f"{metric}_percentile"] = self.percentiles[metric]
        return row

    @cached_property
    def cases_needed(self) -> int | None:
        """About how many cases in all would settle an inconclusive `verdict`, if they gave the same results.

        None where it is settled already, or where MOST_CASES would not do.
        """
        cases = self.frames.cases

        def settled(total: float) -> bool:
            differences = {metric: self.projected(metric, total / cases) for metric in DECIDING}
            return Claim.of(differences, self.margin, at_floor=self.at_floor).outcome != "inconclusive"

        short, ample = float(cases), float(MOST_CASES)
        if self.verdict != "inconclusive" or self.set_verdict == "inconclusive" or not settled(ample):
            return None
        while ample > 1.02 * short:
            middle = math.sqrt(short * ample)
            short, ample = (short, middle) if settled(middle) else (middle, ample)
        unit: int = 10 ** max(len(str(int(ample))) - 2, 0)
        return math.ceil(ample / unit) * unit

    def sentences(self, model: str, group: str) -> tuple[str, str]:
        """What holds on these frames, then on new cases. `group` is a plural, such as "the expert readers"."""
        return self._on_these_frames(model, group), self._on_new_cases()

    def _on_these_frames(self, model: str, group: str) -> str:
        claim = self._claim(on_set=True)
        margin = f"{self.margin:g} percentage point{'' if self.margin == 1 else 's'}"
        on_these = f"On these {self.frames.noun}s"
        if claim.worse:
            return (
                f"{on_these}, {model} is inferior to {group}: with {CONFIDENCE_LEVEL} confidence, it falls "
                f"more than {margin} below their average in {_names(claim.worse)}."
            )
        if not claim.unproven:
            return (
                f"{on_these}, {model} is non-inferior to {group}: with {CONFIDENCE_LEVEL} confidence, neither "
                f"its sensitivity nor its specificity is more than {margin} below their average."
            )
        opening = f"{on_these}, the comparison of {model} with {group} is inconclusive"
        if metric := self._without_interval():
            why = self.differences[metric].why
            return f"{opening}, as {DECIDING[metric]} has no interval: {why[0].lower()}{why[1:]}"
        if self.at_floor and "spec" in claim.unproven:
            return (
                f"{opening}: their own specificity is within {margin} of 0, where no model can fall further below "
                "it, and its specificity is not shown to be higher. Compare the false alarms a minute."
            )
        return (
            f"{opening}: these readers can neither show nor rule out that it falls more than {margin} "
            f"below their average in {_names(claim.unproven)}."
        )

    def _on_new_cases(self) -> str:
        claim, frames = self._claim(), self.frames
        if not frames.cases_known:
            return no_cases(frames)
        if claim.worse:
            return f"On new cases it is inferior too, in {_names(claim.worse)}."
        if not claim.unproven:
            return "On new cases it is non-inferior too."
        if self.set_verdict == "inconclusive" and (
            self._without_interval() or (self.at_floor and "spec" in self._claim(on_set=True).unproven)
        ):
            return "On new cases it is inconclusive for the same reason."
        if not (needed := self.cases_needed):
            return (
                "On new cases it is inconclusive, and the model lies too close to the margin to say how many "
                "would settle it."
            )

        def counted(cases: int) -> str:
            with_lesion = math.ceil(cases * frames.lesion_cases / frames.cases)
            among = f" ({with_lesion:,} with a lesion)" if with_lesion < cases else ""
            return f"{cases:,} case{'' if cases == 1 else 's'}{among}"

        return (
            f"On new cases it is inconclusive, as the study has only {counted(frames.cases)}. "
            f"About {counted(needed)} would settle it, if they gave the same results."
        )

    def _without_interval(self) -> str | None:
        return next((metric for metric in DECIDING if self.differences[metric].set_low is None), None)


def judge(
    frames: FrameSet,
    readers: Panel,
    model: Panel,
    margin: float = DEFAULT_MARGIN,
    metrics: Iterable[str] | None = None,
) -> Verdict:
    """Compare a model with the readers' mean sensitivity and specificity. `margin` is in percentage points.

    `metrics` are the differences wanted, and must include those two. By default they are all.
    """
    check_margin(margin)
    intervals = Intervals(frames, readers, model)
    # The verdict keeps one without its draws, which take megabytes: a report has hundreds of verdicts.
    unused = copy(intervals)
    group, alone = intervals.readers.totals, case_counts(frames, model).totals
    percentiles = {metric: _percentile(alone.metric(metric)[0], group.metric(metric)) for metric in RANKED}
    differences = {metric: intervals.of(metric) for metric in metrics or point_metrics(frames)}
    at_floor = bool(frames.timings and mean_and_error(group.metric("spec"))[0] <= margin)
    return Verdict(differences, percentiles, margin, frames, unused.of, at_floor)


def check_margin(margin: float) -> None:
    if not 0 <= margin < 100:
        raise InputError(f"The margin is {margin:g}. Give percentage points, from 0 to under 100.")


def _percentile(value: float, values: Values) -> float | None:
    """The share of readers below the value, with ties counted as half."""
    values = values[~np.isnan(values)]
    if math.isnan(value) or not values.size:
        return None
    return float(50 * ((values < value - ROUNDING).mean() + (values <= value + ROUNDING).mean()))


def _names(metrics: list[str]) -> str:
    return " and ".join(DECIDING[metric] for metric in metrics)
