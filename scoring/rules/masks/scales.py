"""Full scale in a set of soft maps, which is decided over all of them and never by one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from scoring.errors import InputError
from scoring.rules.masks.mask import SLACK, Mask
from scoring.rules.masks.stats import MaskStats, logits_error

FAINT_JPEG = 8
NEARLY_FULL = 0.965  # Rounding down, JPEG or a later resize takes a little off a stretched map's peak.
FEWEST_STRETCHED = 4  # An honest model may well be sure of something on each of fewer frames.


@dataclass(frozen=True)
class Scale:
    """How a model's masks are cut. `full` is full scale for each depth, and is empty for hard masks."""

    full: dict[str, int]
    notes: list[str] = field(default_factory=list, compare=False)

    @property
    def soft(self) -> bool:
        return bool(self.full)

    def level(self, mask: Mask, threshold: float) -> float:
        """The lowest value that is marked. It has the mask's kind of number, which NumPy compares fastest."""
        if mask.values.dtype == bool:
            return True
        # Rounded, or 0.2 of 255 would lie just above 51.
        level = round(threshold * self.full[mask.depth], 9)
        return level if mask.depth == "float" else math.ceil(level)


HARD = Scale({})
PROBABILITIES = Scale({"float": 1})


def peaks_of(masks: Sequence[MaskStats]) -> dict[str, float]:
    """The highest value at each depth."""
    peaks: dict[str, float] = {}
    for mask in masks:
        peaks[mask.depth] = max(peaks.get(mask.depth, 0), mask.peak)
    return peaks


def full_scale(depth: str, peak: float) -> int:
    if depth == "float" and peak <= 1 + SLACK:
        return 1
    return 255 if peak <= 255 else 65535


def soft_scale(masks: Sequence[MaskStats]) -> Scale:
    peaks = peaks_of(masks)
    if 1 + SLACK < peaks.get("float", 0) < 128 and any(mask.fractions for mask in masks):
        raise logits_error(f"The predictions hold fractions up to {peaks['float']:g}")
    full = {depth: full_scale(depth, peak) for depth, peak in peaks.items()}
    notes = []
    if all(peak < full[depth] / 2 for depth, peak in peaks.items()):
        reached = " or ".join(f"{peak:g} of {full[depth]}" for depth, peak in peaks.items())
        notes.append(f"The maps reach only {reached}. If their full scale is another, rescale them.")
    if ones := [mask.name for mask in masks if mask.peak == 1 < full[mask.depth] and 1 in mask.values]:
        notes.append(
            f"Maps of only 0 and 1 count as empty, because others reach {max(peaks.values()):g}: "
            f"{len(ones)}, such as {ones[0]}."
        )
    return Scale(full, notes)


def refuse_faint_jpegs(masks: Sequence[MaskStats]) -> None:
    peak = max(mask.peak for mask in masks)
    if peak <= FAINT_JPEG and any(mask.lossy and mask.peak for mask in masks):
        raise InputError(
            f"The masks reach only {peak:g} of 255, like masks of 0 and 1 that JPEG has blurred. Save them as PNG."
        )


def look_stretched(masks: Sequence[MaskStats], scale: Scale) -> bool:
    """Whether every soft map reaches full scale, as it does when each is stretched by itself."""

    def spans(mask: MaskStats) -> bool:
        if mask.fractions:  # A sigmoid often rounds to 1, and hardly ever to 0.
            return mask.low == 0 and mask.peak >= scale.full[mask.depth] * (1 - SLACK)
        return mask.smooth and mask.peak >= scale.full[mask.depth] * NEARLY_FULL

    return scale.soft and len(masks) >= FEWEST_STRETCHED and all(map(spans, masks))
