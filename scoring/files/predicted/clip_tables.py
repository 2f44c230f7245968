"""A table of a model's points or boxes on clips."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from scoring.errors import InputError, refuse
from scoring.files.clips.video_frame_column import FIX, check_start, check_video_frames, misplaced
from scoring.files.coordinates.doubts import Doubts
from scoring.files.names import FrameNames
from scoring.files.predicted.boxes import BoxFile
from scoring.files.predicted.tables import named_in, read_boxes
from scoring.files.tables import Row, Table, read_table
from scoring.rules.clips.video_frames import VideoFrames, name_of
from scoring.rules.detections import check_count

TIME_COLUMNS = ("video_frame", "video frame", "frame", "frame_id", "frame_idx", "frame_index", "frame_number")


def read_clip_table(path: Path, name: str, video: VideoFrames, doubts: Doubts) -> BoxFile:
    """Its entries are named as `video` names them."""
    table, names = read_table(path, ["clip"], name), FrameNames(video.clips)
    check_count(len(table.rows), name, on_clips=True)
    column = _time_column(table)
    find = cache(names.find)
    sizes = dict(zip(video.clips, video.sizes, strict=True))
    read, rows = read_boxes(table, ["clip", column], sizes, lambda row: named_in(row, "clip", find, names))
    given = np.array([_number(row, column, read.problems) for row in rows], float)
    heading = f"{name} cannot be used yet:"
    # One wrong name fills many rows, and its first is enough.
    refuse(
        heading,
        list({fault.partition(": ")[2] or fault: fault for fault in read.problems[::-1]}.values())[::-1],
    )
    index = {clip: at for at, clip in enumerate(video.clips)}
    clip = np.array([index[entry.frame] for entry in read.entries], np.intp)
    numbers = check_video_frames(given, clip, video.timings, doubts)
    numbers = check_start(numbers, doubts, "The model found nothing on the first video frame of any clip.")
    if len(given) and (lowest := given.min()) > 1 and not doubts.notes:
        doubts.notes.append(
            f"Video frames were counted from 0, and the lowest is {lowest:g}. If the file counts from 1, take 1 "
            "from each: every detection is one video frame late."
        )
    doubts.stop()
    faults: dict[str, str] = {}
    for at, (entry, number) in enumerate(zip(read.entries, numbers.tolist(), strict=True)):
        if fault := misplaced(number, entry.frame, video.timings[index[entry.frame]]):
            faults.setdefault(entry.frame, f"{entry.place}: {fault}")
        else:
            read.entries[at] = replace(entry, frame=name_of(entry.frame, int(number)))
    refuse(heading, list(faults.values()))
    read.notes += doubts.notes
    return read


def _time_column(table: Table) -> str:
    if column := next((column for column in TIME_COLUMNS if column in table.columns), None):
        return column
    raise InputError(f'{table.name} has no column "video_frame". {FIX} A time cannot stand in for it.')


def _number(row: Row, column: str, problems: list[str]) -> float:
    try:
        if (number := row.number(column)) is not None:
            return number
        problems.append(f"{row.place}: the detection has no video frame. {FIX}")
    except InputError as error:
        problems.append(str(error))
    return 0
