"""Which of a folder's files are a model's predictions."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np

from scoring.errors import InputError
from scoring.files.details import TABLE_EXTENSIONS
from scoring.files.folders import list_files
from scoring.files.images.opening import open_image
from scoring.files.kinds import PREDICTIONS, other_kinds_in
from scoring.files.layouts.mask_files import MaskFiles
from scoring.files.names import IMAGE_EXTENSIONS
from scoring.files.predicted.files import SUFFIX
from scoring.files.predicted.tables import read_box_table
from scoring.files.shapes.frame_files import FORMATS, has_format, read_frame_files
from scoring.files.shapes.predicted_coco import holds_results
from scoring.files.shapes.shape import ShapeSet
from scoring.rules.frames import Size
from scoring.rules.masks.mask import NOISE

IMAGES_LOOKED_AT = 5
MOSTLY = 0.6  # More of a usual mask than this is black, and less of a frame.


@dataclass(frozen=True)
class PredictionFiles:
    """Either `masks`, or the `shapes` in a file for each frame, or else one `file`: COCO or a table.

    They are relative to the folder. `beside` has the full paths of the files that may give a COCO file's ids.
    """

    masks: list[Path] = field(default_factory=list)
    shapes: ShapeSet | None = None
    file: Path = field(default_factory=Path)
    beside: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def choose_predictions(folder: Path, name: str, frames: Mapping[str, Size]) -> PredictionFiles:
    """Masks come first, then COCO results or a table, and then YOLO, VOC or labelme files."""
    files = [file.relative_to(folder) for file in list_files(folder)]
    images, tables, documents, annotations = (
        [file for file in files if file.suffix.lower() in extensions]
        for extensions in (IMAGE_EXTENSIONS, TABLE_EXTENSIONS, {".json"}, FORMATS)
    )
    labels = (file for file in annotations if has_format(folder / file, FORMATS[file.suffix.lower()]))
    unread = tables + documents or list(islice(labels, 1))
    masks = PredictionFiles(images, notes=[f"{file} was not read: the masks were." for file in unread[:3]])
    if images and (not annotations or _are_masks(folder, images, frames)):
        return masks
    alone = not (images or tables or documents)
    sets = read_frame_files(folder, files, frames, boxes_first=True, alone=alone)
    sets = [found for found in sets if found.files] or (sets if alone else [])
    candidates = tables + documents
    if sets or images:
        # A detector's folder also holds its settings, its log and often the truth.
        taken = {file for found in sets for file in found.files.values()}
        candidates = [file for file in candidates if file not in taken and _predicts(folder, file, frames)]
    elif len(documents) > 1 and not tables:
        candidates = [file for file in documents if holds_results(folder / file, str(file))] or documents
    if len(candidates) == 1:
        notes = [f"The predictions were read from {candidates[0]}."] if len(files) > 1 else []
        return PredictionFiles(file=candidates[0], beside=[folder / file for file in documents], notes=notes)
    if candidates or len(sets) > 1:
        listed = ", ".join([*map(str, candidates[:5])] or [found.name for found in sets])
        raise InputError(f"{name} holds several files that could be the predictions: {listed}. Give one.")
    if sets:
        notes = [f"The predictions were read from {sets[0].name}, and not from the images."] if images else []
        return PredictionFiles(shapes=sets[0], notes=notes)
    if images:
        return masks
    only = f", only files such as {files[0]}" if files else ""
    advice = other_kinds_in(folder, files, PREDICTIONS) or [PREDICTIONS.send]
    raise InputError(f"{name} holds no predictions{only}. {' '.join(advice)}")


def _predicts(folder: Path, file: Path, frames: Mapping[str, Size]) -> bool:
    with suppress(InputError):
        if file.suffix.lower() == ".json":
            return holds_results(folder / file, str(file))
        return bool(read_box_table(folder / file, str(file), frames))
    return False


def _are_masks(folder: Path, images: Sequence[Path], frames: Mapping[str, Size]) -> bool:
    """Whether the images are masks, and not the frames with their boxes drawn on, which detectors save too."""
    signs = []
    for file in list(MaskFiles(images, frames, SUFFIX).by_frame.values())[:IMAGES_LOOKED_AT]:
        try:
            image = open_image(folder / file)
        except InputError:
            return True  # Reading it as a mask will say what is wrong.
        signs.append(image.mode != "RGB" or (np.asarray(image)[::4, ::4].max(2) < NOISE).mean() > MOSTLY)
    return 2 * sum(signs) >= len(signs) > 0
