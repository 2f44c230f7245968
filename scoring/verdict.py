"""Whether a model is shown to be no worse than a group of readers, give or take a margin."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from scoring.counts import FrameSet
from scoring.errors import InputError
from scoring.intervals import Interval, Panel, difference_intervals, jackknife_of
from scoring.mrmc import Values

DEFAULT_MARGIN = 5.0
DECIDING = {"sens": "sensitivity", "spec": "specificity"}
RANKED = ("sens", "spec", "acc")
ROUNDING = 1e-9

Outcome = Literal["non_inferior", "inferior", "inconclusive"]


@dataclass(frozen=True)
class Verdict:
    """`differences` are model minus group mean, for every metric. A percentile is None where undefined."""

    differences: dict[str, Interval]
    percentiles: dict[str, float | None]
    margin: float

    @property
    def verdict(self) -> Outcome:
        if self._worse():
            return "inferior"
        return "inconclusive" if self._unproven() else "non_inferior"

    def sentence(self, model: str, group: str) -> str:
        """`model` opens the sentence and `group` is a plural, such as "the expert readers"."""
        margin = f"{self.margin:g} percentage point{'' if self.margin == 1 else 's'}"
        if worse := self._worse():
            return (
                f"{model} is inferior to {group}: with 95% confidence, it falls more than {margin} "
                f"below their average in {_names(worse)}."
            )
        if not (unproven := self._unproven()):
            return (
                f"{model} is non-inferior to {group}: with 95% confidence, neither its sensitivity nor its "
                f"specificity is more than {margin} below their average."
            )
        opening = f"The comparison of {model} with {group} is inconclusive"
        for metric in unproven:
            if why := self.differences[metric].why:
                return f"{opening}, as {DECIDING[metric]} has no interval: {why[0].lower()}{why[1:]}"
        return (
            f"{opening}: the study can neither show nor rule out that it falls more than {margin} "
            f"below their average in {_names(unproven)}."
        )

    def _worse(self) -> list[str]:
        highs = {metric: self.differences[metric].high for metric in DECIDING}
        return [metric for metric, high in highs.items() if high is not None and high < -self.margin]

    def _unproven(self) -> list[str]:
        lows = {metric: self.differences[metric].low for metric in DECIDING}
        return [metric for metric, low in lows.items() if low is None or low <= -self.margin]


def judge(frames: FrameSet, readers: Panel, model: Panel, margin: float = DEFAULT_MARGIN) -> Verdict:
    """Hold a model to the readers' mean sensitivity and specificity. `margin` is in percentage points."""
    check_margin(margin)
    differences = difference_intervals(frames, readers, model)
    group, alone = jackknife_of(frames, readers).totals, jackknife_of(frames, model).totals
    percentiles = {metric: _percentile(alone.metric(metric)[0], group.metric(metric)) for metric in RANKED}
    return Verdict(differences, percentiles, margin)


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
