"""From one frame's annotated objects to its lesions: each object is one, even where it touches another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.files.shapes.drawing import MAX_DRAWN_PIXELS, Patch, draw
from scoring.files.shapes.shape import Shape
from scoring.rules.frames import Size
from scoring.rules.lesions import MIN_LESION_AREA, Region, Truth, as_one, lesions_by_number
from scoring.rules.regions import find_regions

MAX_OBJECTS = 100  # On one frame. Each is held as an image until all are drawn.
SAME = 0.9  # Two outlines with this intersection over union are of one object.
MUCH = 0.5  # The share of an object that lies under another, from which the researcher is told.


@dataclass(frozen=True)
class _Object:
    place: str
    patch: Patch
    region: Region


def draw_lesions(shapes: Sequence[Shape], size: Size) -> tuple[Truth, list[str]]:
    """The lesions and specks on a frame of `size`, and warnings that name their objects."""
    objects: list[_Object] = []
    specks, warnings, held = [], [], 0
    for shape, patch in zip(shapes, draw([(shape, size) for shape in shapes]), strict=True):
        found = find_regions(patch.marked, shape.place)
        regions = list(map(Region, found.areas.tolist(), *(found.centroids + patch.corner).T.tolist()))
        large = [at for at, region in enumerate(regions) if region.area >= MIN_LESION_AREA]
        specks += [region for region in regions if region.area < MIN_LESION_AREA]
        if not regions:
            warnings.append(f"{shape.place} marks no pixel, so it is no lesion.")
        if len(large) > 1:
            meaning = "It is a crowd, so each is a lesion" if shape.crowd else "Together they are one lesion"
            warnings.append(f"{shape.place} lies in {len(large)} separate parts. {meaning}.")
        for group in [[at] for at in large] if shape.crowd else filter(None, [large]):
            if len(objects) == MAX_OBJECTS or (held := held + patch.marked.size) > MAX_DRAWN_PIXELS:
                raise InputError(
                    f"{shape.place}: its frame has more than {MAX_OBJECTS} lesions, or they cover more than "
                    f"{MAX_DRAWN_PIXELS:,} px. Check that this is the truth."
                )
            marked = patch.marked
            if len(group) < len(regions):
                marked = found.labels.renumbered(np.bincount(group, minlength=len(regions))).to_array() > 0
            region = as_one([regions[at] for at in group])
            objects.append(_Object(shape.place, Patch(patch.left, patch.top, marked), region))
    numbers = _paint(objects, size, warnings)
    return replace(lesions_by_number(numbers), specks=tuple(specks)), warnings


def _paint(objects: list[_Object], size: Size, warnings: list[str]) -> NDArray[np.uint8]:
    """Number the pixels by object. A shared one goes to the nearer centre, or to an object inside the other."""
    objects = sorted(objects, key=lambda one: -one.region.area)
    numbers = np.zeros((size[1], size[0]), np.uint8)
    repeats = set()
    for number, one in enumerate(objects, 1):
        under, marked = numbers[one.patch.slices], one.patch.marked
        if not under.any() or not (shared := np.bincount(under[marked])[1:]).any():
            under[marked] = number
            continue
        other, most = objects[shared.argmax()], shared.max()
        if most >= SAME * (one.region.area + other.region.area - most):
            warnings.append(f"{one.place} repeats {other.place}, so the two are one lesion.")
            repeats.add(number)
            continue
        if most >= MUCH * one.region.area:
            warnings.append(
                f"{one.place} overlaps {other.place} by {most / one.region.area:.0%}. They count as two "
                "lesions: if they are one, remove either."
            )
        if most < one.region.area:
            marked = marked.copy()
            for at in np.flatnonzero(shared).tolist():
                marked &= (under != at + 1) | _is_nearer(one, objects[at])
        under[marked] = number
    for number, one in enumerate(objects, 1):
        if number not in repeats and not (numbers[one.patch.slices] == number).any():
            warnings.append(f"{one.place} is wholly covered by other objects, so it is no lesion of its own.")
    return numbers


def _is_nearer(one: _Object, other: _Object) -> NDArray[np.bool_]:
    """Which pixels of one object's patch are no further from its centre than from the other's."""
    rows, columns = (np.arange(part.start, part.stop) + 0.5 for part in one.patch.slices)
    across = (columns - one.region.x) ** 2 - (columns - other.region.x) ** 2
    down = (rows - other.region.y) ** 2 - (rows - one.region.y) ** 2
    return across <= down[:, None]
