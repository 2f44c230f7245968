"""A model's predictions, in whichever form they come."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from scoring.errors import InputError
from scoring.files.coco import choose_coco, read_coco
from scoring.files.details import TABLE_EXTENSIONS
from scoring.files.folders import list_files, open_folder
from scoring.files.names import IMAGE_EXTENSIONS
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions
from scoring.files.predicted_boxes import BoxFile, to_detections
from scoring.files.predicted_masks import read_masks
from scoring.files.predicted_tables import read_box_table
from scoring.rules.detections import DEFAULT_THRESHOLD, Detections, check_threshold
from scoring.rules.frames import Size
from scoring.rules.ground_truth import GroundTruth

FORMS = "Give a folder or zip of masks (PNG, JPEG or TIFF), a COCO JSON file, or a table of points or boxes."


def read_predictions(
    path: Path,
    frames: Mapping[str, Size],
    threshold: float = DEFAULT_THRESHOLD,
    name: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    sweep: bool = True,
    known: Mapping[str, Size] | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    truth: GroundTruth | None = None,
) -> Detections:
    """Read masks, boxes or points for `frames`, which maps names to (width, height) in frame order.

    `name` is how messages call the file. Only masks are slow enough to report `progress(done, total)`.
    `known` adds frames that the study does not use: predictions for them are passed over. With `truth`, coordinates
    that look misread are refused. Withhold it where the sender must learn nothing of the masks.
    """
    check_threshold(threshold)
    name = name or path.resolve().name
    if not frames:
        raise InputError(f"There are no frames to score {name} on. Import the frames first.")
    known = {**frames, **(known or {})}
    suffix = (Path(name).suffix or path.suffix).lower()
    if path.is_dir() or suffix == ".zip":
        with open_folder(path, name) as folder:
            found = _read_folder(folder, frames, known, threshold, name, progress, sweep, options, truth)
    else:
        found = to_detections(_read_file(path, name, suffix, known), frames, threshold, sweep, options, truth)
    if not len(found.frame):
        return replace(found, notes=[*found.notes, f"{name} gives no detection on any frame."])
    return found


def _read_file(path: Path, name: str, suffix: str, frames: Mapping[str, Size]) -> BoxFile:
    if suffix in IMAGE_EXTENSIONS:
        raise InputError(f"{name} is one image. {FORMS}")
    if suffix == ".json":
        # Files beside it may give its ids, unless it is a copy that was stored under another name.
        beside = sorted(path.parent.glob("*.[jJ][sS][oO][nN]")) if Path(name).name == path.name else []
        return read_coco(path, name, frames, beside)
    try:
        return read_box_table(path, name, frames)
    except InputError as error:
        if suffix in TABLE_EXTENSIONS or not path.is_file():
            raise
        raise InputError(
            f"{error}\nIt was read as a table. A zip must end in .zip, and COCO in .json."
        ) from error


def _read_folder(
    folder: Path,
    frames: Mapping[str, Size],
    known: Mapping[str, Size],
    threshold: float,
    name: str,
    progress: Callable[[int, int], None] | None,
    sweep: bool,
    options: ReadOptions,
    truth: GroundTruth | None,
) -> Detections:
    files = [file.relative_to(folder) for file in list_files(folder)]
    images, tables, documents = (
        [file for file in files if file.suffix.lower() in extensions]
        for extensions in (IMAGE_EXTENSIONS, TABLE_EXTENSIONS, {".json"})
    )
    if images:
        found = read_masks(folder, images, name, frames, threshold, progress, sweep, options, truth)
        unread = [f"{file} was not read: the masks were." for file in (tables + documents)[:3]]
        return replace(found, notes=found.notes + unread)
    if documents and not tables:
        file = choose_coco(folder, documents, name)
        boxes = read_coco(folder / file, str(file), known, [folder / other for other in documents])
        if len(documents) > 1:
            boxes.notes.append(f"The predictions were read from {file}.")
    elif len(tables) == 1 and not documents:
        boxes = read_box_table(folder / tables[0], str(tables[0]), known)
    elif tables:
        listed = ", ".join(map(str, (tables + documents)[:5]))
        raise InputError(f"{name} holds several files that could be the predictions: {listed}. Give one.")
    else:
        only = f", only files such as {files[0]}" if files else ""
        raise InputError(f"{name} holds no predictions{only}. {FORMS}")
    return to_detections(boxes, frames, threshold, sweep, options, truth)
