"""Complete readings summed by case. Arrays may carry axes of separate studies before the readers'."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.rules.frames import FrameSet
from scoring.rules.metrics import Totals

# Whole numbers, except for seconds and for lesions that count in part.
Sizes = NDArray[Any]


@dataclass(frozen=True)
class Cases:
    """Per case: its frames, its lesions and its lesion-free frames, and the seconds of those that are clips."""

    frames: Sizes
    lesions: Sizes
    clear: Sizes
    seconds: Sizes | None = None

    @classmethod
    def of(cls, frames: FrameSet) -> "Cases":
        each = (np.ones_like(frames.lesions), frames.lesions, frames.lesions == 0)
        seconds = by_case(frames, frames.seconds) if frames.timings else None
        counted, lesions, clear = (by_case(frames, cells) for cells in each)
        return cls(counted, lesions, clear, seconds)

    @property
    def exposure(self) -> Sizes:
        """What false points are a rate of."""
        return self.frames if self.seconds is None else self.seconds


class CaseCounts:
    """`tp` and `fp` are (readers, frames). `totals` has an entry for each reader."""

    def __init__(
        self, frames: FrameSet, tp: NDArray[np.number] | NDArray[np.bool_], fp: NDArray[np.integer]
    ) -> None:
        self.cases = cases = Cases.of(frames)
        self.readers = tp.shape[-2]
        found, wrong = by_case(frames, tp), by_case(frames, fp)
        self.false = wrong
        passed = by_case(frames, (frames.lesions == 0) & (fp == 0))
        each = (found, passed, wrong, cases.lesions - found, cases.clear, found > 0, cases.lesions > 0)
        self._parts = np.broadcast_arrays(*each)
        self.totals = Totals(*(part.sum(-1) for part in self._parts))

    @cached_property
    def average(self) -> NDArray[np.float64]:
        """The mean over readers, as (the fields of `Totals` and then the exposure, cases)."""
        means = [part.sum(-2) / max(self.readers, 1) for part in self._parts]
        return np.stack(np.broadcast_arrays(*means, self.cases.exposure))

    def without_each_case(self) -> Totals:
        """Each reader's totals without each case in turn, as (readers, cases), for a jackknife."""
        return Totals(*(part.sum(-1, keepdims=True) - part for part in self._parts))


def by_case(frames: FrameSet, cells: NDArray[np.number] | NDArray[np.bool_]) -> Sizes:
    """Sum the last axis, which runs through the frames, within each case."""
    order = np.argsort(frames.case, kind="stable")
    starts = np.flatnonzero(np.diff(frames.case[order], prepend=-1))
    return np.add.reduceat(
        cells.take(order, -1), starts, -1, dtype=float if cells.dtype.kind == "f" else np.int32
    )


def typical_size(sizes: Sizes) -> float:
    """The size of the case that a lesion or frame drawn at random lies in, on average.

    >>> typical_size(np.array([1, 1, 0, 8]))
    6.6
    """
    return float(np.square(sizes, dtype=float).sum() / (sizes.sum() or 1))


def effective_number(sizes: Sizes) -> float:
    """Kish's count of equal cases that these are worth. One case with most of the frames brings it near 1."""
    return float(sizes.sum() / typical_size(sizes)) if sizes.any() else 0.0
