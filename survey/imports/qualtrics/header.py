"""An export's one to three rows of headings, in any of their generations, and the rows below."""

import json
import re
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path
from typing import Any

from scoring.errors import InputError, refuse
from scoring.files.cells import Cells, Grid, read_grids
from scoring.files.kinds import TABLE, other_kind
from scoring.files.numbers import is_missing, parse_number
from scoring.files.tables import Row, Table

EXPORT_AGAIN = "Export the responses from Qualtrics again, and use that file unedited."
# R and pandas number a repeated heading.
REPEAT = r"(?:\.+\d+)?$"
COORDINATE = re.compile(rf"(.*?)\s*_(\d+)_([xy]){REPEAT}", re.IGNORECASE | re.DOTALL)
LEGACY_FIELDS = (
    *("responseid", "responseset", "name", "externaldatareference", "emailaddress"),
    *("ipaddress", "status", "startdate", "enddate", "finished"),
)


@dataclass(frozen=True)
class Column:
    """`key` is the object in the third row, which legacy exports and workbooks lack."""

    at: int
    tag: str
    text: str
    key: dict[str, Any]

    @property
    def id(self) -> str:
        return str(self.key.get("ImportId", ""))

    @property
    def field(self) -> str:
        """The name of one of Qualtrics' own fields, spelled alike for every generation."""
        if not self.id and self.at < len(LEGACY_FIELDS) and self.tag.upper() == f"V{self.at + 1}":
            return LEGACY_FIELDS[self.at]
        name = _letters(self.id or self.tag)
        return "responseid" if name == "recordid" else name


def is_export(grid: Grid) -> bool:
    return any(map(_holds_tags, grid.head))


def read_sheet(path: Path, name: str) -> tuple[list[Column], list[Row]]:
    """A row's cells are found by the number of their column, as text, because tags repeat."""
    grids = [grid for grid in read_grids(path, name) if is_export(grid)]
    if not grids:
        raise InputError(
            other_kind(path, name, TABLE)
            or f'{name} is not a Qualtrics export: it has no heading "ResponseId". {EXPORT_AGAIN}'
        )
    if len(sheets := [f'"{grid.sheet}"' for grid in grids if grid.sheet]) > 1:
        raise InputError(f"{name} has responses on sheets {' and '.join(sheets)}. Keep only one of them.")
    head = list(dropwhile(lambda row: not _holds_tags(row), grids[0].head))[:3]
    tags = head[0][1]
    keyed = next((index for index, (_, cells) in enumerate(head) if any(map(_key, cells))), 0)
    worded = keyed == 2 or (not keyed and len(head) > 1 and _holds_texts(tags, head[1][1]))
    head = head[: 1 + max(keyed, worded)]
    texts = dict(enumerate(head[1][1] if worded else []))
    keys = dict(enumerate(head[keyed][1] if keyed else []))
    columns = [
        Column(at, tag.strip(), " ".join(texts.get(at, "").split()), _key(keys.get(at, "")))
        for at, tag in enumerate(tags)
    ]
    return columns, _rows(grids[0], head, columns, name)


def _rows(grid: Grid, head: list[Cells], columns: list[Column], name: str) -> list[Row]:
    width, headings = len(columns), [cells for _, cells in head]
    table = Table(name, [str(column.at) for column in columns], grid.delimiter)
    table.headings = {str(column.at): column.tag for column in columns}
    lengths, problems = {}, []
    for line, cells in grid.rows():
        if line <= head[-1][0] or cells in headings:  # Files joined end to end repeat them.
            continue
        lengths[line] = len(cells)
        if "".join(cells[width:]).strip():
            problems.append(f"Row {line} has more cells than there are headings.")
        table.rows.append(Row(table, line, (*cells, *[""] * (width - len(cells)))))
    if not problems and 0 < len(longer := [n for n in lengths if lengths[n] > width]) < len(lengths):
        problems += [f"Row {line} has more cells than the other rows." for line in longer]
    # Some programs drop the empty cells that end a row, but then not from the last row alone.
    if lengths and [line for line in lengths if lengths[line] < width] == [max(lengths)]:
        problems.append(f"Row {max(lengths)}, the last, is cut short.")
    refuse(f"{name} is damaged. {EXPORT_AGAIN}", problems)
    return table.rows


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _holds_tags(row: Cells) -> bool:
    names = [_letters(cell) for cell in row[1]]
    return len(names) > 1 and ("responseid" in names or names[:2] == ["v1", "v2"])


def _holds_texts(tags: list[str], cells: list[str]) -> bool:
    """People delete the row of question texts, and then the second row is a response."""
    below = [cell.strip() for tag, cell in zip(tags, cells, strict=False) if COORDINATE.match(tag.strip())]
    return not any(is_missing(cell) or parse_number(cell) is not None for cell in below)


def _key(cell: str) -> dict[str, Any]:
    if "ImportId" not in cell:
        return {}
    for spelling in (cell, cell.replace("'", '"')):  # The exports of 2016 use single quotes.
        try:
            key = json.loads(spelling)
        except ValueError:
            continue
        if isinstance(key, dict):
            return key
    return {}
