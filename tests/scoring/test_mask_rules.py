"""The quick forms of the rules on a mask's values, against plain ones that visit every pixel."""

import numpy as np
from scipy import ndimage

from scoring.rules.masks.mask import NOISE, PATCH, Mask, has_faint_patch
from scoring.rules.masks.stats import stats_of


def painted(rng):
    """A few overlapping boxes of any brightness, some about as large as a patch, and a little noise."""
    values = np.full(rng.integers(1, 60, 2), rng.choice([0, 0, 40]), np.uint8)
    for top, left, height, width in rng.integers([0, 0, 9, 9], [40, 40, 15, 15], (rng.integers(4), 4)):
        values[top : top + height, left : left + width] = rng.choice([1, 60, 127, 140, 255])
    return values | (rng.random(values.shape) < rng.choice([0, 0.002]))


MASKS = [painted(np.random.default_rng(seed)) for seed in range(400)]


def test_faint_patches():
    outcomes = []
    for values in MASKS:
        marked = values >= 128
        ground = np.bincount(values[::4, ::4][~marked[::4, ::4]], minlength=1).argmax()
        faint = (values >= min(ground + NOISE, 127)) & (values < 144) if marked.any() else values != ground
        outcomes.append(
            (faint & ~marked).any() and ndimage.minimum_filter(faint, PATCH, mode="constant").any()
        )
        assert has_faint_patch(values, marked) == outcomes[-1]
    assert 20 < sum(outcomes) < 380


def test_no_value_of_an_exact_mask_escapes_the_sample_of_rows():
    exact = [(values, stats) for values in MASKS if (stats := stats_of(Mask("mask", values), False)).exact]
    assert len(exact) > 300
    for values, stats in exact:
        areas = dict(zip(*np.unique(values, return_counts=True), strict=True))
        assert {value: extent.area for value, extent in stats.values.items()} == areas
