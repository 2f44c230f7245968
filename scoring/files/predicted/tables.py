"""A table of a model's points or boxes."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from scoring.errors import InputError
from scoring.files.names import FrameNames
from scoring.files.predicted.boxes import SCORE_NAMES, BoxFile, PredictedBox
from scoring.files.tables import Row, Table, read_table
from scoring.rules.coordinates import given as forms
from scoring.rules.detections import check_count
from scoring.rules.frames import Size

SYNONYMS = {
    **{"w": "width", "h": "height", "x1": "xmin", "y1": "ymin", "x2": "xmax", "y2": "ymax"},
    **{
        spelling.format(axis): f"c{axis}"
        for axis in "xy"
        for spelling in ("{}c", "{}center", "{}centre", "center{}", "centre{}")
    },
    **dict.fromkeys(SCORE_NAMES, "score"),
}
POINT, EXTENT, CORNERS = ("x", "y"), ("width", "height"), ("xmin", "ymin", "xmax", "ymax")
CENTRE = ("cx", "cy")
LAYOUTS = {
    POINT: forms.POINT,
    CENTRE: forms.POINT,
    POINT + EXTENT: forms.CORNER,
    CORNERS[:2] + EXTENT: forms.CORNER,
    CENTRE + EXTENT: forms.CENTRE,
    CORNERS: forms.CORNERS,
    CORNERS + EXTENT: forms.CORNERS,
}
COORDINATES = frozenset(POINT + CENTRE + EXTENT + CORNERS)
# Left unread, a heading such as "box width" or "det score" would move or add detections.
LOOKALIKE = re.compile(r"width|height|score|confidence|probability")


def read_box_table(path: Path, name: str, frames: Mapping[str, Size]) -> BoxFile:
    table, names = read_table(path, ["frame"], name), FrameNames(frames)
    check_count(len(table.rows), name)
    return read_boxes(table, ["frame"], frames, lambda row: named_in(row, "frame", names.find, names))[0]


def read_boxes(
    table: Table, keys: Sequence[str], frames: Mapping[str, Size], frame_of: Callable[[Row], str]
) -> tuple[BoxFile, list[Row]]:
    """The entries, and the row of each. A row with only its `keys` says that its frame has no detection."""
    name, columns = table.name, _columns(table)
    layout = next((layout for layout in LAYOUTS if set(layout) == columns.keys() & COORDINATES), None)
    if layout is None:
        shown = ", ".join(f'"{heading[:40]}"' for heading in list(table.headings.values())[:20])
        beside = " and ".join(f'"{key}"' for key in keys)
        raise InputError(
            f"{name} has the columns {shown}. Beside {beside} it needs just one of these sets: "
            '"x y" for points; "x y width height", "cx cy width height" or "xmin ymin xmax ymax" for boxes.'
        )
    read = BoxFile(name, "points" if LAYOUTS[layout] == forms.POINT else "boxes", form=LAYOUTS[layout])
    unread = [column for column in table.columns if column not in (*keys, *columns.values())]
    for column in unread:
        if (like := LOOKALIKE.search(column)) and SYNONYMS.get(like[0], like[0]) not in {
            *columns,
            *_spare(layout),
        }:
            raise InputError(
                f'{name}: the column "{table.headings[column]}" would not be read. '
                f'Call it "{SYNONYMS.get(like[0], like[0])}" if it is that of the detection, or remove it.'
            )
    if unread:
        listed = ", ".join(f'"{table.headings[column]}"' for column in unread[:20])
        read.notes.append(f"These columns were not read, so they rule no row out: {listed}.")
    rows = []
    for row in table.rows:
        try:
            frame = frame_of(row)
            if box := _box(row, layout, columns, frames[frame]):
                read.entries.append(
                    PredictedBox(row.place, frame, box, row.number(columns.get("score", "score")))
                )
                rows.append(row)
        except InputError as error:
            read.problems.append(str(error))
    if "score" in columns and read.entries and all(entry.score is None for entry in read.entries):
        read.notes.append(
            f'The {read.kind} have no scores: the column "{table.headings[columns["score"]]}" is empty, '
            "so all of them count."
        )
    return read, rows


def _spare(layout: tuple[str, ...]) -> tuple[str, ...]:
    """Two corners leave no doubt about a box's extent."""
    return EXTENT if layout == CORNERS else ()


def _columns(table: Table) -> dict[str, str]:
    """The table's columns by their meaning."""
    columns: dict[str, str] = {}
    for column in table.columns:
        key = re.sub(r"[(\[](px|pixels?)[)\]]|[ _.-]", "", column)
        key = SYNONYMS.get(key, key)
        if (key in COORDINATES or key == "score") and columns.setdefault(key, column) != column:
            both = f'"{table.headings[columns[key]]}" and "{table.headings[column]}"'
            raise InputError(f"{table.name}: the columns {both} both give the {key}. Keep one.")
    # Beside a corner, a centre says nothing new.
    if columns.keys() & {"x", "xmin"}:
        return {key: column for key, column in columns.items() if key not in CENTRE}
    return columns


def named_in(row: Row, column: str, find: Callable[[str], str | None], names: FrameNames) -> str:
    """The frame or clip in the column of that name."""
    written = row.text(column)
    if not written:
        raise InputError(f"{row.place} names no {column}. Fill in its name or delete the row.")
    if (frame := find(written)) is None:
        raise InputError(
            f'{row.place}: there is no {column} "{written[:200]}". Correct the name or delete the row.'
            + names.suggest(written[:200])
        )
    return frame


def _box(
    row: Row, layout: tuple[str, ...], columns: dict[str, str], size: Size
) -> tuple[float, float, float, float] | None:
    given = {key: value for key in layout if (value := row.number(columns[key])) is not None}
    if given.keys() <= set(EXTENT) and (not given or layout == CORNERS + EXTENT):
        if row.number(columns.get("score", "score")):
            raise InputError(f"{row.place} has a score but no position. Fill it in or delete the row.")
        return None
    if missing := [row.table.headings[columns[key]] for key in layout if key not in given]:
        raise InputError(f'{row.place} has no "{missing[0]}". Fill it in or delete the row.')
    x, y, *rest = given.values()
    if layout == CENTRE + EXTENT:
        x, y = x - rest[0] / 2, y - rest[1] / 2
    if "xmax" not in given:
        return x, y, given.get("width", 0), given.get("height", 0)
    width, height = rest[0] - x, rest[1] - y
    # Beside corners, these two are the box's size in some tools and the image's in others.
    if (
        (stated := tuple(rest[2:]))
        and stated != tuple(size)
        and max(abs(stated[0] - width), abs(stated[1] - height)) > 1
    ):
        raise InputError(
            f"{row.place}: the width and height are neither the box's nor the frame's "
            f"({size[0]}×{size[1]}). Give the corners in the frame's own pixels, and remove those columns."
        )
    return x, y, width, height
