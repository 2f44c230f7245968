"""A reader's or model's counts, summed into the paper's metrics (its section 2.6), and a group's means."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.rules.counts import Counts
from scoring.rules.frames import FrameSet

COUNTS = ("tp", "tn", "fp", "fn")
METRICS = (*COUNTS, "sens", "spec", "acc", "bac", "ppv", "npv", "fnr", "fpr", "adr", "image_spec")
# What clips add: false alarms over the length of all clips, and the restricted mean of `clips.reactions`.
ALARM_RATE, REACTION = "alarms_per_minute", "mean_reaction_5s"


def point_metrics(frames: FrameSet) -> tuple[str, ...]:
    """The metrics that follow from the counts on these frames or clips."""
    return (*METRICS, ALARM_RATE) if frames.timings else METRICS


def percent(part: ArrayLike, whole: ArrayLike) -> NDArray[np.float64]:
    """The part as a percentage of the whole. 0/0 is undefined, and comes back as NaN."""
    with np.errstate(invalid="ignore"):
        return 100 * np.asarray(part, float) / np.asarray(whole, float)


@dataclass(frozen=True)
class Totals:
    """Counts summed over frames, in arrays that broadcast together. `clear` counts lesion-free frames."""

    tp: NDArray[np.number]
    tn: NDArray[np.number]
    fp: NDArray[np.number]
    fn: NDArray[np.number]
    clear: NDArray[np.number]
    found_cases: NDArray[np.number]
    lesion_cases: NDArray[np.number]

    @property
    def negatives(self) -> NDArray[np.float64]:
        """The true negatives, or NaN where no frame is lesion-free, since a rate of them would say nothing."""
        return np.where(self.clear > 0, self.tn, np.nan)

    def metric(self, name: str) -> NDArray[np.float64]:
        return np.asarray(getattr(self, name), float) if name in COUNTS else RATES[name](self)


RATES: dict[str, Callable[[Totals], NDArray[np.float64]]] = {
    "sens": lambda n: percent(n.tp, n.tp + n.fn),
    "spec": lambda n: percent(n.negatives, n.tn + n.fp),
    "acc": lambda n: percent(n.tp + n.tn, n.tp + n.tn + n.fp + n.fn),
    "bac": lambda n: (n.metric("sens") + n.metric("spec")) / 2,
    "ppv": lambda n: percent(n.tp, n.tp + n.fp),
    "npv": lambda n: percent(n.negatives, n.tn + n.fn),
    "fnr": lambda n: percent(n.fn, n.tp + n.fn),
    "fpr": lambda n: percent(n.fp, n.negatives + n.fp),
    "adr": lambda n: percent(n.found_cases, n.lesion_cases),
    "image_spec": lambda n: percent(n.tn, n.clear),
}


def reader_metrics(
    frames: FrameSet, counts: Counts, only: NDArray[np.bool_] | None = None
) -> NDArray[np.float64]:
    """A (readers, METRICS) table over the frames shown, or over those of them that `only` marks."""
    shown = counts.shown if only is None else counts.shown & only
    tp, tn, fp, fn = (cells.sum(1, where=shown) for cells in (counts.tp, counts.tn, counts.fp, counts.fn))
    clear = (shown & (frames.lesions == 0)).sum(1)
    found_cases = _cases(frames, shown & (counts.tp > 0))
    totals = Totals(tp, tn, fp, fn, clear, found_cases, _cases(frames, shown & (frames.lesions > 0)))
    return np.column_stack([totals.metric(metric) for metric in METRICS])


def _cases(frames: FrameSet, marked: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Per reader, the number of cases with a marked frame."""
    reader, frame = np.nonzero(marked)
    cases = np.zeros(marked.shape, bool)
    cases[reader, frames.case[frame]] = True
    return cases.sum(1)


def named(values: NDArray[np.float64]) -> dict[str, float | None]:
    """A row of METRICS by name, with None where undefined and whole counts as int."""
    return {
        metric: None
        if math.isnan(value)
        else int(value)
        if metric in COUNTS and value.is_integer()
        else value
        for metric, value in zip(METRICS, values.tolist(), strict=True)
    }


def group_means(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Column means of a (readers, columns) table. Undefined cells are left out; an empty column is NaN."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, 0) / (~np.isnan(values)).sum(0)


def group_deviations(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The sample standard deviations that go with `group_means`. A column with under two values is NaN.

    >>> group_deviations(np.array([[1, 5], [3, np.nan], [5, np.nan]]))
    array([ 2., nan])
    """
    known = (~np.isnan(values)).sum(0)
    squares = np.nansum((values - group_means(values)) ** 2, 0)
    return np.sqrt(squares / np.where(known > 1, known - 1, np.nan))
