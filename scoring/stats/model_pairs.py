"""One model minus another on the same frames, by the Bayesian bootstrap over cases that `bootstrap` describes.

For each bound, the added case is one model's worst and the other's best. p is the least level at which the
interval leaves out 0. Where each case is one lesion, that of sensitivity is McNemar's exact test.
"""

import math
from typing import NamedTuple

import numpy as np

from scoring.mrmc import Values
from scoring.rules.clips.reactions import HORIZON_SECONDS
from scoring.rules.frames import FrameSet
from scoring.rules.metrics import ALARM_RATE
from scoring.stats.bootstrap import Draws, Posterior
from scoring.stats.intervals import Interval, Panel, case_counts, holding, no_cases, unmeasurable
from scoring.stats.reaction_times import TO_SECONDS, time_left


class ModelDifference(NamedTuple):
    """Each model's value, the interval of a minus b on new cases, and its two-sided p. Undefined ones are NaN."""

    a: float
    b: float
    interval: Interval
    p: float = math.nan

    def scaled(self, factor: float, origin: float = 0) -> "ModelDifference":
        a, b = (origin + factor * own for own in (self.a, self.b))
        return ModelDifference(a, b, self.interval.scaled(factor), self.p)


class ModelPair:
    """Each panel has one row."""

    def __init__(self, frames: FrameSet, a: Panel, b: Panel) -> None:
        self._frames, self._counts = frames, [case_counts(frames, one) for one in (a, b)]
        order = np.lexsort(np.vstack([one.average for one in self._counts]))
        self._posteriors = [Posterior(one, True, order) for one in self._counts]

    def of(self, metric: str) -> ModelDifference:
        frames = self._frames
        if metric == ALARM_RATE:
            return self.of("fp").scaled(60 / float(frames.seconds.sum()))
        a, b = (float(one.totals.metric(metric)[0]) for one in self._counts)
        why = unmeasurable(frames, metric)
        if math.isnan(a - b):
            return ModelDifference(a, b, Interval(None, why=why or "It is not defined for both models."))
        if why or not frames.cases_known:
            return ModelDifference(a, b, Interval(a - b, why=why or no_cases(frames)))
        first, second = (one.on_new_cases(metric) for one in self._posteriors)
        draws = first - second
        return ModelDifference(a, b, Interval(a - b, *holding(draws, (a - b, a - b))), _p(draws, a - b))


def reaction_difference(clips: FrameSet, a: Values, b: Values) -> ModelDifference:
    """Of the restricted means. The seconds are (1, lesions)."""
    return (
        ModelPair(clips.by_lesion(), time_left(a), time_left(b))
        .of("sens")
        .scaled(TO_SECONDS, HORIZON_SECONDS)
    )


def _p(draws: Draws, estimate: float) -> float:
    """Under the significance level exactly where the interval leaves out 0."""
    against = draws.low <= 0 if estimate > 0 else draws.high >= 0
    return min(2 * (1 + int(against.sum())) / (1 + against.size), 1.0) if estimate else 1.0
