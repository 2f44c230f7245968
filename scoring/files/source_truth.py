"""One author's truth for a source's frames, whether it comes as masks or as shapes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Protocol

from scoring.errors import InputError
from scoring.files.images.decoding import Geometry
from scoring.files.masks.class_names import class_lists, first_conflict
from scoring.files.masks.true_masks import TrueMask, read_true_masks
from scoring.files.options import ReadOptions
from scoring.rules.frames import Size
from scoring.rules.lesions import Truth

FIX_ROTATION = "Save both upright, without an EXIF rotation."


class FrameTruth(Protocol):
    """What a file marks on one frame. `form` is "mask", "polygons" or "boxes"."""

    @property
    def file(self) -> PurePath: ...

    @property
    def form(self) -> str: ...

    def to_truth(self, geometry: Geometry) -> tuple[Truth, list[str]]:
        """The lesions and warnings, for a frame of that geometry. Raises an InputError if the two do not fit."""


@dataclass
class SourceTruth:
    """`given` has the frames that have a file, and `by_frame` those whose file could be read.

    `hint` suggests a stray file of shapes for a frame without one.
    """

    by_frame: Mapping[str, FrameTruth] = field(default_factory=dict)
    given: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    hint: Callable[[str], str] | None = None


@dataclass(frozen=True)
class _MaskTruth:
    frame: PurePath
    file: PurePath
    mask: TrueMask
    form: str = "mask"

    def to_truth(self, geometry: Geometry) -> tuple[Truth, list[str]]:
        if mismatch := _mismatch(geometry, self.mask.geometry, self.mask.truth):
            raise InputError(f"{self.frame} and its mask {self.file} {mismatch}")
        return self.mask.truth, self.mask.warnings


def from_masks(
    folder: Path,
    masks: Mapping[str, PurePath],
    frames: Mapping[str, PurePath],
    options: ReadOptions,
    step: Callable[[], None],
) -> SourceTruth:
    """Read the masks, which are given by their frames' names, and call `step` after each."""
    read = read_true_masks(folder, sorted(masks.items()), options, step)
    by_frame = {
        frame: _MaskTruth(frames[frame], file, read.by_file[file])
        for frame, file in masks.items()
        if file in read.by_file
    }
    problems = read.problems
    if options.labels and (conflict := first_conflict(class_lists(folder, list(masks.values())))):
        problems.append(
            f"{conflict} So lesions cannot be chosen by value. Export all of the masks with one list of classes, "
            "or give the annotations that they were made from."
        )
    return SourceTruth(by_frame, set(masks), problems, read.warnings)


def from_shapes(
    folder: Path,
    files: Sequence[PurePath],
    frames: Mapping[str, PurePath],
    options: ReadOptions,
    stored: Mapping[str, Size] | None = None,
) -> SourceTruth | None:
    """Read COCO, YOLO, VOC or labelme files, if there are any. `stored` has the sizes of frames without files."""
    # Here, so that a source of masks does not wait for the readers of four other formats.
    from scoring.files.shapes.truth import read_true_shapes

    if not (read := read_true_shapes(folder, files, frames, options, stored)):
        return None
    return SourceTruth(read.by_frame, set(read.by_frame), read.problems, read.warnings, read.hint)


def _mismatch(image: Geometry, mask: Geometry, truth: Truth) -> str:
    turns = {image.orientation, mask.orientation}
    if image.size != mask.size:
        sizes = f"differ in size: {_size(image.size)} and {_size(mask.size)}"
        if len(turns) > 1 and image.size == mask.size[::-1]:
            return f"{sizes}, once the EXIF rotation is applied. {FIX_ROTATION}"
        return f"{sizes}. Save the mask at the frame's size."
    # Some drawing tools obey the tag and some do not. Only a quarter turn of an oblong shows which.
    shape_tells = min(turns) == 1 and max(turns) >= 5 and image.size[0] != image.size[1]
    if len(turns) > 1 and truth.lesions and not shape_tells:
        return f"differ in their EXIF rotation, so the mask could lie either way. {FIX_ROTATION}"
    return ""


def _size(size: Size) -> str:
    return f"{size[0]}×{size[1]}"
