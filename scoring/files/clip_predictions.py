"""A model's predictions on clips: a table, or a mask for each video frame."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from scoring.errors import InputError, refuse
from scoring.files.clips.layout import by_clip
from scoring.files.clips.numbering import one_for_each
from scoring.files.coordinates.doubts import Doubts
from scoring.files.details import TABLE_EXTENSIONS, tables_called
from scoring.files.folders import list_files, open_folder
from scoring.files.kinds import PREDICTIONS, naming_other_kinds, other_kinds_in
from scoring.files.layouts.sorting import is_image
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions
from scoring.files.predicted.boxes import to_detections
from scoring.files.predicted.clip_tables import read_clip_table
from scoring.files.predicted.masks import read_masks
from scoring.files.signatures import Family
from scoring.rules.clips.video_frames import VideoFrames
from scoring.rules.detections import DEFAULT_THRESHOLD, Detections, check_threshold
from scoring.rules.ground_truth import GroundTruth

SEND = (
    'Give a table of points or boxes with the columns "clip" and "video_frame", or a folder or zip with a mask for '
    "each video frame, as CLIP/0.png, CLIP/1.png and so on."
)
CLIP_PREDICTIONS = replace(
    PREDICTIONS,
    noun="predictions on clips",
    families={Family.ZIP, Family.TABLE, Family.WORKBOOK},
    send=SEND,
    advice={
        family: advice.replace("the frames", "the clips").replace("each frame", "each video frame")
        for family, advice in PREDICTIONS.advice.items()
    },
)


def read_clip_predictions(
    path: Path,
    video: VideoFrames,
    threshold: float = DEFAULT_THRESHOLD,
    progress: Callable[[int, int], None] | None = None,
    sweep: bool = True,
    known: VideoFrames | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    truth: GroundTruth | None = None,
) -> Detections:
    """As `read_predictions`. The frame indices point into `video`, and `known` has its clips among others."""
    check_threshold(threshold)
    name, every = path.resolve().name, known or video

    def from_table(file: Path, called: str) -> Detections:
        read = read_clip_table(file, called, every, Doubts.of_model(called, options, truth))
        return to_detections(read, video, threshold, sweep, options, truth)

    notes = []
    with naming_other_kinds(path, name, CLIP_PREDICTIONS):
        if not (path.is_dir() or path.suffix.lower() == ".zip"):
            found = from_table(path, name)
        else:
            with open_folder(path, name) as folder:
                files = [file.relative_to(folder) for file in list_files(folder)]
                tables = [file for file in files if file.suffix.lower() in TABLE_EXTENSIONS]
                if masks := list(filter(is_image, files)):
                    paired = _pair(masks, name, video, every)
                    found = read_masks(
                        folder, paired, name, video, threshold, progress, sweep, options, truth
                    )
                    notes = [f"{file} was not read: the masks were." for file in tables[:3]]
                else:
                    table = _only_table(folder, name, files, tables)
                    found = from_table(folder / table, str(table))
    if not len(found.frame):
        notes.append(f"{name} gives no detection on any clip.")
    return replace(found, notes=found.notes + notes)


def _pair(masks: Sequence[PurePath], name: str, video: VideoFrames, known: VideoFrames) -> list[PurePath]:
    """Each video frame's mask."""
    (found, problems), paired = by_clip(masks, known.clips, "mask"), []
    for clip, length in zip(video.clips, video.lengths.tolist(), strict=True):
        try:
            if clip not in found:
                raise InputError(
                    f'The clip "{clip}" has no masks. Add its {length:,} in a folder of that name, '
                    "all black for no detection."
                )
            paired += one_for_each(found[clip], clip, length, "mask")
        except InputError as error:
            problems.append(str(error))
    refuse(f"{name} cannot be used yet:", problems)
    return paired


def _only_table(folder: Path, name: str, files: list[Path], tables: list[Path]) -> Path:
    if len(tables) > 1:
        listing = tables_called("clips", tables)
        tables = [table for table in tables if table not in listing]
    if len(tables) == 1:
        return tables[0]
    if tables:
        listed = ", ".join(map(str, tables[:5]))
        raise InputError(f"{name} holds several files that could be the predictions: {listed}. {SEND}")
    only = f", only files such as {files[0]}" if files else ""
    advice = other_kinds_in(folder, files, CLIP_PREDICTIONS) or [SEND]
    raise InputError(f"{name} holds no predictions{only}. {' '.join(advice)}")
