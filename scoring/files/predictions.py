"""A model's predictions, in whichever form they come."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from scoring.errors import InputError
from scoring.files.details import TABLE_EXTENSIONS
from scoring.files.documents import pausing_collection
from scoring.files.folders import open_folder
from scoring.files.kinds import PREDICTIONS, RUN_IT, naming_other_kinds
from scoring.files.names import IMAGE_EXTENSIONS
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions
from scoring.files.predicted.boxes import to_detections
from scoring.files.predicted.files import pair_predictions
from scoring.files.predicted.folders import choose_predictions
from scoring.files.predicted.masks import read_masks
from scoring.files.predicted.tables import read_box_table
from scoring.files.shapes.frame_files import FORMATS, has_format
from scoring.files.shapes.predicted import detect
from scoring.files.shapes.predicted_coco import read_predicted_coco
from scoring.rules.detections import DEFAULT_THRESHOLD, Detections, check_threshold
from scoring.rules.frames import Size
from scoring.rules.ground_truth import GroundTruth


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
    """Read masks, outlines, boxes or points for `frames`, which maps names to (width, height) in frame order.

    `name` is how messages call the file. Only masks are slow enough to report `progress(done, total)`.
    `known` adds frames that the study does not use: predictions for them are passed over. With `truth`, coordinates
    that look misread are refused. Withhold it where the sender must learn nothing of the masks.
    """
    check_threshold(threshold)
    name = name or path.resolve().name
    if not frames:
        raise InputError(f"There are no frames to score {name} on. Import the frames first.")
    reader = _Reader(frames, {**frames, **(known or {})}, threshold, progress, sweep, options, truth)
    suffix = (Path(name).suffix or path.suffix).lower()
    with naming_other_kinds(path, name, PREDICTIONS):
        if path.is_dir() or suffix == ".zip":
            with open_folder(path, name) as folder:
                found = reader.folder(folder, name)
        else:
            found = reader.file(path, name, suffix)
    return found if len(found.frame) else _noted(found, f"{name} gives no detection on any frame.")


@dataclass(frozen=True)
class _Reader:
    frames: Mapping[str, Size]
    known: Mapping[str, Size]
    threshold: float
    progress: Callable[[int, int], None] | None
    sweep: bool
    options: ReadOptions
    truth: GroundTruth | None

    def file(self, path: Path, name: str, suffix: str) -> Detections:
        if suffix in IMAGE_EXTENSIONS:
            raise InputError(f"{name} is one image. {PREDICTIONS.send}")
        if suffix == ".onnx":
            raise InputError(f"{name} is a network, and only its predictions can be taken here. {RUN_IT}")
        if suffix == ".json":
            # Files beside it may give its ids, unless it is a copy that was stored under another name.
            beside = sorted(path.parent.glob("*.[jJ][sS][oO][nN]")) if Path(name).name == path.name else []
            return self._coco(path, name, beside)
        try:
            read = read_box_table(path, name, self.known)
        except InputError as error:
            if suffix in TABLE_EXTENSIONS or not path.is_file():
                raise
            if suffix in FORMATS and has_format(path, FORMATS[suffix]):
                raise InputError(
                    f"{name} looks like {FORMATS[suffix]}'s file for one frame. Give the folder of all of them."
                ) from error
            raise InputError(
                f"{error}\nIt was read as a table. A zip must end in .zip, and COCO in .json."
            ) from error
        return to_detections(read, self.frames, self.threshold, self.sweep, self.options, self.truth)

    def folder(self, folder: Path, name: str) -> Detections:
        chosen = choose_predictions(folder, name, self.known)
        rest = self.sweep, self.options, self.truth
        if chosen.masks:
            paired, notes = pair_predictions(chosen.masks, name, self.frames)
            found = read_masks(folder, paired, name, self.frames, self.threshold, self.progress, *rest)
            found = replace(found, notes=notes + found.notes)
        elif chosen.shapes:
            found = detect(chosen.shapes, name, self.frames, self.threshold, *rest)
        elif (suffix := chosen.file.suffix.lower()) == ".json":
            found = self._coco(folder / chosen.file, str(chosen.file), chosen.beside)
        else:
            found = self.file(folder / chosen.file, str(chosen.file), suffix)
        return _noted(found, *chosen.notes)

    @pausing_collection()
    def _coco(self, path: Path, name: str, beside: Sequence[Path]) -> Detections:
        found = read_predicted_coco(path, name, self.frames, self.known, beside, self.options, self.truth)
        return detect(found, name, self.frames, self.threshold, self.sweep, self.options, self.truth)


def _noted(found: Detections, *notes: str) -> Detections:
    return replace(found, notes=[*found.notes, *notes])
