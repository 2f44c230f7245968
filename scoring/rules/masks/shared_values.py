"""Making the values of a set's masks comparable, where editors and compression have changed them."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.rules.masks.mask import NOISE, Value, brightness, contrast
from scoring.rules.masks.stats import MaskStats

SAME = 24  # JPEG shifts a painted colour by less than this.


def agreed_indices(masks: Sequence[MaskStats]) -> dict[Value, int]:
    """Each value's palette index, or none at all if the palettes disagree, as they do once an editor has saved one."""
    pairs = {pair for mask in masks for pair in mask.indices.items()}
    indices = dict(pairs)
    return indices if len(pairs) == len(indices) == len(set(indices.values())) else {}


def with_shared_values(masks: Sequence[MaskStats]) -> list[MaskStats]:
    """The masks, with one value for a colour that compression has shifted a little differently in each."""
    masks = _with_black(masks)
    known = {value for mask in masks if mask.exact for value in mask.values}
    shared: dict[Value, Value] = {0: 0, 255: 255}
    found = [(extent, value) for mask in masks if not mask.exact for value, extent in mask.values.items()]
    for extent, value in sorted(found, key=lambda pair: -pair[0].area):
        if value not in shared:
            nearest = min(known, key=lambda other: contrast(value, other), default=value)
            # A small lesion's colour is known only roughly.
            shared[value] = (
                nearest if contrast(value, nearest) < SAME * (1 if extent.painted else 3) else value
            )
        if extent.painted:
            known.add(shared[value])
    return [
        mask
        if mask.exact or all(shared[value] == value for value in mask.values)
        else replace(
            mask, values={shared[value]: extent for value, extent in reversed([*mask.values.items()])}
        )
        for mask in masks
    ]


def _with_black(masks: Sequence[MaskStats]) -> Sequence[MaskStats]:
    """Among bright masks, one that is nearly black all over is black: JPEG can turn 0 into 1."""
    if all(mask.peak < 128 for mask in masks):
        return masks
    labels = {0, *(value for mask in masks if len(mask.values) > 1 for value in mask.values)}
    return [
        replace(mask, values={0: next(iter(mask.values.values()))})
        if labels.isdisjoint(mask.values) and 0 < max(map(brightness, mask.values)) < NOISE
        else mask
        for mask in masks
    ]
