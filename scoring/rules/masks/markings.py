"""Applying what was decided for a set to one of its masks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.rules.lesions import MIN_LESION_AREA
from scoring.rules.masks.mask import Marked, Mask, Value, brightness
from scoring.rules.masks.soft_edges import number_marks
from scoring.rules.masks.stats import MaskStats
from scoring.rules.regions import find_regions


@dataclass(frozen=True)
class Marking:
    """Which of one mask's pixels are lesion: those of the values `kept`.

    A mask with soft edges also needs `half` of full scale, its `background` and all its `marks`. Without
    marks it is cut at half. Equal markings give equal pixels, so a mask need not be read twice.
    """

    kept: tuple[Value, ...] = ()
    half: int = 0
    background: Value = 0
    marks: tuple[Value, ...] = ()

    def numbers(self, mask: Mask) -> NDArray:
        """The marked pixels or, where several values are kept, a number from 1 for each."""
        if mask.explicit:
            return mask.values
        if not self.half:
            codes, wanted = mask.codes, [mask.code_of(value) for value in self.kept]
        elif self.marks:
            codes = number_marks(mask, self.background, self.marks, self.half)
            wanted = [self.marks.index(value) + 1 for value in self.kept]
        elif brightness(self.background) < self.half:
            return mask.values >= self.half
        else:
            return mask.values < self.half
        if len(wanted) <= 1:
            return codes == wanted[0] if wanted else np.zeros(codes.shape, bool)
        numbers = np.zeros(codes.shape, np.uint16)
        for number, code in enumerate(wanted, 1):
            numbers[codes == code] = number
        return numbers


def usual_marking(mask: MaskStats) -> Marking:
    """The marking of a mask in an ordinary set, whose background is 0 and whose other values all count."""
    return (
        Marking(tuple(value for value in mask.values if value != 0)) if mask.exact else Marking((), mask.half)
    )


def joined(numbers: NDArray) -> Marked:
    return numbers.astype(bool, copy=False)


def values_touch(numbers: NDArray, name: str) -> bool:
    """Whether there are more lesions with each number kept apart than with all joined."""
    if numbers.dtype == bool:
        return False
    apart, together = (find_regions(one, name).areas >= MIN_LESION_AREA for one in (numbers, joined(numbers)))
    return bool(apart.sum() > together.sum())
