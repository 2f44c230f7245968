"""Signs of another convention that need no lesions, and so may be told to anyone."""

import numpy as np

from scoring.rules.coordinates.conventions import (
    AS_GIVEN,
    FACTOR,
    FRACTIONS,
    MIDDLE,
    PERCENT,
    SIZE,
    Convention,
)
from scoring.rules.coordinates.given import CORNER, CORNERS, POINT, Coordinates, Flags, Floats

OVERHANG = 0.05  # A normalised box may run over the edge a little.
# What programs and coders write for "none".
SENTINELS = (0, -1, -9, -99, -999, -9999, 99, 999, 9999, 99999, 999999, 8888, 65535)


def evident_convention(given: Coordinates) -> Convention | None:
    """The convention that the numbers' range alone gives away."""
    numbers, first = given.numbers, given.numbers[:, :2]
    if not len(given) or given.stated.min() <= 1 + OVERHANG:
        return None
    low, high = numbers.min(), numbers.max()
    if low >= -OVERHANG and high <= 1 + OVERHANG and (given.form != POINT or (numbers % 1).any()):
        return Convention(picture=SIZE, value=FRACTIONS)
    # Rows that fill the first hundred pixels, and stop there, of frames that are ten times that area.
    filling = low >= 0 and high <= 100 and np.ptp(first, axis=0).min() > 30
    if filling and given.stated.prod(1).min() > 1e5 and _many_places(given):
        return Convention(picture=SIZE, value=PERCENT)
    if given.form == CORNER and reach_far_corners(given) and overrunning(given).sum() > 1:
        return Convention(form=CORNERS)
    return None


def _many_places(given: Coordinates) -> bool:
    return len(np.unique(given.numbers, axis=0)) >= 5 and len(np.unique(given.frame)) >= 4


def reach_far_corners(given: Coordinates) -> bool:
    """Whether every box's width and height could be the x and y of its far corner."""
    near, extent = np.hsplit(given.numbers, 2)
    return bool((extent > near).all() and (extent <= given.stated).all())


def overrunning(given: Coordinates) -> Flags:
    placed = AS_GIVEN.place(given)
    return (placed.xy + placed.extents / 2 > given.sizes * 1.02).any(1)  # type: ignore[return-value]


def of_another_shape(pictures: Floats, frames: Floats) -> Flags:
    """Which of (n, 2) sizes are more than a rounding away from their frames' shapes."""
    stretch = np.log(frames / pictures)
    return abs(stretch[:, 0] - stretch[:, 1]) > 0.02


def conventions_that_fit(given: Coordinates) -> list[Convention]:
    """The plain changes that would bring every row onto its frame."""
    forms = () if given.form == POINT else (CORNER, CORNERS)
    plain = [Convention(swapped=True), Convention(origin=MIDDLE), *(Convention(form=form) for form in forms)]
    if (given.stated != given.sizes).any():
        plain.append(Convention(picture=FACTOR))
    return [convention for convention in plain if convention.place(given).fits.all()]


def sentinels(given: Coordinates) -> Flags:
    """The rows that repeat a value such as (0, 0) more often than all the places around it occur.

    A row that would neither be scored nor refused does no harm, and is passed over.
    """
    first, rest = given.numbers[:, :2], given.numbers[:, 2:]
    found = np.zeros(len(given), bool)
    alike = (first[:, 0] == first[:, 1]) & ((rest == 0) | (rest == first[:, :1])).all(1)
    suspect = alike & np.isin(first[:, 0], SENTINELS)
    if suspect.sum() < 2:
        return found
    nearby = 0.005 * np.quantile(abs(first[~suspect]), 0.95) if not suspect.all() else 0
    harmful = given.scored | ~AS_GIVEN.place(given).fits | (given.form != POINT)
    for value in np.unique(first[suspect, 0]).tolist():
        same = suspect & (first[:, 0] == value)
        neighbours = (abs(first[~same] - value).max(1, initial=0) <= nearby).sum()
        # Readers may well agree on (99, 99), but only on one frame.
        repeats = len(np.unique(given.frame[same])) if value == 99 else same.sum()
        if repeats > max(1, neighbours) and harmful[same].any():
            found |= same
    return found
