"""The conventions that are tried, and how likely each one is before the lesions are looked at."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scoring.rules.coordinates.conventions import (
    AFTER,
    AROUND,
    AS_GIVEN,
    AT_MOST,
    BEFORE,
    BOTTOM_LEFT,
    BOTTOM_RIGHT,
    CROPPED,
    FACTOR,
    FEWEST_PIXELS,
    FRACTIONS,
    HEIGHT,
    MIDDLE,
    MIDDLE_UP,
    PERCENT,
    SIZE,
    TOP_RIGHT,
    WIDTH,
    Convention,
)
from scoring.rules.coordinates.given import CENTRE, CORNER, CORNERS, POINT, Coordinates, Floats

# Networks' inputs; then videos' and screens' sizes; then the widths at which surveys show a picture.
SQUARES = [
    (n, n) for n in (192, 224, 256, 288, 300, 320, 352, 384, 416, 448, 512, 608, 640, 768, 1000, 1024, 1280)
]
SHAPES = [(384, 288), (640, 384), (640, 480), (720, 576), (800, 600), (1024, 768), (1280, 720), (1280, 1024)]
WIDTHS = [(n, n) for n in (320, 480, 500, 600, 640, 720, 800, 854, 900, 960, 1000, 1024, 1200, 1280, 1920)]
# How many sizes the lesions can tell apart, with one factor and with one for each axis.
ONE_FACTOR, TWO_FACTORS = 300, 30_000


class Family(NamedTuple):
    """Conventions that differ only in their (m, 2) `values`. `log_prior` is that of each one."""

    convention: Convention
    values: Floats
    log_prior: float


def _family(convention: Convention, chance: float, values: list | None = None) -> Family:
    listed = np.array(values or [convention.value], float)
    return Family(convention, listed, math.log(chance / len(listed)))


def usual(given: Coordinates, of_masks: bool) -> Iterator[Family]:
    """The conventions that need no estimate. A mask's own size leaves no doubt about its scale."""
    units = [_family(AS_GIVEN, 1)]
    if (given.stated != given.sizes).any():
        units.append(_family(Convention(picture=FACTOR), 0.1))
    if not of_masks:
        units.append(_family(Convention(picture=SIZE), 0.2, [FRACTIONS, PERCENT]))
    scales = [] if of_masks else list(_scales(given))
    for layout, chance in _layouts(given, of_masks):
        # Another size goes with another box form or swapped axes, but seldom with another origin.
        for family in units + (scales if layout.origin == AS_GIVEN.origin else []):
            changed = replace(
                family.convention, form=layout.form, swapped=layout.swapped, origin=layout.origin
            )
            if changed != AS_GIVEN:
                yield Family(changed, family.values, family.log_prior + math.log(chance))
        if not layout.swapped and layout.origin == AS_GIVEN.origin:
            yield from _padded(given, layout, chance, of_masks)
        if layout.origin in (MIDDLE, MIDDLE_UP):
            # From -1 to 1, and PsychoPy's "height".
            yield _family(replace(layout, picture=SIZE, value=(2.0, 2.0)), chance / 10)
            yield _family(replace(layout, picture=HEIGHT), chance / 10)


def _layouts(given: Coordinates, of_masks: bool) -> Iterator[tuple[Convention, float]]:
    yield AS_GIVEN, 1
    yield Convention(swapped=True), 0.1
    yield Convention(origin=BOTTOM_LEFT), 0.1
    # Mirrored, or turned by a half or a quarter: medical formats and EXIF tags each have their own way up.
    yield from ((Convention(origin=origin), 0.02) for origin in (TOP_RIGHT, BOTTOM_RIGHT))
    yield from ((Convention(swapped=True, origin=origin), 0.02) for origin in (TOP_RIGHT, BOTTOM_LEFT))
    if not of_masks:
        yield from ((Convention(origin=origin), 0.05) for origin in (MIDDLE, MIDDLE_UP))
    if given.form != POINT:
        for form in (CORNER, CENTRE, CORNERS):
            if form != given.form:
                yield Convention(form=form), 0.2
                yield Convention(form=form, swapped=True), 0.02


def _scales(given: Coordinates) -> Iterator[Family]:
    yield _family(Convention(picture=FACTOR), 0.1, [(0.5, 0.5), (2, 2)])
    yield _family(Convention(picture=SIZE), 0.2, SQUARES + SHAPES)
    yield _family(Convention(picture=WIDTH), 0.15, WIDTHS)
    if np.ptp(given.sizes[:, 0]):
        yield _family(Convention(picture=AT_MOST), 0.05, WIDTHS)


def _padded(given: Coordinates, layout: Convention, chance: float, of_masks: bool) -> Iterator[Family]:
    for padding, share in ((AROUND, 0.3), (AFTER, 0.1), (BEFORE, 0.02), (CROPPED, 0.02)):
        padded = replace(layout, padding=padding)
        yield _family(padded, chance * share)
        yield _family(replace(padded, square=True), chance * share / 3)
        if not of_masks and padding == AFTER and not np.ptp(given.sizes, axis=0).any():
            # Such padding moves nothing, so it is simpler to call this a smaller picture.
            side = WIDTH if given.sizes[0, 0] >= given.sizes[0, 1] else HEIGHT
            yield _family(replace(layout, picture=side), chance * share / 2, SQUARES)
        elif not of_masks and padding != CROPPED:
            sizes = [FRACTIONS, *SQUARES, *SHAPES]
            yield _family(replace(padded, picture=SIZE), chance * share / 2, sizes)


def estimated(raw: Floats, targets: Floats, sizes: Floats) -> Iterator[Family]:
    """The pictures that would put one of n `raw` centres on its target, which is given as a share of its frame."""
    usable = ((raw > 0) & (targets > 0)).all(1)
    if not usable.any():
        return
    raw, targets, sizes = raw[usable], targets[usable], sizes[usable]
    factor = np.hypot(*raw.T) / np.hypot(*(targets * sizes).T)
    proposed = [(WIDTH, (factor * sizes[:, 0])[:, None], ONE_FACTOR), (SIZE, raw / targets, TWO_FACTORS)]
    if raw.max() < FEWEST_PIXELS:
        proposed[0] = SIZE, (np.hypot(*raw.T) / np.hypot(*targets.T))[:, None], ONE_FACTOR
    elif (sizes != sizes[0]).any():
        proposed.append((AT_MOST, *proposed[0][1:]))
        proposed.append((FACTOR, factor[:, None], ONE_FACTOR))
        proposed.append((HEIGHT, (factor * sizes[:, 1])[:, None], ONE_FACTOR))
        proposed.append((FACTOR, raw / targets / sizes, TWO_FACTORS))
    for picture, values, count in proposed:
        yield _rounded(Convention(picture=picture, estimated=True), values, math.log(0.1 / count))


def around(family: Family, value: Floats) -> Family:
    """The values within 4% of an estimate."""
    steps = np.linspace(0.96, 1.04, 17)
    if (family.values[:, 0] == family.values[:, 1]).all():
        near = value[0] * steps[:, None]
    else:
        near = value * np.stack(np.meshgrid(steps[::2], steps[::2]), -1).reshape(-1, 2)
    return _rounded(family.convention, near, family.log_prior)


def _rounded(convention: Convention, values: Floats, log_prior: float) -> Family:
    digits = 3 if convention.picture == FACTOR or np.median(values) < FEWEST_PIXELS else 0
    values = np.broadcast_to(values, (len(values), 2)).round(digits).clip(10.0**-digits)
    return Family(convention, values, log_prior)
