"""`boxes.csv`: the truth of clips, with a row for each box in each video frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from scoring.errors import InputError
from scoring.files.clips.video_frame_column import check_start, check_video_frames, misplaced
from scoring.files.coordinates.doubts import Doubts
from scoring.files.images.decoding import Geometry
from scoring.files.names import FrameNames, fold
from scoring.files.numbers import is_missing
from scoring.files.options import ReadOptions
from scoring.files.shapes import truth_checks
from scoring.files.shapes.parts import Box
from scoring.files.shapes.shape import Category, Shape, ShapeSet
from scoring.files.shapes.voc import CORNERS
from scoring.files.tables import Row, read_table
from scoring.rules.clips.timing import Timing
from scoring.rules.frames import Size

# Headings under which people give ids. Passed over, two lesions that follow each other would become one.
ID_COLUMNS = ("lesion", "lesion_id", "unique_id", "track_id", "track", "polyp", "polyp_id")


@dataclass
class BoxTable:
    """`by_clip` has each clip that a row names, with its boxes by video frame."""

    by_clip: dict[str, dict[int, list[Shape]]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_box_table(
    path: Path,
    name: str,
    names: FrameNames,
    sizes: Mapping[str, Size],
    timings: Mapping[str, Timing],
    options: ReadOptions,
) -> BoxTable:
    """`sizes` and `timings` lack the clips that cannot be read, whose rows are passed over."""
    table, found = read_table(path, ["clip", "video_frame", *CORNERS], name), BoxTable()
    ids = next((column for column in ID_COLUMNS if column in table.positions), "lesion")
    boxes, problems = [], dict[str, str]()
    for row in table.rows:
        try:
            found.by_clip.setdefault(clip := _clip(row, names), {})
            if (box := _box(row, ids)) and clip in sizes:
                boxes.append((clip, *box))
        except InputError as error:
            # One wrong name fills many rows; its first is enough.
            problems.setdefault(str(error).removeprefix(row.place), str(error))
    index, doubts = {clip: at for at, clip in enumerate(timings)}, Doubts(name, options)
    clips = np.array([index[clip] for clip, *_ in boxes], np.intp)
    given = np.array([video_frame for _, video_frame, _ in boxes], float)
    video_frames = check_video_frames(given, clips, list(timings.values()), doubts)
    video_frames = check_start(video_frames, doubts, "No clip shows a lesion in its first video frame.")
    if not problems:
        doubts.stop()
    placed = ShapeSet(name, "the table")
    for (clip, _, shape), video_frame in zip(boxes, video_frames.tolist(), strict=True):
        if fault := misplaced(video_frame, clip, timings[clip]):
            problems.setdefault(clip, f"{shape.place}: {fault}")
        else:
            found.by_clip[clip].setdefault(int(video_frame), []).append(shape)
            placed.by_frame.setdefault(clip, []).append(shape)
    truth_checks.check_scores(placed, options, lambda clip, shapes: None)
    truth_checks.check_places(placed, {clip: Geometry(size, 1) for clip, size in sizes.items()}, options)
    found.problems, found.notes = [*problems.values(), *placed.problems], doubts.notes + placed.notes
    return found


def _clip(row: Row, names: FrameNames) -> str:
    if not (text := row.text("clip")):
        raise InputError(f"{row.place}: it names no clip. Fill that in, or delete the row.")
    if clip := names.find(text):
        return clip
    raise InputError(f'{row.place}: there is no clip "{text}". Correct the name.{names.suggest(text)}')


def _box(row: Row, ids: str) -> tuple[float, Shape] | None:
    """A row's video frame and box. One without corners only says that its clip was looked at."""
    corners, video_frame = [row.number(corner) for corner in CORNERS], row.number("video_frame")
    if not (known := [corner for corner in corners if corner is not None]):
        return None
    if len(known) < len(CORNERS) or video_frame is None:
        raise InputError(f"{row.place}: a box needs video_frame, xmin, ymin, xmax and ymax. Fill them in.")
    left, top, right, bottom = known
    lesion = "" if is_missing(text := row.text(ids)) else fold(text).removesuffix(".0")
    score = row.number("score")
    return video_frame, Shape(
        row.place, [Box.of((left, top, right, bottom))], Category(), score, lesion=lesion
    )
