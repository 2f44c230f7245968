"""A model's COCO file: which of several it is, and which frames its ids stand for."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from scoring.ambiguity import Ambiguous, Choice
from scoring.errors import InputError
from scoring.files.documents import load_json
from scoring.files.options import ReadOptions
from scoring.files.shapes.classes import previews_of
from scoring.files.shapes.coco import entries_of, read_coco
from scoring.files.shapes.coco_images import predicted_images
from scoring.files.shapes.labelme import is_labelme
from scoring.files.shapes.predicted import preview
from scoring.files.shapes.shape import ShapeSet, check_objects, score_in
from scoring.rules.frames import Size
from scoring.rules.ground_truth import GroundTruth
from scoring.rules.points import on_frame

# The admin's answers, in `ReadOptions.corrections`.
IDS_ARE_NAMES, IDS_ARE_LISTED = "ids are names", "ids are listed"


def read_predicted_coco(
    path: Path,
    name: str,
    frames: Mapping[str, Size],
    known: Mapping[str, Size],
    beside: Sequence[Path],
    options: ReadOptions,
    truth: GroundTruth | None,
) -> ShapeSet:
    """`beside` are files that may say which image each id stands for."""
    document = load_json(path, name)
    entries = entries_of(document)
    if is_labelme(document):
        raise InputError(f"{name} is labelme's file for one frame. Give the folder of all the frames' files.")
    if entries is None:
        raise InputError(
            f'{name} is not COCO. It needs "images" and "annotations", or a list of results that each have '
            '"image_id", "bbox" or "segmentation", and "score".'
        )
    check_objects(len(entries), name)
    objects = [entry for entry in entries if isinstance(entry, dict)]
    images = predicted_images(document, objects, name, known, [file for file in beside if file != path])
    found = read_coco(document, name, images, boxes_first=True)
    if not images.rival or options.as_given or IDS_ARE_LISTED in options.corrections:
        return found
    rival = read_coco(document, name, images.rival, boxes_first=True)
    if IDS_ARE_NAMES in options.corrections:
        return rival
    if truth and _hits(rival, frames, truth) <= _hits(found, frames, truth):
        return found
    said = (
        f"The image ids in {name} are frames' names, but the COCO file beside it gives them to other frames."
    )
    choices = [
        Choice(label, "", {"corrections": [answer]}, previews_of(shown, partial(preview, frames)))
        for label, answer, read in (
            ("Frames' names", IDS_ARE_NAMES, rival),
            ("As listed", IDS_ARE_LISTED, found),
        )
        for shown in [{frame: read.by_frame.get(frame, []) for frame in frames}]
    ]
    fix = "If they are names, as Ultralytics writes them, give the file by itself. If not, add --as-given."
    raise Ambiguous(f"{said} {fix}", f"{said} Which is right?", choices)


def holds_results(path: Path, name: str) -> bool:
    """Whether a JSON file is a model's COCO. The truth, which often lies beside that, has no scores."""
    document = load_json(path, name)
    entries = entries_of(document) or []
    if isinstance(document, list):
        return all(isinstance(entry, dict) and "image_id" in entry for entry in entries[:1])
    return any(map(_has_score, entries))


def _has_score(entry: Any) -> bool:
    with suppress(InputError):
        return isinstance(entry, dict) and score_in(entry) is not None
    return True  # A faulty one, which is named when the file is read.


def _hits(found: ShapeSet, frames: Mapping[str, Size], truth: GroundTruth) -> int:
    """The number of objects whose centre is on a lesion."""
    hits = 0
    for at, (frame, size) in enumerate(frames.items()):
        bounds = [shape.bounds_on(size) for shape in found.by_frame.get(frame, [])]
        centres = [((left + right) / 2, (top + bottom) / 2) for left, top, right, bottom in bounds]
        centres = [centre for centre in centres if on_frame(centre, *size)]
        if centres and truth.frames.lesions[at]:
            x, y = np.array(centres, np.intp).T
            hits += int(np.count_nonzero(truth.labels_of(at)[y, x]))
    return hits
