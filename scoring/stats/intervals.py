"""95% intervals for a group's means, and for a model minus them: on new cases, and on the study's own frames."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.rules.frames import FrameSet
from scoring.rules.metrics import ALARM_RATE, point_metrics
from scoring.stats.bootstrap import Draws, Posterior, mean_and_error
from scoring.stats.cases import CaseCounts

MIN_READERS = 5
_NO_CASES = "Not every {} has a case (its patient or video), so nothing is claimed about new cases."
NO_CASES = _NO_CASES.format("frame")
NEED_LESIONS = ("tp", "fn", "sens", "fnr", "bac", "ppv", "npv", "adr")
NEED_CLEAR_FRAMES = ("tn", "spec", "fpr", "bac", "npv", "image_spec")

Bounds = tuple[float, float]


@dataclass(frozen=True)
class Panel:
    """Complete readings: lesions found and false points, as (readers, frames). A model is one row."""

    tp: NDArray[Any]
    fp: NDArray[np.integer]


@dataclass(frozen=True)
class Interval:
    """`low` and `high` hold for new readers of new cases, `set_low` and `set_high` for new readers of these frames.

    Where `low` and `high` are None, `why` says why in a sentence.
    """

    estimate: float | None
    low: float | None = None
    high: float | None = None
    why: str = ""
    set_low: float | None = None
    set_high: float | None = None

    def bounds(self, on_set: bool = False) -> Bounds | None:
        low, high = (self.set_low, self.set_high) if on_set else (self.low, self.high)
        return None if low is None or high is None else (low, high)

    def scaled(self, factor: float, origin: float = 0) -> "Interval":
        """That of origin + factor × the value."""
        low, high, set_low, set_high, estimate = (
            None if value is None else origin + factor * value
            for value in (self.low, self.high, self.set_low, self.set_high, self.estimate)
        )
        if factor < 0:
            low, high, set_low, set_high = high, low, set_high, set_low
        return replace(self, estimate=estimate, low=low, high=high, set_low=set_low, set_high=set_high)


class Intervals:
    """The intervals of a group's means or, given a model, of the model's values minus them."""

    def __init__(self, frames: FrameSet, readers: Panel, model: Panel | None = None) -> None:
        if model and len(model.tp) != 1:
            raise ValueError(f"A model is a panel of one row, not {len(model.tp)}.")
        self.frames = frames
        self.readers, self.model = case_counts(frames, readers), case_counts(frames, model) if model else None

    def of(self, metric: str, growth: float = 1) -> Interval:
        """A metric's intervals, or those of `growth` times the cases if they gave the same results."""
        if metric == ALARM_RATE:
            return self.of("fp", growth).scaled(60 / float(self.frames.seconds.sum()))
        estimate, _, readers = map(float, mean_and_error(self.readers.totals.metric(metric)))
        lacking = unmeasurable(self.frames, metric)
        if math.isnan(estimate):
            return Interval(None, why=lacking or "It is not defined for any reader.")
        own = self.model.totals.metric(metric) if self.model else None
        if own is not None and math.isnan(estimate := float(own[0]) - estimate):
            return Interval(None, why="It is not defined for the model.")
        if why := lacking or too_few_readers(int(readers)):
            return Interval(estimate, why=why)
        group, *model = self._posteriors
        draws = group.on_these_frames(metric)
        on_set = holding(draws if own is None else Draws(own, own) - draws, (estimate, estimate))
        if not self.frames.cases_known:
            return Interval(estimate, None, None, no_cases(self.frames), *on_set)
        draws = group.on_new_cases(metric, growth)
        if model:
            draws = model[0].on_new_cases(metric, growth) - draws
        return Interval(estimate, *holding(draws, on_set), "", *on_set)

    @cached_property
    def _posteriors(self) -> list[Posterior]:
        both = [self.readers, *([self.model] if self.model else [])]
        # Cases draw their weights in the order of their counts, which no name or order of frames can change.
        order = np.lexsort(np.vstack([one.average for one in both]))
        return [Posterior(one, one is self.model, order) for one in both]


def group_intervals(
    frames: FrameSet, readers: Panel, metrics: Iterable[str] | None = None
) -> dict[str, Interval]:
    """The group's mean of each metric, with its intervals."""
    intervals = Intervals(frames, readers)
    return {metric: intervals.of(metric) for metric in metrics or point_metrics(frames)}


def model_intervals(frames: FrameSet, model: Panel, metrics: Iterable[str]) -> dict[str, Interval]:
    """A model's own values. Only its cases are a sample."""
    counts = case_counts(frames, model)
    posterior = Posterior(counts, True, np.lexsort(counts.average))

    def interval(metric: str) -> Interval:
        value, why = float(counts.totals.metric(metric)[0]), unmeasurable(frames, metric)
        if math.isnan(value):
            return Interval(None, why=why or "It is not defined for the model.")
        if why or not frames.cases_known:
            return Interval(value, why=why or no_cases(frames))
        return Interval(value, *holding(posterior.on_new_cases(metric), (value, value)))

    return {
        name: interval("fp").scaled(60 / float(frames.seconds.sum()))
        if name == ALARM_RATE
        else interval(name)
        for name in metrics
    }


def unmeasurable(frames: FrameSet, metric: str) -> str:
    """Why these frames cannot measure the metric, or "" if they can."""
    if metric in NEED_LESIONS and not frames.lesions.any():
        return "It cannot be measured without lesions."
    if metric in NEED_CLEAR_FRAMES and frames.lesions.all():
        return f"It cannot be measured without lesion-free {frames.noun}s."
    return ""


def case_counts(frames: FrameSet, panel: Panel) -> CaseCounts:
    if not panel.tp.shape == panel.fp.shape == (len(panel.tp), len(frames.lesions)):
        raise ValueError(f"A panel's counts must both be (readers, {len(frames.lesions)} frames).")
    return CaseCounts(frames, panel.tp, panel.fp)


def no_cases(frames: FrameSet) -> str:
    return _NO_CASES.format(frames.noun)


def too_few_readers(readers: int) -> str:
    """Why so many readers give no interval, or "" if they are enough."""
    if readers >= MIN_READERS:
        return ""
    there = {0: "are none", 1: "is only one"}.get(readers, f"are only {readers}")
    return f"An interval needs at least {MIN_READERS} readers with a value, and there {there}."


def holding(draws: Draws, inner: Bounds) -> Bounds:
    """The draws' bounds, widened to hold `inner`, so that chance cannot make a wider claim look surer."""
    low, high = draws.bounds()
    return min(float(low), inner[0]), max(float(high), inner[1])
