"""What one mask holds. What that means is decided over the whole set, in `values.py`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.rules.masks.exact_values import SAMPLE_STEP, exact_values, two_values
from scoring.rules.masks.mask import SLACK, Extent, Mask, Value, as_plane, border
from scoring.rules.masks.soft_edges import black_and_white, painted_values

NEGATIVE_VOIDS = (-1, -100)  # The second is PyTorch's.
RIPPLE = 64  # JPEG keeps a hard mask's values this near to black or white.


@dataclass(frozen=True)
class MaskStats:
    """One mask's range, and the values of its flat areas.

    An `exact` mask holds no other value. A `plain` one is black and white but for edges and noise. A `graded` one
    has slopes, and only the black or white of its background is listed. A `smooth` one could be a model's confidence.
    """

    name: str
    depth: str
    peak: float
    values: Mapping[Value, Extent]
    exact: bool = False
    plain: bool = False
    graded: bool = False
    smooth: bool = False
    fractions: bool = False
    lossy: bool = False
    low: float = 0
    indices: Mapping[Value, int] = field(default_factory=dict)

    @property
    def half(self) -> int:
        """Half of full scale, for a mask of whole numbers."""
        return 128 if self.peak <= 255 else 32768


def stats_of(mask: Mask, predicted: bool) -> MaskStats:
    """Look through a mask. What no mask or probability map holds is refused."""
    values = mask.values
    blank: dict[Value, Extent] = {0: Extent(values.size, 1, True)}
    if mask.explicit:
        return MaskStats(mask.name, mask.depth, 0, blank, exact=True)
    low, high = 0 if values.dtype.kind == "u" else float(values.min()), float(values.max())
    if not (math.isfinite(low) and math.isfinite(high)):
        raise InputError(f"{mask.name} holds NaN or infinity. Replace those values with probabilities.")
    peak, lossy = int(high), bool(mask.blur)
    stats = MaskStats(mask.name, mask.depth, max(high, 0), blank, lossy=lossy, low=low, indices=mask.indices)
    if low == high == 0:
        return replace(stats, exact=True)
    if peak == high and low >= 0 and not mask.blur and (both := two_values(mask, peak)):
        return replace(stats, values=both, exact=True)
    fractions = peak != high or _has_fractions(values)
    whole = not (fractions or mask.blur) and (low >= 0 or low in NEGATIVE_VOIDS)
    if whole and (exact := exact_values(mask, peak)):
        return replace(stats, values=exact[0], exact=True, smooth=exact[1])
    if low < -SLACK or high > (255 if fractions else 65535):
        raise logits_error(f"{mask.name} holds values from {low:g} to {high:g}")
    if fractions:
        return replace(stats, graded=True, smooth=True, fractions=True)
    return _with_soft_edges(stats, mask, predicted)


def _with_soft_edges(stats: MaskStats, mask: Mask, predicted: bool) -> MaskStats:
    if predicted and not (mask.rgb or mask.blur or _on_white(mask, stats.half)):
        return replace(stats, smooth=True)  # Most soft maps end here.
    plain = black_and_white(mask, int(stats.peak))
    if (painted := plain or painted_values(mask, int(stats.peak))) is None:
        ground: Value = 2 * stats.half - 1 if _on_white(mask, stats.half) else 0
        return replace(stats, values={ground: stats.values[0]}, graded=True, smooth=True)
    slopes = predicted and not mask.rgb and set(painted) <= {0, 255} and _has_slopes(mask.values, mask.blur)
    return replace(stats, values=painted, plain=bool(plain), smooth=not mask.blur or slopes)


def _on_white(mask: Mask, half: int) -> bool:
    return 2 * int(np.count_nonzero((edge := border(mask.values)) >= half)) > edge.size


def true_stats(mask: Mask) -> tuple[Mask, MaskStats]:
    """A true mask in whole numbers, with its stats. It has no threshold, for which fractions would be kept."""
    if (stats := stats_of(mask, predicted=False)).fractions:
        mask = replace(mask, values=as_plane(mask.values.astype(np.float32)))
        stats = stats_of(mask, predicted=False)
    return mask, stats


def logits_error(fault: str) -> InputError:
    return InputError(f"{fault}, like logits. Apply a sigmoid, or scale and clip them to 0..1.")


def _has_fractions(values: NDArray) -> bool:
    return values.dtype.kind == "f" and any(
        (part != np.rint(part)).any() for part in (values[::SAMPLE_STEP], values)
    )


def _has_slopes(values: NDArray, blur: float) -> bool:
    """Whether a JPEG has more middling values than its edges explain."""
    middling = np.count_nonzero((values >= RIPPLE) & (values < 256 - RIPPLE))
    bright = values >= 128
    edges = np.count_nonzero(np.diff(bright, axis=0)) + np.count_nonzero(np.diff(bright, axis=1))
    return bool(middling > edges * blur)
