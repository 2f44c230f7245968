"""The painted values of a mask that also holds soft edges or JPEG noise, and the pixels that belong to each."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from scoring.rules.lesions import MIN_LESION_AREA
from scoring.rules.masks.mask import (
    FEW_LEVELS,
    NOISE,
    Extent,
    Marked,
    Mask,
    Value,
    as_colour,
    border,
    border_share,
    brightness,
    contrast,
    holds_square,
)

GRID = 4  # One pixel in so many is looked at, each way. A flat area covers two by two of those.
EDGE_WIDTH = 0.75  # In steps of the grid. Wider slopes are a soft map's.
RIM = 2  # A value that is no thicker than twice this is the rim of another.

Points = NDArray[np.signedinteger]  # Channels first.


def black_and_white(mask: Mask, peak: int) -> dict[Value, Extent] | None:
    """The values of a grey mask with no flat area between black and white, as most are."""
    if mask.rgb or not (NOISE if mask.blur else 256 - NOISE) <= peak <= 255:
        return None
    grid = np.ascontiguousarray(mask.values[::GRID, ::GRID])
    middling = (grid >= NOISE) & (grid < 256 - NOISE)
    if middling.any() and holds_square(middling, 2):
        return None
    return _extents([0, 255], [grid < 128, grid >= 128])


def painted_values(mask: Mask, peak: int) -> dict[Value, Extent] | None:
    """The value of each flat area, or None if the mask has slopes that no edge explains."""
    if peak < NOISE:
        return {0: Extent(mask.values.size, 1, True)}
    points = np.stack([plane[::GRID, ::GRID] for plane in mask.rgb or [mask.values]])
    points = points.astype(np.int16 if peak <= 255 else np.int32)  # The narrower type is twice as fast.
    tolerance = max(int(np.ptp(points, axis=(1, 2)).max()), 2 * NOISE) / 4
    if (colours := _flat_colours(points, tolerance)) is None:
        return None
    gaps = np.array([_gap(points, colour) for colour in colours])
    away = gaps[0] > tolerance
    edges = np.count_nonzero(away[1:] != away[:-1]) + np.count_nonzero(away[:, 1:] != away[:, :-1])
    if np.count_nonzero(gaps.min(0) > tolerance) > EDGE_WIDTH * edges:
        return None
    values = [_rounded(colour) for colour in colours]
    if values[0] == 0 and mask.blur and any(0 < brightness(value) < 128 - NOISE // 2 for value in values):
        return None  # In a JPEG, only what reaches half of full scale is marked.
    found = _extents(values, list(gaps <= tolerance))
    if len(values) == 1 and values[0] != 0 and gaps.max() >= NOISE:
        # A lesion too small to be flat. On black, half of full scale finds it.
        farthest = _rounded(points.reshape(len(points), -1)[:, gaps[0].argmax()])
        found.setdefault(farthest, Extent(int(away.sum()) * GRID**2, 0, False))
    return found


def _extents(values: Sequence[Value], places: Sequence[Marked]) -> dict[Value, Extent]:
    return {
        value: Extent(area, border_share(place), area >= MIN_LESION_AREA)
        for value, place in zip(values, places, strict=True)
        if (area := int(np.count_nonzero(place)) * GRID**2)
    }


def _flat_colours(points: Points, tolerance: float) -> list[Points] | None:
    """The colour of the frame's edge, and then that of each other flat area. None if one is a slope."""
    corner = points[:, :-1, :-1]
    neighbours = points[:, 1:, :-1], points[:, :-1, 1:], points[:, 1:, 1:]
    flat = reduce(np.maximum, (abs(corner - other).max(0) for other in neighbours)) <= tolerance / 4
    left, colours = corner[:, flat], [_commonest(np.array([border(plane) for plane in points]))]
    while len(colours) <= 2 * FEW_LEVELS:
        gap = _gap(left, colours[-1])
        if 2 * np.count_nonzero(gap <= tolerance / 6) < np.count_nonzero(gap <= tolerance):
            return None
        if not (left := left[:, gap > tolerance]).size:
            return colours
        colours.append(_commonest(left))
    return None


def _commonest(points: Points) -> Points:
    colours, counts = np.unique(points[:, :: points.shape[1] // 256 + 1], axis=1, return_counts=True)
    return colours[:, counts.argmax()]


def _gap(planes: Sequence[NDArray] | Points, colour: Sequence[int] | Points) -> Points:
    """Each pixel's largest difference from the colour in any channel. One plane stands for all three."""
    gaps = (plane.astype(np.int32, copy=False) - level for plane, level in zip(planes, colour, strict=False))
    return reduce(np.maximum, (abs(gap) for gap in gaps))


def _rounded(colour: Points) -> Value:
    """The value that was painted, without the shift that compression gives it."""
    if colour.max() < NOISE:
        return 0
    if colour.min() >= 256 - NOISE and colour.max() <= 255:
        return 255
    if np.ptp(colour) < NOISE // 4:
        return round(colour.mean())
    red, green, blue = (0 if level < 8 else 255 if level >= 248 else level for level in colour.tolist())
    return red, green, blue


def number_marks(mask: Mask, background: Value, marks: Sequence[Value], half: int) -> NDArray[np.uint8]:
    """For each pixel, which of `marks` it belongs to, counted from 1. An edge is cut halfway to the background."""
    grey = not mask.rgb and all(isinstance(value, int) for value in (background, *marks))
    planes = mask.rgb or [mask.values] * (1 if grey else 3)
    levels = np.array([cut_level(contrast(mark, background), half) for mark in marks])
    strength = mask.values if background == 0 else _gap(planes, as_colour(background))
    numbers = (strength >= levels.min()).view(np.uint8)
    if len(marks) == 1 or not numbers.any():
        return numbers
    rows, columns = np.flatnonzero(numbers.any(1)), np.flatnonzero(numbers.any(0))
    window = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    gaps = np.array([_gap([plane[window] for plane in planes], as_colour(mark)) for mark in marks])
    nearest = (gaps.argmin(0) + 1).astype(np.uint8) * numbers[window]
    # An edge passes through other marks' values, so it goes to the area that it borders.
    owner = nearest * (_spread(nearest, RIM) == ~_spread(~nearest, RIM))
    for _ in range(2 * RIM + 1):
        owner = np.where(owner, owner, _spread(owner, 1))
    owner = np.where(owner, owner, nearest)
    numbers[window] = owner * (strength[window] >= np.append(0, levels)[owner])
    return numbers


def cut_level(strength: int, half: int) -> int:
    """The least difference from the background that is marked, for a mark that differs from it by `strength`."""
    return half if strength >= 1.25 * half else max((strength + 1) // 2, 1)


def _spread(plane: NDArray[np.uint8], reach: int) -> NDArray[np.uint8]:
    """Each pixel's highest neighbour within `reach`, itself included."""
    plane = plane.copy()
    for _ in range(reach):
        for view in (plane, plane.T):
            view[1:] = np.maximum(view[1:], view[:-1])
            view[:-1] = np.maximum(view[1:], view[:-1])
    return plane
