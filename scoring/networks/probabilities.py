"""From a network's output to the probability of a lesion, and whether its values fit what was declared."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.networks.settings import CLASSES, LOGITS, PROBABILITIES
from scoring.rules.masks.mask import MAX_LABEL

SLACK = 0.01  # Half precision leaves probabilities this far outside 0..1.
OVERSHOOT = 0.25  # And so does bicubic resizing, at a sharp edge.


@dataclass(frozen=True)
class OutputRange:
    """The values in some of a network's outputs. Those of single frames add up to the whole run's.

    `numbers` are the different values, while they could all be class numbers. `exclusive` says that the channels
    add up to 1, as after a softmax.
    """

    low: float = math.inf
    high: float = -math.inf
    channels: int = 1
    numbers: frozenset[int] | None = frozenset()
    exclusive: bool = True

    @classmethod
    def of(cls, planes: NDArray[np.float32]) -> "OutputRange":
        """The range of one frame's (channels, height, width). With any NaN, `low` is NaN."""
        low, high = float(planes.min()), float(planes.max())
        numbers = None
        if len(planes) == 1 and low >= 0 and low.is_integer() and high.is_integer():
            values = np.unique(planes)
            numbers = frozenset(map(int, values)) if (values == np.rint(values)).all() else None
        exclusive = len(planes) > 1 and low >= -OVERSHOOT and np.allclose(planes.sum(0), 1, atol=2 * SLACK)
        return cls(low, high, len(planes), numbers, exclusive)

    def __add__(self, other: "OutputRange") -> "OutputRange":
        numbers = None if self.numbers is None or other.numbers is None else self.numbers | other.numbers
        return OutputRange(
            min(self.low, other.low),
            max(self.high, other.high),
            other.channels,
            numbers if numbers is not None and len(numbers) <= MAX_LABEL else None,
            self.exclusive and other.exclusive,
        )

    def __str__(self) -> str:
        return f"from {self.low:.3g} to {self.high:.3g}"

    def fits(self, output: str) -> bool:
        """Whether these values can be of that kind. Logits that are never negative would mark every pixel."""
        if output == PROBABILITIES:
            return self.low >= -OVERSHOOT and self.high <= 1 + OVERSHOOT
        if output == CLASSES:
            return self.numbers is not None
        within_unit = self.low >= -SLACK and self.high <= 1 + SLACK
        # Scores that start near 0 and pass 1 are on a scale of their own, such as 0 to 255.
        own_scale = self.channels == 1 and -OVERSHOOT <= self.low <= 1 < self.high
        return not (within_unit or own_scale)

    @property
    def kind(self) -> str:
        """The kind of output that these values look like, or ""."""
        return next(filter(self.fits, (PROBABILITIES, LOGITS, CLASSES)), "")


def lesion_probability(
    planes: NDArray[np.float32], output: str, classes: Sequence[int]
) -> NDArray[np.float32]:
    """One frame's (height, width) map, from its (channels, height, width). One channel needs no `classes`."""
    if output == CLASSES:
        return (np.isin(planes[0], classes) if classes else planes[0] > 0).astype(np.float32)
    if output == LOGITS:
        # Some networks rule a class out with an infinite logit.
        planes = planes.clip(-1e30, 1e30)
        if len(planes) == 1:
            with np.errstate(over="ignore"):
                return 1 / (1 + np.exp(-planes[0]))
        odds = np.exp(planes - planes.max(0))
        return odds[list(classes)].sum(0) / odds.sum(0)
    if len(planes) == 1:
        return planes[0]
    chosen = planes[list(classes)]
    # Classes that each had a sigmoid can overlap, so they do not add up.
    return chosen.sum(0) if len(chosen) > 1 and OutputRange.of(planes).exclusive else chosen.max(0)
