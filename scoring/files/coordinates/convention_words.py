"""How messages name a convention of coordinates, and how to undo it."""

from typing import NamedTuple

import numpy as np

from scoring.rules.coordinates.conventions import (
    AFTER,
    AROUND,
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
    STATED,
    TOP_RIGHT,
    Convention,
)
from scoring.rules.coordinates.given import CENTRE, CORNER, CORNERS, Coordinates


class Words(NamedTuple):
    name: str
    fix: str


SWAPPED = Words("x and y swapped", "Swap them: x runs across the frame, and y down it.")
ORIGINS = {
    BOTTOM_LEFT: Words("y measured from the bottom", "Subtract each y from the height."),
    TOP_RIGHT: Words("x measured from the right", "Subtract each x from the width."),
    BOTTOM_RIGHT: Words("the frame upside down", "Subtract each x from the width, and y from the height."),
    MIDDLE: Words("the origin at the centre", "Measure x and y from the top-left corner."),
    MIDDLE_UP: Words(
        "the origin at the centre and y upwards",
        "Measure x and y from the top-left corner, with y downwards.",
    ),
}
UNPAD = "Undo the padding, so that each covers its frame and nothing else."
PADDINGS = {
    AROUND: Words("padding on both sides (a letterbox)", UNPAD),
    AFTER: Words("padding below or to the right", UNPAD),
    BEFORE: Words("padding above or to the left", UNPAD),
    CROPPED: Words("the frame cropped to its middle", "Undo the crop, so that each covers its whole frame."),
}
# By the form that was read, and the form that fits.
FORMS = {
    (CORNER, CENTRE): Words(
        "x and y as each box's centre, not its corner",
        "Subtract half of the width and height from x and y or, in a table, call those columns cx and cy.",
    ),
    (CORNER, CORNERS): Words(
        "the far corner in place of the width and height",
        "Subtract x and y from them or, in a table, call the columns xmin, ymin, xmax and ymax.",
    ),
    (CENTRE, CORNER): Words(
        "each box's top-left corner in place of its centre", "Add half of the width and height to x and y."
    ),
    (CENTRE, CORNERS): Words(
        "two corners in place of each box's centre and size", "Give the centre, the width and the height."
    ),
    (CORNERS, CORNER): Words("the width and height in place of the far corner", "Add xmin and ymin to them."),
    (CORNERS, CENTRE): Words(
        "each box's centre and size in place of its corners", "Give the top-left and bottom-right corners."
    ),
}


def describe(convention: Convention, given: Coordinates, of_masks: bool = False, resize: str = "") -> Words:
    """A name to follow "given" or "read them", and the fix. `resize` is another fix for a wrong size."""
    changes = [
        FORMS.get((given.form, convention.form)),
        SWAPPED if convention.swapped else None,
        ORIGINS.get(convention.origin),
        PADDINGS.get(convention.padding),
    ]
    parts = [part for part in changes if part]
    picture = _picture(convention, given, of_masks)
    name = f"as {picture.name}" if picture.name else ""
    if parts:
        name += f" with {' and '.join(part.name for part in parts)}"
    fixes = [part.fix for part in parts]
    if of_masks:
        fixes = [fixes[-1] if convention.padding else "Give each as its frame is shown."]
    elif convention.padding:
        fixes[-1] = "Undo the padding or crop and the scale, so that they are on the frame itself."
    elif picture.fix:
        fixes.append(resize or picture.fix)
    return Words(name.strip(), " ".join(fixes))


def one_picture(convention: Convention, given: Coordinates) -> str:
    """The size of the picture that all the rows are on, such as "900×506", or "" if they have several."""
    pictures = convention.pictures(given, np.array([convention.value]))[0]
    same = (pictures == pictures[:, :1]).all()
    return f"{pictures[0, 0]:.0f}×{pictures[1, 0]:.0f}" if same and pictures.min() >= FEWEST_PIXELS else ""


def _picture(convention: Convention, given: Coordinates, of_masks: bool) -> Words:
    kind, (across, down) = convention.picture, convention.value
    about = "about " * convention.estimated
    if of_masks:
        return Words("" if kind == STATED else "unscaled pictures, padded below or to the right", "")
    if kind == STATED:
        return Words("coordinates on a square picture" if convention.square else "", "")
    if kind == FACTOR and across == down == 1:
        return Words("the frame's own pixels", "Convert them to the unit or size that the file states.")
    multiply = f"Multiply x by the frame's width / {across:g}, and y by its height / {down:g}."
    if kind == SIZE and convention.value == FRACTIONS:
        return Words("fractions of the frame (normalised)", "Multiply them by the frame's width and height.")
    if kind == SIZE and convention.value == PERCENT:
        return Words("percentages of the frame", multiply)
    if kind == SIZE and min(across, down) < FEWEST_PIXELS:
        fix = f"Divide x by {across:g} and y by {down:g}, which gives fractions of the frame."
        return Words(f"numbers in which the frame measures {about}{across:g} by {down:g}", fix)
    if kind == FACTOR:
        fix = f"Divide x by {across:g} and y by {down:g}."
        times = f"{across:g}" if across == down else f"{across:g} by {down:g}"
        name, size = (
            f"pixels of a picture {about}{times} times the frame's size",
            one_picture(convention, given),
        )
        return Words(f"{name} ({size})" if size else name, fix)
    side = "height" if kind == HEIGHT else "width"
    fix = multiply if kind == SIZE else f"Multiply x and y by the frame's {side} / {across:g}."
    if kind == AT_MOST:
        return Words(
            f"pixels of pictures shrunk to at most {about}{across:g} wide", f"On wider frames: {fix}"
        )
    if size := one_picture(convention, given):
        return Words(f"pixels of a picture of {about}{size}", fix)
    if across == 1:
        return Words("fractions of the frame's height", "Multiply them by the frame's height.")
    return Words(f"pixels of pictures with a {side} of {about}{across:g}", fix)
