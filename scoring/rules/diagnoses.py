"""Diagnoses against the true ones: the confusion matrix, its rates, and Fleiss' kappa."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from scoring.rules.metrics import percent
from scoring.rules.reader_agreement import MISSING, Votes

Mask = NDArray[np.bool_]
NO_ANSWER = -1


@dataclass(frozen=True)
class Rate:
    """`part` as a share of `whole`, both (readers, frames). `scope` marks the frames whose truth lets them count."""

    part: Mask
    whole: Mask
    scope: Mask

    @property
    def values(self) -> NDArray[np.float64]:
        """Each reader's, in percent."""
        return percent(self.part.sum(1), self.whole.sum(1))

    def among(self, only: Mask) -> "Rate":
        """On the frames that `only` marks."""
        return Rate(self.part[:, only], self.whole[:, only], self.scope[only])


@dataclass(frozen=True)
class Diagnoses:
    """`truth` is (frames,) and `given` is (readers, frames), as indices of the classes. `counted` marks the trials.

    NO_ANSWER is never right, and names no class: it lowers accuracy, sensitivity and specificity, and is in
    no predictive value.
    """

    classes: int
    truth: NDArray[np.intp]
    given: NDArray[np.int16]
    counted: Mask

    def among(self, trials: Mask) -> "Diagnoses":
        return replace(self, counted=self.counted & trials)

    @property
    def answered(self) -> Mask:
        return self.given != NO_ANSWER

    @property
    def readers(self) -> Mask:
        """Those who have a trial that counts."""
        return np.any(self.counted, 1)

    def share(self, trials: Mask, scope: Mask | None = None) -> Rate:
        """Of the counted trials, or of those on the frames that `scope` marks."""
        scope = np.ones(len(self.truth), bool) if scope is None else scope
        return Rate(trials & self.counted & scope, self.counted & scope, scope)

    def accuracy(self) -> Rate:
        return self.share(self.given == self.truth)

    def sensitivity(self, of: int) -> Rate:
        return self.share(self.given == of, self.truth == of)

    def specificity(self, of: int) -> Rate:
        return self.share(self.answered & (self.given != of), self.truth != of)

    def ppv(self, of: int) -> Rate:
        return self.among(self.given == of).share(self.truth == of)

    def npv(self, of: int) -> Rate:
        return self.among(self.answered & (self.given != of)).share(self.truth != of)

    def confusion(self) -> NDArray[np.intp]:
        """Counts over all readers: a row for each true class, a column for each given one and a last for none."""
        width = self.classes + 1
        cells = (self.truth * width + self.given % width)[self.counted]
        return np.bincount(cells, minlength=self.classes * width).reshape(self.classes, width)

    @property
    def votes(self) -> Votes:
        return Votes(np.where(self.counted & self.answered, self.given, MISSING), self.classes)

    def kappa(self) -> float:
        """Fleiss' kappa of the answers given, in Gwet's form for frames with unequal numbers of them.

        It is NaN where no frame has two answers, or all answers are the same.
        """
        return float(self.votes.coefficients()["kappa"])
