"""From a mask to its regions, once the set's values are decided."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.rules.lesions import Truth, lesions_by_number, without_specks
from scoring.rules.masks.hollow import Hollowness, filled, hollowness
from scoring.rules.masks.markings import Marking, joined, values_touch
from scoring.rules.masks.mask import Marked, Mask, Value
from scoring.rules.regions import find_regions


@dataclass(frozen=True)
class TracedMask:
    """A mask's lesions with the value of each, and the signs that they are not what its author meant."""

    truth: Truth
    touching: bool
    hollow: Hollowness
    values: tuple[Value, ...]
    numbered: bool = False


def trace(
    mask: Mask, marking: Marking, instances: bool | None, fill: bool | None
) -> tuple[TracedMask, Marked]:
    """The lesions, and the marked pixels from which they came."""
    numbers = marking.numbers(mask)
    if mask.numbered:
        truth = lesions_by_number(numbers, mask.name)
        return TracedMask(truth, False, Hollowness(), tuple(_numbers_of(truth, numbers)), True), joined(
            numbers
        )
    if fill:
        numbers = filled(numbers, mask.name)
    marked = joined(numbers)
    regions = find_regions(numbers if instances else marked, mask.name)
    touching = not instances and values_touch(numbers, mask.name)
    truth, kept = without_specks(regions), marking.kept or (255,)
    values = tuple(kept[number - 1] for number in _numbers_of(truth, numbers))
    return TracedMask(truth, touching, hollowness(regions), values), marked


def _numbers_of(truth: Truth, numbers: NDArray) -> list[int]:
    """The number at each lesion's first pixel."""
    first_runs = np.unique(truth.runs.numbers, return_index=True)[1]
    return list(map(int, numbers[np.divmod(truth.runs.starts[first_runs], numbers.shape[1] + 1)]))


def hollow_masks(masks: Sequence[TracedMask]) -> list[int]:
    """The indices of a set's masks that hold outlines in place of lesions."""
    likely, lesions = (
        sum(mask.hollow.likely for mask in masks),
        sum(len(mask.truth.lesions) for mask in masks),
    )
    if any(mask.hollow.sure for mask in masks) or (likely > 1 and 2 * likely > lesions):
        return [at for at, mask in enumerate(masks) if mask.hollow.likely]
    return []


def ready_to_cut(mask: Mask, marking: Marking | None, instances: bool | None) -> tuple[Mask, bool]:
    """A prediction as `find_centroids` takes it, and whether values were joined. A soft map has no marking."""
    if marking is None:
        return (Mask(mask.name, joined(mask.values)) if mask.explicit else mask), False
    numbers = marking.numbers(mask)
    if instances or mask.numbered:
        return Mask(mask.name, numbers), False
    return Mask(mask.name, joined(numbers)), values_touch(numbers, mask.name)
