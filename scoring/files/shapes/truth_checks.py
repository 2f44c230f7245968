"""The signs that objects given as truth would mark the wrong pixels."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from scoring.ambiguity import Ambiguous, Choice
from scoring.files.images.decoding import Geometry
from scoring.files.options import ReadOptions
from scoring.files.shapes.classes import Previewer, previews_of
from scoring.files.shapes.parts import MAX_COORDINATE, Marked, Unclosed, Vertices
from scoring.files.shapes.shape import (
    FRACTIONS,
    LABELME,
    MOST_FRACTION,
    YOLO,
    ByFrame,
    Shape,
    ShapeSet,
    all_shapes,
    are_scored,
)
from scoring.rules.coordinates.given import CENTRE, CORNER, CORNERS
from scoring.rules.frames import Size

OVERHANG = 0.02  # Of the frame's side.
TELLING = 10  # With fewer boxes, a pattern in them may be chance.
# The admin's answers, in `ReadOptions.corrections`.
SCORED, STRETCHED, UNSCALED = "scored truth", "stretched shapes", "unscaled shapes"
# Each takes a box's first and second pair of numbers to its two corners.
READINGS = {
    CORNERS: (((1, 0), (0, 1)), "xmin, ymin, xmax and ymax"),
    CORNER: (((1, 0), (1, 1)), "the top-left corner's x and y, the width and the height"),
    CENTRE: (((1, -0.5), (1, 0.5)), "the centre's x and y, the width and the height"),
}


def check_scores(found: ShapeSet, options: ReadOptions, preview: Previewer) -> None:
    """Stop at objects that all have scores: a model's output would be taken for the truth."""
    if are_scored(found.by_frame) and not (options.as_given or SCORED in options.corrections):
        said = f"Every object in {found.name} has a score, as a model's predictions do."
        pictures = previews_of(found.by_frame, preview) if options.ask else []
        choice = Choice("They are the truth", "Every object counts.", {"corrections": [SCORED]}, pictures)
        raise Ambiguous(
            f"{said} Give the truth instead or, if this is it, add --as-given.",
            f"{said} Are they the truth?",
            [choice],
        )


def fit_sizes(found: ShapeSet, sizes: Mapping[str, Size], options: ReadOptions, preview: Previewer) -> None:
    """Scale objects that state another size of the frame's shape. For any other size, the user must say."""
    other = {
        frame: shapes
        for frame, size in sizes.items()
        if (
            shapes := [
                one for one in found.by_frame.get(frame, []) if one.space not in (None, FRACTIONS, size)
            ]
        )
        if not any(shape.misfit(size) for shape in shapes)
    }
    if not other:
        return
    doubtful = {
        frame: own for frame, own in other.items() if not all(_scales(one, sizes[frame]) for one in own)
    }
    frame, (first, *_) = next(iter((doubtful or other).items()))
    (width, height), (own_width, own_height) = first.space or (0, 0), sizes[frame]
    example = (
        f"{first.place} is for an image of {width:g}×{height:g}, but its frame is {own_width}×{own_height}"
    )
    if not doubtful or STRETCHED in options.corrections:
        found.notes.append(
            f"Scaled to the frame's size: the objects on {len(other)} of the frames. {example}."
        )
    elif options.as_given or UNSCALED in options.corrections:
        found.notes.append(
            f"Taken as the frame's own pixels: the objects on {len(other)} of the frames. {example}."
        )
        for shape in all_shapes(other):
            shape.space = None
    else:
        unscaled = {name: [replace(shape, space=None) for shape in own] for name, own in doubtful.items()}
        readings: list[tuple[str, str, str, ByFrame]] = [
            ("Stretched to the frame", "They were drawn on a stretched copy.", STRETCHED, doubtful),
            ("In the frame's own pixels", "The stated size is wrong.", UNSCALED, unscaled),
        ]
        choices = [
            Choice(
                label, detail, {"corrections": [name]}, previews_of(shapes, preview) if options.ask else []
            )
            for label, detail, name, shapes in readings
        ]
        raise Ambiguous(
            f"{example}. Give the frames that were annotated or, if only the stated size is wrong and the "
            "coordinates are in the frame's own pixels, add --as-given.",
            f"{example}. Which outlines lie on the lesions?",
            choices,
        )


def check_places(found: ShapeSet, geometries: Mapping[str, Geometry], options: ReadOptions) -> None:
    """Add to the set's problems and notes what is wrong with where its objects lie."""
    placed = [(shape, own) for frame, own in geometries.items() for shape in found.by_frame.get(frame, [])]
    faults = [fault for shape, own in placed if (fault := _fault(shape, own, found.format, options.as_given))]
    found.problems += faults
    if faults or not placed:
        return
    if all(shape.space != FRACTIONS and 0 < max(shape.bounds) <= MOST_FRACTION for shape, _ in placed):
        found.problems.append(
            f"Every coordinate in {found.name} lies between 0 and 1, so they look normalised. "
            "Multiply them by the frame's width and height."
        )
        return
    corners = np.array([np.reshape(shape.bounds_on(own.size), (2, 2)) / own.size for shape, own in placed])
    over = _overrun(corners)
    if all(shape.box for shape, _ in placed) and not options.as_given:
        numbers = np.linalg.inv(READINGS[found.box_form][0]) @ corners
        for form, (reading, words) in READINGS.items():
            # Sizes that always exceed the position are as telling as boxes that overrun.
            telling = form == CORNERS and len(np.unique(corners, axis=0)) >= TELLING
            likelier = telling or over.sum() >= max(2, len(over) / 5)
            if form != found.box_form and likelier and _all_fit(reading @ numbers):
                found.problems.append(
                    f"The boxes in {found.name} look like {words}, but {found.format} gives "
                    f"{READINGS[found.box_form][1]}. Convert them or, if they are right, add --as-given."
                )
                return
    off = (corners[:, 0].max(1) >= 1) | (corners[:, 1].min(1) < 0)
    found.problems += [
        f"{shape.place} lies off its frame, which is {own.size[0]}×{own.size[1]}. Correct or remove it."
        for (shape, own), is_off in zip(placed, off, strict=True)
        if is_off
    ]
    if over.any():
        example = placed[over.argmax()][0].place
        found.notes.append(
            f"Cut off at the frame's edge: {over.sum()} of {len(over)} objects, such as {example}."
        )


def _overrun(corners: Vertices) -> Marked:
    """Which of (n, 2, 2) corners, as fractions of their frames, run well past an edge."""
    return np.abs(corners - 0.5).max((1, 2)) > 0.5 + OVERHANG


def _all_fit(corners: Vertices) -> bool:
    return bool((corners[:, 0] < corners[:, 1]).all() and not _overrun(corners).any())


def _scales(shape: Shape, size: Size) -> bool:
    """Whether its stated image has the frame's shape, and holds it."""
    (x, y), (_, _, right, bottom) = shape.factors(size), shape.bounds_on(size)
    return abs(x / y - 1) <= OVERHANG and max(right / size[0], bottom / size[1]) <= 1 + OVERHANG


def _fault(shape: Shape, geometry: Geometry, kind: str, as_given: bool) -> str:
    if isinstance(part := shape.parts[0], Unclosed):
        return (
            f"{shape.place} is a {part.kind}, which has no area. Outline the lesion, or leave its class out."
        )
    if (box := shape.box) and not (0 <= box.width < MAX_COORDINATE and 0 <= box.height < MAX_COORDINATE):
        return f"{shape.place}: the box is {box.width:g} wide and {box.height:g} high. Correct or remove it."
    if misfit := shape.misfit(geometry.size):
        return misfit
    # labelme and Ultralytics turn the picture upright. Of other tools, only a quarter turn's size shows that.
    width, height = geometry.size
    size_tells = geometry.orientation >= 5 and width != height and shape.space == geometry.size
    if geometry.orientation > 1 and not (kind in (LABELME, YOLO) or size_tells or as_given):
        return (
            f"{shape.place} is on a frame with an EXIF rotation, so it could lie either way. Save the frame "
            "as it was annotated, without the rotation or, if it was annotated upright, add --as-given."
        )
    return ""
