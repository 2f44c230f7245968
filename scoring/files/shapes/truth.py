"""A source's truth, where it is given as COCO, YOLO, Pascal VOC or labelme in place of masks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePath

import numpy as np

from scoring.ambiguity import Preview
from scoring.errors import InputError
from scoring.files.documents import shown
from scoring.files.images.decoding import Geometry, check_image
from scoring.files.masks.true_masks import speck_warnings
from scoring.files.names import FrameNames
from scoring.files.options import ReadOptions
from scoring.files.shapes import truth_checks
from scoring.files.shapes.classes import choose_classes
from scoring.files.shapes.lesions import draw_lesions
from scoring.files.shapes.shape import COCO, YOLO, Shape, ShapeSet, all_shapes
from scoring.files.shapes.truth_files import find_sets
from scoring.parallel import map_in_parallel
from scoring.rules.frames import Size
from scoring.rules.lesions import Truth

FORMS = ("boxes", "polygons", "mask")  # From the coarsest, which names a frame that has several.


@dataclass(frozen=True)
class FrameShapes:
    """One frame's objects, the file that gave them, and whether they are "boxes", "polygons" or a "mask"."""

    file: PurePath
    form: str
    shapes: Sequence[Shape]
    name: str

    def to_truth(self, geometry: Geometry) -> tuple[Truth, list[str]]:
        """The lesions on the upright frame, and warnings that name the file. It may raise InputError."""
        truth, warnings = draw_lesions(self.shapes, geometry.size)
        return truth, warnings + speck_warnings(truth, self.name)


@dataclass
class TrueShapes:
    """The frames that have truth, the files' faults, warnings about the whole set, and names that are no frame's."""

    by_frame: dict[str, FrameShapes] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)

    def hint(self, frame: str) -> str:
        """For a frame without truth: a sentence that suggests a stray, or "" if no name is close."""
        near = self._stray_names.nearest(frame)
        return f" If {shown(near)} is meant for it, make the names agree." if near else ""

    @cached_property
    def _stray_names(self) -> FrameNames:
        return FrameNames(stray.rpartition("/")[2] for stray in self.strays)


def read_true_shapes(
    folder: Path,
    files: Sequence[PurePath],
    frames: Mapping[str, PurePath],
    options: ReadOptions,
    stored: Mapping[str, Size] | None = None,
) -> TrueShapes | None:
    """The truth among `files`, or None if they hold none. They and the frames are relative to `folder`.

    `stored` gives the sizes of frames that are not in the folder.
    """
    sets, faults, notes = find_sets(folder, files, frames)
    if not sets and not faults:
        return None
    marked = sorted({frame for one in sets for frame, shapes in one.by_frame.items() if shapes})
    if stored:
        geometries = {frame: Geometry(stored[frame], 1) for frame in marked}
    else:
        with map_in_parallel(partial(_geometry, folder), [frames[frame] for frame in marked]) as outcomes:
            geometries = {frame: own for frame, own in zip(marked, outcomes, strict=True) if own}
    sizes = {frame: geometry.size for frame, geometry in geometries.items()}
    preview = partial(_preview, sizes)
    result = TrueShapes(warnings=notes, strays=[stray for one in sets for stray in one.strays])
    source = _sources(sets, sizes, result)
    for one in sets:
        truth_checks.check_scores(one, options, preview)
    every = {frame: one.by_frame[frame] for frame, one in source.items()}
    chosen, class_notes = choose_classes(every, [], options, preview, truth=True)
    for one in sets:
        one.by_frame = {frame: shapes for frame, shapes in chosen.items() if source[frame] is one}
        truth_checks.fit_sizes(one, sizes, options, preview)
        truth_checks.check_places(one, geometries, options)
        result.problems += one.problems
        result.warnings += one.notes + _set_notes(one, every)
    result.warnings += class_notes
    usual = Counter(shape.form for shape in all_shapes(chosen)).most_common(1) or [("boxes", 0)]
    for frame, one in source.items():
        form = min((shape.form for shape in chosen[frame]), key=FORMS.index, default=usual[0][0])
        file, shapes = one.files[frame], [] if result.problems else chosen[frame]
        name = f'{file}, on "{frame}"' if one.format == COCO else str(file)
        result.by_frame[frame] = FrameShapes(file, form, shapes, name)
    _account_for_the_rest(result, sets, frames, faults, usual[0][0])
    return result


def _sources(sets: list[ShapeSet], sizes: Mapping[str, Size], result: TrueShapes) -> dict[str, ShapeSet]:
    """The set that each frame is read from. Where two speak of a frame they must agree, and outlines win."""
    source: dict[str, ShapeSet] = {}
    for one in sorted(sets, key=lambda one: all(shape.form == "boxes" for shape in all_shapes(one.by_frame))):
        repeated = [frame for frame in one.by_frame if source.setdefault(frame, one) is not one]
        if differing := [at for at in repeated if not _agree(one, source[at], at, sizes.get(at))]:
            frame = differing[0]
            result.problems.append(
                f'{source[frame].files[frame]} and {one.files[frame]} give different truth for "{frame}". '
                f"Keep either {source[frame].name} or {one.name}."
            )
        elif repeated:
            first = source[repeated[0]].name
            result.warnings.append(
                f"The same objects are in {first} and {one.name}. Those in {first} were read."
            )
    return source


def _agree(one: ShapeSet, other: ShapeSet, frame: str, size: Size | None) -> bool:
    """Whether the objects have the same bounds, but for the rounding of a conversion."""
    first, second = one.by_frame[frame], other.by_frame[frame]
    if len(first) != len(second) or not size:
        return len(first) == len(second)
    edges = [np.sort([shape.bounds_on(size) for shape in shapes], 0) for shapes in (first, second)]
    return bool(np.abs(edges[0] - edges[1]).max() <= 3)


def _set_notes(one: ShapeSet, every: Mapping[str, Sequence[Shape]]) -> list[str]:
    notes = []
    if one.format == COCO and (empty := [frame for frame in one.by_frame if not every[frame]]):
        notes.append(
            f"Listed in {one.name} with no annotation, and so without a lesion: "
            f'{len(empty)} of {len(one.by_frame)} frames, such as "{empty[0]}".'
        )
    if difficult := [shape.place for shape in all_shapes(one.by_frame) if shape.difficult]:
        notes.append(
            f'Counted as lesions, though "difficult": {len(difficult)} objects, such as {difficult[0]}.'
        )
    return notes


def _account_for_the_rest(
    result: TrueShapes, sets: list[ShapeSet], frames: Mapping[str, PurePath], faults: list[str], form: str
) -> None:
    """Deal with the frames that no file speaks of, and the files that speak of no frame."""
    bare = [frame for frame in frames if frame not in result.by_frame]
    (result.problems if bare else result.warnings).extend(faults)
    for one in sets:
        # To YOLO, no file means no object. That is not trusted of a folder of frames that has no file at all.
        labelled = {frames[frame].parent for frame in one.by_frame} if one.format == YOLO else set()
        empty = [frame for frame in bare if frames[frame].parent in labelled]
        if one.strays and (empty or not result.by_frame):
            result.problems += one.strays.values()
        elif one.strays:
            result.warnings.append(
                f"Ignored for naming no frame: {len(one.strays)} of the images in {one.name}, "
                f"such as {shown(next(iter(one.strays)))}."
            )
        if empty:
            result.warnings.append(
                f"Without a label file, and so without a lesion as YOLO has it: {len(empty)} of {len(frames)} "
                f'frames, such as "{empty[0]}".'
            )
            labels = next(iter(one.files.values())).parent
            result.by_frame |= {frame: FrameShapes(labels, form, [], frame) for frame in empty}


def _geometry(folder: Path, file: PurePath) -> Geometry | None:
    try:
        return check_image(folder / file, str(file))
    except InputError:
        return None  # It is named with the other faults of the frames.


def _preview(sizes: Mapping[str, Size], frame: str, shapes: Sequence[Shape]) -> Preview | None:
    if frame in sizes:
        with suppress(InputError):
            return Preview(frame, sizes[frame], regions=draw_lesions(shapes, sizes[frame])[0].labels)
    return None
