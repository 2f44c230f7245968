"""The values of a lossless mask that holds nothing but labels: no soft edge, and no noise from a JPEG."""

import numpy as np
from numpy.typing import NDArray

from scoring.rules.lesions import MIN_LESION_AREA
from scoring.rules.masks.mask import (
    FEW_LEVELS,
    MAX_LABEL,
    NOISE,
    Extent,
    Mask,
    Value,
    as_colour,
    border,
    border_share,
)

SAMPLE_STEP = 32  # One row in so many is looked at first, which settles most soft maps.
SHORT_RUN = 3  # Edges and noise are at most this many pixels across.
STRAY_RUNS = 20  # Fewer are a speck, and not noise.
SAMPLE_RUNS = 1024
MOST_VALUES = 256


def two_values(mask: Mask, peak: int) -> dict[Value, Extent] | None:
    """The values of a grey mask that holds only 0 and `peak`, as most do."""
    values = mask.values
    sample = values[::SAMPLE_STEP]
    if mask.rgb or ((sample != 0) & (sample != peak)).any():
        return None
    marked = values == peak
    area = int(np.count_nonzero(marked))
    if area < values.size and area != np.count_nonzero(values if values.itemsize == 1 else values != 0):
        return None
    edge = border_share(marked)
    found: dict[Value, Extent] = {0: Extent(values.size - area, 1 - edge, True)} if area < values.size else {}
    return found | {peak: Extent(area, edge, area >= MIN_LESION_AREA)}


def exact_values(mask: Mask, peak: int) -> tuple[dict[Value, Extent], bool] | None:
    """Each value, and whether those above 0 are only a faint scatter. None if they are not all labels."""
    if _plainly_uneven(mask, peak):
        return None
    # Along the rows and then down the columns, so that the direction of an edge makes no difference.
    codes, lengths = _runs(np.concatenate([mask.codes.ravel(), mask.codes.T.ravel()]))
    levels, which = np.unique(codes, return_inverse=True)
    if len(levels) > MOST_VALUES:
        return None
    values = [mask.value_of(int(level)) for level in levels]
    colours = np.array([as_colour(value) for value in values])
    steps = np.sign(np.diff(colours.sum(1)[which]))
    runs, short = np.bincount(which), lengths <= SHORT_RUN
    areas = np.bincount(which, lengths) / 2
    thin = np.bincount(which, lengths * short) > 0.9 * areas  # Short one way or the other.
    between = np.bincount(which[1:-1], steps[1:] * steps[:-1] > 0, len(levels)) > runs / 2
    small = colours.max(1) <= MAX_LABEL
    if not small.all():
        beside_flat = (abs(colours[:, None] - colours[~thin]).max(2) < NOISE).any(1)
        noise = thin & beside_flat & (runs >= STRAY_RUNS)
        # Among flat small labels, a thin one is a label too.
        doubted = ~small | (not (small & ~thin & (levels > 0)).any())
        if (doubted & (thin & between | noise)).any() or between.sum() > MAX_LABEL:
            return None
    edge = np.bincount(levels.searchsorted(border(mask.codes)), minlength=len(levels))
    painted = (areas >= MIN_LESION_AREA) & ~(thin & between)
    extents = map(Extent, areas.astype(int).tolist(), (edge / edge.sum()).tolist(), painted.tolist())
    return dict(zip(values, extents, strict=True)), bool(small.all()) and _scattered(codes > 0, lengths)


def _plainly_uneven(mask: Mask, peak: int) -> bool:
    """Whether a few rows show a slope or dense noise, which spares a look at every pixel."""
    sample = mask.values[::SAMPLE_STEP].ravel()
    values, lengths = _runs(sample)
    levels = len(set(values[:SAMPLE_RUNS].tolist()))
    if levels > 2 and len(values) > max(sample.size / 4, SAMPLE_RUNS):
        return True
    return bool(peak > MAX_LABEL and levels > FEW_LEVELS and 2 * (lengths <= SHORT_RUN).sum() > len(lengths))


def _runs(line: NDArray) -> tuple[NDArray, NDArray[np.intp]]:
    """The value and the length of each stretch of equal pixels."""
    ends = np.append(np.flatnonzero(line[1:] != line[:-1]), line.size - 1)
    return line[ends], np.diff(ends, prepend=-1)


def _scattered(marked: NDArray[np.bool_], lengths: NDArray[np.intp]) -> bool:
    """Whether the marked runs are short and lie against each other, as thin outlines would not."""
    area, in_short = lengths[marked].sum(), lengths[marked & (lengths <= SHORT_RUN)].sum()
    adjoining = np.count_nonzero(marked[1:] & marked[:-1])
    return bool(area > 2 * MIN_LESION_AREA and 2 * in_short > area and 8 * adjoining > marked.sum())
