"""Empirical ROC and wAFROC curves, and the areas under them. Both rank positives against lesion-free frames."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scoring.rules.frames import FrameSet

Values = NDArray[np.float64]


@dataclass(frozen=True)
class Roc:
    """The ratings of positives, (readers, frames with a lesion) or (readers, lesions), and of lesion-free frames.

    `frame` gives each positive's frame. Every frame with a lesion weighs 1, which its positives share equally.
    """

    frames: FrameSet
    positive: Values
    frame: NDArray[np.intp]
    negative: Values

    @property
    def is_defined(self) -> bool:
        return bool(self.positive.shape[1] and self.negative.shape[1])

    def among(self, only: NDArray[np.bool_]) -> "Roc":
        """On the frames that `only` marks."""
        kept, negative = only[self.frame], self.negative[:, only[self.frames.lesions == 0]]
        frame = (only.cumsum() - 1)[self.frame[kept]]
        return Roc(self.frames.take(np.flatnonzero(only)), self.positive[:, kept], frame, negative)

    @cached_property
    def weights(self) -> Values:
        return 1 / np.bincount(self.frame)[self.frame]

    @cached_property
    def areas(self) -> Values:
        """For each reader, the chance that a positive outranks a negative, from 0 to 1. Ties count half."""
        if not self.is_defined:
            return np.full(len(self.positive), np.nan)
        return self.wins().mean(1) / self.negative.shape[1]

    def wins(self, within_case: bool = False) -> Values:
        """The negatives that each frame with a lesion outranks, as (readers, such frames)."""
        clear = self.frames.lesions == 0
        groups = np.append(self.frames.case[self.frame], self.frames.case[clear]) if within_case else None
        lower, tied = _lower_and_tied(self.positive, self.negative, np.ones(clear.sum()), groups)
        _, starts, sizes = np.unique(self.frame, return_index=True, return_counts=True)
        return np.add.reduceat(lower + tied / 2, starts, 1) / sizes

    def losses(self) -> Values:
        """The weight of the positives that outrank each negative, as (readers, negatives)."""
        higher, tied = _lower_and_tied(-self.negative, -self.positive, self.weights)
        return higher + tied / 2

    def mean_curve(self, readers: NDArray[np.bool_]) -> Values:
        """These readers' mean height at every false positive fraction, as (corners, 2). It has their mean area."""
        # Every reader's curve is straight while it crosses one negative, so two corners for each are exact.
        negative, count = np.sort(-self.negative[readers], 1), self.negative.shape[1]
        higher, tied = _lower_and_tied(negative, -self.positive[readers], self.weights)
        passed, equals = _lower_and_tied(negative, negative, np.ones(count))
        heights = [(higher + tied * (np.arange(count) + end - passed) / equals).mean(0) for end in (0, 1)]
        up = np.column_stack(heights).ravel() / np.count_nonzero(self.frames.lesions)
        return np.column_stack([np.repeat(np.arange(count + 1) / count, 2), [0, *up, 1]])


def _lower_and_tied(
    values: Values, others: Values, weights: Values, groups: NDArray[np.intp] | None = None
) -> tuple[Values, Values]:
    """For each value, the weight of the others in its row that are lower, and of those that equal it.

    `groups` numbers the values' columns and then the others'. With it, only others of a value's group count.
    """
    both, count = np.hstack([values, others]), values.shape[1]
    order = both.argsort() if groups is None else np.lexsort((both, np.broadcast_to(groups, both.shape)))
    groups = np.zeros(both.shape[1], np.intp) if groups is None else groups
    ranked, weight = np.take_along_axis(both, order, 1), np.append(np.zeros(count), weights)[order]
    through = weight.cumsum(1)
    before = through - weight
    opens_group = np.diff(np.sort(groups), prepend=-1) > 0
    opens_tie = opens_group | (ranked != np.roll(ranked, 1, 1))
    base, start = (np.maximum.accumulate(before * opens, 1) for opens in (opens_group, opens_tie))
    end = np.minimum.accumulate(np.where(np.roll(opens_tie, -1, 1), through, np.inf)[:, ::-1], 1)[:, ::-1]
    places = np.empty_like(order)
    np.put_along_axis(places, order, np.arange(both.shape[1]), 1)
    lower, tied = (np.take_along_axis(part, places[:, :count], 1) for part in (start - base, end - start))
    return lower, tied
