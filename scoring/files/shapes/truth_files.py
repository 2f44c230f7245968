"""Which of a source's files hold its truth, and what they are if they cannot be read."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path, PurePath

from scoring.errors import InputError
from scoring.files.documents import load_json, read_head
from scoring.files.names import FrameNames
from scoring.files.shapes.coco import entries_of, read_coco
from scoring.files.shapes.coco_images import has_images, listed_images
from scoring.files.shapes.frame_files import STARTS, read_frame_files
from scoring.files.shapes.shape import LABELME, ShapeSet, are_scored, check_objects

OTHER_FORMATS = {
    rb"<annotations>": "in CVAT's own format",
    rb'"shape_attributes"|"_via_settings"': "from the VGG Image Annotator",
    rb'"original_width"|"completed_by"': "in Label Studio's own format",
    rb'"geometryType"': "in Supervisely's own format",
    rb'(?s)"annotations".*"coordinates"': "in Create ML's format",
    rb'"xmin"\s*:': "boxes in a JSON layout of their own",
    rb'"image_id"': 'a model\'s results, or COCO without its "images"',
}
EXPORT = "Export the truth as COCO, YOLO, Pascal VOC or labelme or, to outline the frames here, remove it."


def find_sets(
    folder: Path, files: Sequence[PurePath], frames: Collection[str]
) -> tuple[list[ShapeSet], list[str], list[str]]:
    """The sets that hold the truth, the faults of files that may hold more of it, and notes on the others."""
    names = FrameNames(frames)
    sets = read_frame_files(folder, files, frames)
    taken = {file for found in sets for file in found.files.values()}
    faults, others = [], []
    for file in files:
        if file in taken or file.suffix.lower() not in (".json", ".xml"):
            continue
        head = read_head(folder / file)
        try:
            if file.suffix.lower() == ".json" and not STARTS[LABELME].search(head):
                document = load_json(folder / file, str(file))
                if has_images(document) and (entries := entries_of(document)) is not None:
                    check_objects(len(entries), str(file))
                    sets.append(read_coco(document, str(file), listed_images(document, str(file), names)))
                    continue
        except InputError as error:
            faults.append(str(error).replace("\n", "\n  "))
            continue
        others += [f"{file} is {what}." for sign, what in OTHER_FORMATS.items() if re.search(sign, head)][:1]
    if not sets:
        return [], faults + [f"{other} {EXPORT}" for other in others[:1]], []
    # A model's output often lies beside the truth.
    scored = [found for found in sets if are_scored(found.by_frame)]
    if len(scored) == len(sets):
        return sets, faults, []
    notes = [f"Not read as truth, for having scores: {found.name}." for found in scored]
    return [found for found in sets if not any(found is other for other in scored)], faults, notes
