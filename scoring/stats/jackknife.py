"""A metric of each reader, with what a jackknife over cases needs of it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.stats.cases import Sizes


@dataclass(frozen=True)
class Jackknife:
    """`values` is (readers,), and `left_out` is (readers, cases): each value again without that case.

    Only the cases that bear on the metric have a column, and which those are depends on the truth alone.
    `sizes` says how much of the metric each holds, in lesions, frames or seconds. An undefined value is NaN.
    Where a reader's answers decide which frames count, as in an NPV, `counted` has those, as (readers, cases).
    For false alarms, it has those.
    """

    values: NDArray[np.float64]
    left_out: NDArray[np.float64]
    sizes: Sizes
    counted: NDArray[np.int32] | None = None

    def of(self, readers: NDArray[np.intp]) -> "Jackknife":
        counted = None if self.counted is None else self.counted[readers]
        return Jackknife(self.values[readers], self.left_out[readers], self.sizes, counted)

    def scaled(self, factor: float, origin: float = 0) -> "Jackknife":
        """That of origin + factor × the metric."""
        values, left_out = (origin + factor * own for own in (self.values, self.left_out))
        return Jackknife(values, left_out, self.sizes, self.counted)
