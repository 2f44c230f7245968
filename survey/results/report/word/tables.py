"""A table of the report as Word tables that fit the page: in smaller type if need be, and then in parts."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from survey.results.report.blocks import TableBlock
from survey.results.report.word.elements import Element, paragraph, runs, w, writable
from survey.results.report.word.template import CELL_PADDING, CELL_STYLES, TEXT_WIDTH, style_id

# In ems. A longer word is broken, and a longer line wrapped.
LONGEST_WORD, LONGEST_LINE = 11, 40
# A table of no more lines is kept on one page.
SHORT_TABLE = 24
_NARROW, _WIDE = frozenset(" \xa0.,:;()/-ijlftrI"), frozenset("mwMW%")

Shown = tuple[str, str, bool]


def _ems(text: str) -> float:
    """About its width in bold Arial, erring on the wide side."""
    return sum(
        0.32 if one in _NARROW else 1 if one in _WIDE or one > "\u2e7f" else 0.75 if one.isupper() else 0.58
        for one in text
    )


class Column(NamedTuple):
    """Its widths in ems: the least that breaks no word, and that at which no cell wraps."""

    at: int
    least: float
    unwrapped: float

    @classmethod
    def of(cls, at: int, heading: str, cells: Sequence[Shown]) -> "Column":
        lines = {line for text, below, _ in cells for line in f"{text}\n{below}".split("\n")}
        words = {word for line in (heading, *lines) for word in line.split(" ")}
        least = min(max(map(_ems, words), default=1), LONGEST_WORD)
        return cls(at, least, min(max(least, _ems(heading) / 2, *map(_ems, lines)), LONGEST_LINE))


def _points(ems: float, size: int) -> float:
    return ems * size + 2 * CELL_PADDING


def _fits(columns: Sequence[Column], size: int) -> bool:
    return sum(_points(one.least, size) for one in columns) <= TEXT_WIDTH.pt


def _parts(columns: list[Column], labels: int) -> tuple[int, list[list[Column]]]:
    """The size of type, and the columns of each part. Every part repeats the labels."""
    for size in CELL_STYLES:
        if _fits(columns, size):
            return size, [columns]
    size, repeated = max(CELL_STYLES), min(labels, 2)
    first, rest = columns[:repeated], columns[repeated:]
    for each in range(math.ceil(len(rest) / 2), 0, -1):
        even = math.ceil(len(rest) / math.ceil(len(rest) / each))
        parts = [first + rest[start : start + even] for start in range(0, len(rest), even)]
        if all(_fits(part, size) for part in parts):
            break
    return size, parts


def _widths(columns: Sequence[Column], size: int) -> list[int]:
    """In twentieths of a point. Spare room unwraps the columns that need least first, and the rest is shared."""
    widths = {one.at: _points(one.least, size) for one in columns}
    spare = TEXT_WIDTH.pt - sum(widths.values())
    for done, one in enumerate(sorted(columns, key=lambda one: one.unwrapped - one.least)):
        more = min((one.unwrapped - one.least) * size, spare / (len(columns) - done))
        widths[one.at] += more
        spare -= more
    return [int(20 * (width + spare / len(columns))) for width in widths.values()]


def _unbroken(text: str) -> str:
    """An interval stays on one line."""
    return re.sub(r"(?<=\d) to (?=[−+]?\d)", "\xa0to\xa0", text)


def word_tables(block: TableBlock) -> Iterator[Element]:
    rows = [
        [(_unbroken(text), _unbroken(below), strong) for text, below, strong in row]
        for row in block.for_page()["rows"]
    ]
    columns = [Column.of(at, heading, [row[at] for row in rows]) for at, heading in enumerate(block.header)]
    size, parts = _parts(columns, block.labels)
    for part in parts:
        yield _table(block, [[(heading, "", False) for heading in block.header], *rows], part, size)


def _table(block: TableBlock, rows: list[list[Shown]], columns: list[Column], size: int) -> Element:
    widths = _widths(columns, size)
    label_style, number_style = map(style_id, CELL_STYLES[size])
    table = w(
        "tbl",
        w(
            "tblPr",
            w("tblStyle", val="ReportTable"),
            w("tblW", w=sum(widths), type="dxa"),
            w("tblLayout", type="fixed"),
            w("tblLook", val="0620", firstRow=1, noHBand=1, noVBand=1),
            w("tblCaption", val=writable(block.title)[:255]),
        ),
        w("tblGrid", *(w("gridCol", w=width) for width in widths)),
    )
    lines = sum(max(1 + len(below.splitlines()) for _, below, _ in cells) for cells in rows)
    for number, cells in enumerate(rows):
        row = w("tr", w("trPr", w("cantSplit"), *([] if number else [w("tblHeader")])))
        keep = not number or (lines <= SHORT_TABLE and (number < len(rows) - 1 or bool(block.note)))
        for column, width in zip(columns, widths, strict=True):
            text, below, strong = cells[column.at]
            content = [*runs(text, "Strong" * bool(strong)), *runs(below and f"\n{below}", "SecondLine")]
            style = label_style if column.at < block.labels else number_style
            size_of = w("tcPr", w("tcW", w=width, type="dxa"))
            row.append(w("tc", size_of, paragraph(style, *content, keep_with_next=keep)))
        table.append(row)
    return table
