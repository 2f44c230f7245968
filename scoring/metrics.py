"""A reader's or model's counts, summed into the paper's metrics (its section 2.6)."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.counts import Counts, FrameSet

COUNTS = ("tp", "tn", "fp", "fn")
METRICS = (*COUNTS, "sens", "spec", "acc", "bac", "ppv", "npv", "fnr", "fpr", "adr", "image_spec")


def percent(part: ArrayLike, whole: ArrayLike) -> NDArray[np.float64]:
    """0/0 is undefined, and comes back as NaN."""
    with np.errstate(invalid="ignore"):
        return 100 * np.asarray(part, float) / np.asarray(whole, float)


def reader_metrics(
    frames: FrameSet, counts: Counts, only: NDArray[np.bool_] | None = None
) -> NDArray[np.float64]:
    """A (readers, METRICS) table over the frames shown, or over those of them that `only` marks."""
    shown = counts.shown if only is None else counts.shown & only
    tp, tn, fp, fn = (cells.sum(1, where=shown) for cells in (counts.tp, counts.tn, counts.fp, counts.fn))
    clear = (shown & (frames.lesions == 0)).sum(1)
    # With no lesion-free frame there could be no true negative, so a rate of them says nothing.
    negatives = np.where(clear > 0, tn, np.nan)
    sens, spec = percent(tp, tp + fn), percent(negatives, negatives + fp)
    values = {
        "tp": tp,
        "tn": tn,
        "fp": fp,
        "fn": fn,
        "sens": sens,
        "spec": spec,
        "acc": percent(tp + tn, tp + tn + fp + fn),
        "bac": (sens + spec) / 2,
        "ppv": percent(tp, tp + fp),
        "npv": percent(negatives, negatives + fn),
        "fnr": percent(fn, tp + fn),
        "fpr": percent(fp, negatives + fp),
        "adr": percent(_cases(frames, shown & (counts.tp > 0)), _cases(frames, shown & (frames.lesions > 0))),
        "image_spec": percent(tn, clear),
    }
    return np.column_stack([values[metric] for metric in METRICS]).astype(float)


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
