"""95% intervals for a group's means, and for a model minus them, that allow for readers and for cases."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.counts import FrameSet
from scoring.jackknife import Cases, Jackknife, effective_number
from scoring.metrics import COUNTS, METRICS
from scoring.mrmc import Analysis, Values, half_width, jackknife_variance

# The limits come from simulation: see docs/uncertainty.md.
MIN_READERS = 5
MIN_CASES = 5
MIN_CASES_MOSTLY_LESIONS = 10
# A model may fail on a whole video, and a few long videos that it passes do not show how often.
MOST_TRIALS_PER_CASE = 4
Z = 1.959963984540054


@dataclass(frozen=True)
class Panel:
    """Complete readings: lesions found and false points, as (readers, frames). A model is one row."""

    tp: NDArray[np.integer]
    fp: NDArray[np.integer]


@dataclass(frozen=True)
class Interval:
    """Where `low` and `high` are None, `why` says why in a sentence."""

    estimate: float | None
    low: float | None = None
    high: float | None = None
    why: str = ""


@dataclass(frozen=True)
class Measured:
    """One metric of a group or a model: its analysis, its trials, its ceiling and its effective cases."""

    analysis: Analysis
    trials: Values
    top: float
    cases: float
    most_trials: float

    @classmethod
    def of(cls, jackknife: Jackknife, metric: str) -> "Measured":
        cases = jackknife.cases
        top = math.inf if metric == "fp" else cases.sizes(metric).sum() if metric in COUNTS else 100
        worth = effective_number(cases.scarcest(metric)[0])
        most = MOST_TRIALS_PER_CASE * effective_number(cases.sizes(metric))
        return cls(jackknife.analyse(metric), jackknife.trials(metric), float(top), worth, most)

    def design_effect(self, variance: Values) -> Values:
        """One reading's variance over what independent trials would give. NaN without an error to go by."""
        estimate = self.analysis.estimate
        with np.errstate(invalid="ignore", divide="ignore"):
            per_trial = 1 if math.isinf(self.top) else (self.top - estimate) / self.trials
            return variance / (estimate * per_trial)

    @property
    def clustering(self) -> Values:
        """The readers' design effect, at least 1.

        At most, and where readers made no error to go by, each case counts as a single trial.
        """
        effect = self.design_effect(self.analysis.within + self.analysis.covariance)
        with np.errstate(invalid="ignore", divide="ignore"):
            least = np.maximum(self.trials / self.most_trials, 1)
            return np.maximum(np.fmin(effect, self.trials / self.cases), least)


def group_intervals(
    frames: FrameSet, readers: Panel, metrics: Iterable[str] = METRICS
) -> dict[str, Interval]:
    """The group's mean of each metric, with its interval."""
    group = jackknife_of(frames, readers)
    return {metric: _interval(metric, group) for metric in metrics}


def difference_intervals(
    frames: FrameSet, readers: Panel, model: Panel, metrics: Iterable[str] = METRICS
) -> dict[str, Interval]:
    """The model's value minus the group's mean for each metric, with its interval."""
    if len(model.tp) != 1:
        raise ValueError(f"A model is a panel of one row, not {len(model.tp)}.")
    group, alone = jackknife_of(frames, readers), jackknife_of(frames, model)
    return {metric: _interval(metric, group, alone) for metric in metrics}


def jackknife_of(frames: FrameSet, panel: Panel) -> Jackknife:
    if not panel.tp.shape == panel.fp.shape == (len(panel.tp), len(frames.lesions)):
        raise ValueError(f"A panel's counts must both be (readers, {len(frames.lesions)} frames).")
    return Jackknife(frames, panel.tp, panel.fp)


def bounds(group: Measured, model: Measured | None = None) -> tuple[Values, Values, Values]:
    """The estimate and its two bounds, whether or not there are enough readers and cases to trust them."""
    analysis, trials, clustering = group.analysis, group.trials, group.clustering
    below, above = analysis.estimate, group.top - analysis.estimate
    if model is not None:
        # A difference falls when the model falls or the readers rise, whichever has further to go.
        own = model.analysis.estimate
        below, above = np.maximum(own, above), np.maximum(group.top - own, below)
        analysis, trials = analysis.taken_from(model.analysis), np.minimum(trials, model.trials)
        # A model that fails on whole cases has shown less than its number of trials suggests.
        effect = model.design_effect(jackknife_variance(model.analysis.shifts))
        clustering = np.fmax(clustering, np.minimum(effect, model.trials / max(model.cases, 1)))
    readers = analysis.readers
    width = half_width(analysis.between / readers, readers - 1, analysis.covariance, group.cases - 1)
    # A ratio over few cases is biased. The estimate stays the plain mean, so the bound gives way instead.
    down = reach(width + np.maximum(analysis.bias, 0), below, trials, clustering)
    up = reach(width - np.minimum(analysis.bias, 0), above, trials, clustering)
    return analysis.estimate, analysis.estimate - down, analysis.estimate + up


def reach(width: Values, room: Values, trials: Values, clustering: Values | float = 1) -> Values:
    """How far a bound lies from the estimate, given the t interval's half-width and the room on that side.

    A few lesions may by chance include no hard one, and then look both easy and alike. So, as in Wilson's
    interval, a bound h away is judged by the variance that would hold there, had a share h / room of the
    trials fallen at the end of the range: h² = width² + clustering Z² h (room - h) / trials. With no width or
    clustering this is Wilson's bound for 0 of n. False points have no ceiling, and get a Poisson count's.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        endless = np.isinf(room)
        a = 1 + np.where(endless, 0, clustering * Z**2 / trials)
        b = clustering * Z**2 * np.where(endless, 1, room / trials)
        return np.clip((b + np.sqrt(b**2 + 4 * a * width**2)) / (2 * a), 0, np.maximum(room, 0))


def least_cases(cases: Cases, metric: str) -> int:
    """Where most frames hold lesions, specificity sets many points against few frames, and is very skewed."""
    skewed = metric in ("spec", "fpr", "bac") and 0 < 2 * cases.clear.sum() < cases.frames.sum()
    return MIN_CASES_MOSTLY_LESIONS if skewed else MIN_CASES


def shortage(cases: Cases, metric: str, readers: int) -> str:
    """Why these readers and cases are too few for an interval on the metric, or "" if they are enough."""
    sizes, kind = cases.scarcest(metric)
    count, worth = np.count_nonzero(sizes), effective_number(sizes)
    least = least_cases(cases, metric)
    if count < least:
        return f"An interval needs at least {least} cases{kind}, and there {_are(int(count))}."
    if worth < least:
        return (
            f"The {count} cases{kind} are so unequal in size that they count as "
            f"{math.floor(10 * worth) / 10:g}, and an interval needs at least {least}."
        )
    if readers < MIN_READERS:
        return f"An interval needs at least {MIN_READERS} readers with a value, and there {_are(readers)}."
    return ""


def _interval(metric: str, readers: Jackknife, alone: Jackknife | None = None) -> Interval:
    group = Measured.of(readers, metric)
    model = None if alone is None else Measured.of(alone, metric)
    estimate = float(group.analysis.estimate)
    if math.isnan(estimate):
        return Interval(None, why=_undefined(readers.cases, metric, "any reader"))
    if model is not None and math.isnan(estimate := float(model.analysis.estimate) - estimate):
        return Interval(None, why=_undefined(readers.cases, metric, "the model"))
    if why := shortage(readers.cases, metric, int(group.analysis.readers)):
        return Interval(estimate, why=why)
    _, low, high = bounds(group, model)
    return Interval(estimate, float(low), float(high))


def _undefined(cases: Cases, metric: str, whom: str) -> str:
    if metric in ("sens", "fnr", "adr", "bac") and not cases.lesions.any():
        return "It cannot be measured without lesions."
    if metric not in ("sens", "fnr", "adr", "acc", "ppv", *COUNTS) and not cases.clear.any():
        return "It cannot be measured without lesion-free frames."
    return f"It is not defined for {whom}."


def _are(count: int) -> str:
    return {0: "are none", 1: "is only one"}.get(count, f"are only {count}")
