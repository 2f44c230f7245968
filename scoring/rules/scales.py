"""What the values in a model's masks mean. That is decided over all of them, never by one."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.rules.masks import FEW_LEVELS, FLAT, MAX_LABEL, SLACK, Mask

RIPPLE = 64  # JPEG keeps a hard mask's values this near to black or white.
FAINT_JPEG = 8
SAMPLE_STEP = 32  # One row in so many is looked at first, which settles most soft maps.


@dataclass(frozen=True)
class Scale:
    """How a model's masks are read. `full` is full scale for each depth. In `labels`, all above 0 is marked."""

    full: dict[str, int]
    soft: bool
    labels: bool
    notes: list[str] = field(compare=False)

    def level(self, mask: Mask, threshold: float) -> float:
        """The lowest value that is marked. It has the mask's kind of number, which NumPy compares fastest."""
        if self.labels or mask.values.dtype == bool:
            return True
        # Rounded, or 0.2 of 255 would lie just above 51.
        level = round((threshold if self.soft else 0.5) * self.full[mask.depth], 9)
        return level if mask.depth == "float" else math.ceil(level)


HARD = Scale({}, False, True, [])
PROBABILITIES = Scale({"float": 1}, True, False, [])


def checked_peak(mask: Mask) -> float:
    """The mask's highest value. What no mask or probability map holds is refused."""
    values = mask.values
    low, high = float(values.min()), float(values.max())
    if not (math.isfinite(low) and math.isfinite(high)):
        raise InputError(f"{mask.name} holds NaN or infinity. Replace those values with probabilities.")
    if low < -SLACK or high > 65535 or (high > 255 and _has_fractions(values)):
        raise _logits(f"{mask.name} holds values from {low:g} to {high:g}")
    return high


@dataclass(frozen=True)
class ValueStats:
    """The values in some of a model's masks. Those of single masks add up to the model's."""

    peaks: dict[str, float] = field(default_factory=dict)  # By depth.
    levels: frozenset[tuple[str, float]] = frozenset()  # Above 0; collected while they are few.
    ones: int = 0  # The masks of only 0 and 1.
    first_of_ones: str = ""
    slopes: bool = False
    fractions: bool = False
    lossy: bool = False
    above_zero: int = 0
    flat: int = 0

    @classmethod
    def of(cls, mask: Mask) -> "ValueStats":
        values, depth = mask.values, mask.depth
        if values.dtype == bool:
            return cls()
        peaks = {depth: max(peak := checked_peak(mask), 0)}
        if peak <= 0:
            return cls(peaks)
        if mask.blur:
            return cls(peaks, slopes=_has_slopes(values, mask.blur), lossy=True)
        levels = frozenset((depth, level) for level in _levels(values))
        if not peak.is_integer() or _has_fractions(values):
            return cls(peaks, levels, fractions=True)
        if peak > MAX_LABEL:
            return cls(peaks, levels)
        positive, ones = values > 0, peak == 1 and depth != "float"
        above_zero = int(np.count_nonzero(positive))
        flat = int(np.count_nonzero(positive[:, 1:] & (values[:, 1:] == values[:, :-1])))
        return cls(peaks, levels, int(ones), mask.name if ones else "", above_zero=above_zero, flat=flat)

    def __add__(self, other: "ValueStats") -> "ValueStats":
        higher = {depth: peak for depth, peak in other.peaks.items() if peak > self.peaks.get(depth, -1)}
        return ValueStats(
            self.peaks | higher,
            self.levels if len(self.levels) > FEW_LEVELS else self.levels | other.levels,
            self.ones + other.ones,
            self.first_of_ones or other.first_of_ones,
            self.slopes or other.slopes,
            self.fractions or other.fractions,
            self.lossy or other.lossy,
            self.above_zero + other.above_zero,
            self.flat + other.flat,
        )

    def scale(self) -> Scale:
        peak = max(self.peaks.values(), default=0)
        if self.fractions and 1 + SLACK < self.peaks["float"] < 128:
            raise _logits(f"The predictions hold fractions up to {self.peaks['float']:g}")
        if self.lossy and peak <= FAINT_JPEG:
            raise InputError(
                f"The masks reach only {peak:g} of 255, like masks of 0 and 1 that JPEG has blurred. "
                "Save them as PNG."
            )
        full = {depth: _full_scale(depth, top) for depth, top in self.peaks.items()}
        dim = all(top < full[depth] / 2 for depth, top in self.peaks.items())
        if not (self.lossy or self.fractions):
            classes = peak <= MAX_LABEL and self.flat >= FLAT * self.above_zero
            if (len(self.levels) == 1 and dim) or classes:
                note = f"The masks reach only {peak:g}, so they were read as labels: all above 0 is marked."
                return Scale(full, False, True, [note] if peak > 1 else [])
        notes = []
        if dim:
            reached = " or ".join(f"{top:g} of {full[depth]}" for depth, top in self.peaks.items())
            notes.append(f"The maps reach only {reached}. If their full scale is another, rescale them.")
        if self.ones:
            notes.append(
                f"Maps of only 0 and 1 count as empty, because others reach {peak:g}: "
                f"{self.ones}, such as {self.first_of_ones}."
            )
        under = sorted(level for depth, level in self.levels if level < full[depth] / 2)
        if under and len(self.levels) <= FEW_LEVELS and not (dim or self.ones or self.fractions):
            notes.append(
                f"The masks hold few values, and {under[0]:g} is under half of full scale. They were cut as "
                "soft maps. If the values are classes, save every lesion as white."
            )
        soft = self.slopes or dim or any(level != full[depth] for depth, level in self.levels)
        return Scale(full, soft, False, notes)


def _full_scale(depth: str, peak: float) -> int:
    if depth == "float" and peak <= 1 + SLACK:
        return 1
    return 255 if peak <= 255 else 65535


def _has_fractions(values: NDArray) -> bool:
    return values.dtype.kind == "f" and any(
        (part != np.rint(part)).any() for part in (values[::SAMPLE_STEP], values)
    )


def _levels(values: NDArray) -> list[float]:
    """The different values above 0, or any FEW_LEVELS + 1 of them."""
    for part in (values[::SAMPLE_STEP], values):
        line = part.ravel()
        # Masks are mostly flat, and one pixel of each run will do.
        runs = np.append(line[np.flatnonzero(line[1:] != line[:-1])], line[-1])
        if len(found := np.unique(runs[runs > 0])) > FEW_LEVELS:
            break
    return found[: FEW_LEVELS + 1].tolist()


def _has_slopes(values: NDArray, blur: float) -> bool:
    """Whether a JPEG has more middling values than its edges explain."""
    middling = np.count_nonzero((values >= RIPPLE) & (values < 256 - RIPPLE))
    bright = values >= 128
    edges = np.count_nonzero(np.diff(bright, axis=0)) + np.count_nonzero(np.diff(bright, axis=1))
    return bool(middling > edges * blur)


def _logits(fault: str) -> InputError:
    return InputError(f"{fault}, like logits. Apply a sigmoid, or scale and clip them to 0..1.")
