"""Each metric again with one whole case left out, and how many cases a metric rests on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.counts import FrameSet
from scoring.metrics import COUNTS, Totals
from scoring.mrmc import Analysis, Values, analyse

ON_LESIONS = ("tp", "fn", "sens", "fnr", "adr")
ON_CLEAR_FRAMES = ("tn", "image_spec")


@dataclass(frozen=True)
class Cases:
    """Per case: its frames, its lesions and its lesion-free frames."""

    frames: NDArray[np.int32]
    lesions: NDArray[np.int32]
    clear: NDArray[np.int32]

    @classmethod
    def of(cls, frames: FrameSet) -> "Cases":
        each = (np.ones_like(frames.lesions), frames.lesions, frames.lesions == 0)
        return cls(*(by_case(frames, cells) for cells in each))

    def sizes(self, metric: str) -> NDArray[np.int32]:
        """How much of what the metric counts each case holds. A case with none cannot move it."""
        if metric in ON_LESIONS:
            return self.lesions
        return self.clear if metric in ON_CLEAR_FRAMES else self.frames

    def scarcest(self, metric: str) -> tuple[NDArray[np.int32], str]:
        """Of the kinds of case that the metric needs, the one in shortest supply: its sizes and its name."""
        lesions, clear = (self.lesions, " with lesions"), (self.clear, " with lesion-free frames")
        if metric == "adr":
            return np.minimum(self.lesions, 1), lesions[1]
        if metric in ON_LESIONS:
            return lesions
        if metric in (*ON_CLEAR_FRAMES, "spec", "fpr"):
            return clear
        kinds = [(self.frames, "")]
        if metric != "fp":
            kinds += [kind for kind in ([lesions] if metric == "ppv" else [lesions, clear]) if kind[0].any()]
        return min(kinds, key=lambda kind: effective_number(kind[0]))


class Jackknife:
    """Complete readings summed by case. `tp` and `fp` are (readers, frames), after any axes of studies."""

    def __init__(self, frames: FrameSet, tp: NDArray[np.integer], fp: NDArray[np.integer]) -> None:
        self.cases = cases = Cases.of(frames)
        found, wrong = by_case(frames, tp), by_case(frames, fp)
        passed = by_case(frames, (frames.lesions == 0) & (fp == 0))
        parts = (found, passed, wrong, cases.lesions - found, cases.clear, found > 0, cases.lesions > 0)
        sums = [part.sum(-1, dtype=np.int32) for part in parts]
        self.totals = Totals(*sums)
        self._without = Totals(*(whole[..., None] - part for whole, part in zip(sums, parts, strict=True)))

    def analyse(self, metric: str) -> Analysis:
        sizes = self.cases.sizes(metric)
        left_out = self._without.metric(metric)
        if not sizes.all():
            left_out = left_out[..., sizes > 0]
        if metric in COUNTS:
            # A count is judged as a rate, for a set of this size: a smaller set is not a worse reading.
            left_out *= sizes.sum() / np.maximum(sizes.sum() - sizes[sizes > 0], 1)
        return analyse(self.totals.metric(metric), left_out)

    def trials(self, metric: str) -> Values:
        """The number of lesions, frames or points behind a typical reader's value."""
        n = self.totals
        lesions, negatives = n.tp + n.fn, n.tn + n.fp
        each = {
            "spec": negatives,
            "fpr": negatives,
            "acc": lesions + negatives,
            "bac": 2 * np.minimum(lesions, negatives),
            "ppv": n.tp + n.fp,
            "npv": n.tn + n.fn,
            "adr": n.lesion_cases,
        }.get(metric, self.cases.sizes(metric).sum())
        return (each + np.zeros(n.tp.shape)).sum(-1) / max(n.tp.shape[-1], 1)


def by_case(frames: FrameSet, cells: NDArray[np.integer] | NDArray[np.bool_]) -> NDArray[np.int32]:
    """Sum the last axis, which runs through the frames, within each case."""
    order = np.argsort(frames.case, kind="stable")
    starts = np.flatnonzero(np.diff(frames.case[order], prepend=-1))
    return np.add.reduceat(cells.take(order, -1), starts, -1, dtype=np.int32)


def effective_number(sizes: NDArray[np.int32]) -> float:
    """Kish's count of equal cases that these are worth. One case with most of the frames brings it near 1."""
    weights = sizes.astype(float)
    return float(weights.sum() ** 2 / (weights @ weights)) if weights.any() else 0.0
