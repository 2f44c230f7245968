"""The regions that boxes or outlines mark on clips: from `boxes.csv`, or from a file for each video frame."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

import numpy as np

from scoring.errors import InputError
from scoring.files.clips.identities import ClipMarks
from scoring.files.options import ReadOptions
from scoring.files.shapes.drawing import draw
from scoring.files.shapes.lesions import MAX_OBJECTS
from scoring.files.shapes.shape import Shape
from scoring.files.shapes.truth import FORMS, TrueShapes, read_true_shapes
from scoring.rules.clips.linking import Sighting
from scoring.rules.clips.rectangles import Rectangles, rectangles_of
from scoring.rules.frames import Size
from scoring.rules.regions import find_regions

ANNOTATION_SUFFIXES = (".xml", ".txt", ".json")


def read_annotations(
    folder: Path,
    files: Sequence[PurePath],
    video_frames: Mapping[str, Mapping[str, PurePath]],
    sizes: Mapping[str, Size],
    options: ReadOptions,
) -> TrueShapes | None:
    """Read them as those of still frames. `video_frames` has each clip's, by the names that the files give them."""
    frames = {name: file for own in video_frames.values() for name, file in own.items()}
    stored = {name: sizes[clip] for clip, own in video_frames.items() for name in own}
    return read_true_shapes(folder, files, frames, options, stored)


def regions_of(holder: str, shapes: Mapping[int, Sequence[Shape]], size: Size) -> ClipMarks:
    """`shapes` are by video frame."""
    every = [shape for own in shapes.values() for shape in own]
    if (unnamed := [shape for shape in every if not shape.lesion]) and len(unnamed) < len(every):
        raise InputError(f"{unnamed[0].place} has no id, unlike others in its clip. Give all an id, or none.")
    sightings, doubled = [], []
    for video_frame, own in sorted(shapes.items()):
        if len(own) > MAX_OBJECTS:
            raise InputError(
                f"{own[0].place}: its video frame has over {MAX_OBJECTS} objects. Check the truth."
            )
        drawn = ((shape, _rectangles(shape, size)) for shape in own)
        distinct = {(shape.lesion, marked.tobytes()): marked for shape, marked in drawn if len(marked)}
        sightings += [Sighting(video_frame, marked, lesion) for (lesion, _), marked in distinct.items()]
        uses = Counter(lesion for lesion, _ in distinct)
        doubled += [shape for shape in own if shape.lesion and uses[shape.lesion] > 1]
    # A word that two objects of one video frame share, such as "polyp", is their class.
    has_ids = not unnamed and all(re.search(r"\d", shape.lesion) for shape in doubled)
    warnings = [
        f'{shape.place}: the lesion "{shape.lesion}" has several boxes in one video frame. They count as one.'
        for shape in doubled[:has_ids]
    ]
    form = min((shape.form for shape in every), key=FORMS.index, default="boxes")
    return ClipMarks(holder, form, sightings, has_ids, warnings)


def _rectangles(shape: Shape, size: Size) -> Rectangles:
    if not shape.box:
        (patch,) = draw([(shape, size)])
        return rectangles_of(find_regions(patch.marked, shape.place).labels, *patch.corner)
    # A box marks the pixels whose centres it holds.
    left, top, right, bottom = (
        min(max(math.ceil(edge - 0.5), 0), side)
        for edge, side in zip(shape.bounds_on(size), size * 2, strict=True)
    )
    return np.array([(left, top, right, bottom)] * (left < right and top < bottom), np.int16)
