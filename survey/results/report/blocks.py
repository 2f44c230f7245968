"""The tables, figures and paragraphs that the report's pages are made of.

A block's `condition` names the one that it shows, in a study with several. Titles have no number, since
`numbering.py` gives them one. A number in a key is the paper's, and is kept for the names of sheets and files.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from matplotlib.figure import Figure

from scoring.stats.levels import SIGNIFICANCE_LEVEL


@dataclass(frozen=True)
class Cell:
    """A value with its own wording, a smaller line below it, or emphasis.

    `more` names the numbers of the smaller line, which get columns of their own in the workbook.
    """

    value: Any
    text: str | None = None
    below: str = ""
    strong: bool = False
    more: Mapping[str, Any] = field(default_factory=dict)

    def beside(self) -> Mapping[str, Any]:
        """The further columns, by name, that the workbook puts to the right of the value."""
        return self.more or ({"note": self.below} if self.below else {})


def worded(value: Any, decimals: int = 2) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "–"
    if isinstance(value, float):
        return f"{round(value, decimals) + 0:.{decimals}f}".replace("-", "−")
    return str(value)


def worded_end(value: float, decimals: int) -> str:
    """An interval's end, with more decimals where rounding would hide on which side of 0 it lies.

    >>> worded_end(-0.0004, 3), worded_end(0.012, 1), worded_end(1e-12, 1)
    ('−0.0004', '0.01', '0.0')
    """
    return worded(value, next((n for n in range(decimals, decimals + 3) if round(value, n)), decimals))


def worded_p(p: float) -> str:
    # A third decimal must not round a significant p up to the level.
    rounds_up = SIGNIFICANCE_LEVEL - 0.0005 <= p < SIGNIFICANCE_LEVEL
    return "<0.001" if p < 0.001 else worded(p, 4 if rounds_up else 3)


@dataclass(frozen=True)
class TableBlock:
    """A table of the report. `key` names its sheet in the workbook. The first `labels` columns hold text."""

    key: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    note: str = ""
    labels: int = 1
    empty: str = "Nothing to show yet."
    condition: str = ""
    plain_key: str = ""

    @property
    def family(self) -> str:
        """The key without its condition, by which the block is cited."""
        return self.plain_key or self.key

    def _cells(self) -> list[list[Cell]]:
        return [[cell if isinstance(cell, Cell) else Cell(cell) for cell in row] for row in self.rows]

    def for_page(self) -> dict[str, Any]:
        rows = [
            [(worded(c.value) if c.text is None else c.text, c.below, c.strong) for c in row]
            for row in self._cells()
        ]
        shape = {
            "header": list(self.header),
            "rows": rows,
            "labels": self.labels,
            "wide": len(self.header) > 10,
        }
        return {"kind": "table", "title": self.title, "note": self.note, "empty": self.empty, **shape}

    def for_workbook(self) -> Iterator[Sequence[Any]]:
        rows = self._cells()
        added = [
            list(dict.fromkeys(name for cell in column for name in cell.beside()))
            for column in zip(*rows, strict=True)
        ]
        yield [
            title
            for heading, names in zip(self.header, added, strict=True)
            for title in (heading, *(f"{heading}, {name}" for name in names))
        ]
        for row in rows:
            yield [
                value
                for cell, names in zip(row, added, strict=True)
                for value in (cell.value, *map(cell.beside().get, names))
            ]
        yield from ([], [self.title], [self.note])


@dataclass(frozen=True)
class FigureBlock:
    """A figure of the report. `key` names its files, and `stamp` says in them whose readings it shows.

    `draw` is called only when the files are written, inside `style.drawing`. Without it, the page says what is
    missing. A `narrow` figure can be read when it is fitted to a phone.
    """

    key: str
    title: str
    draw: Callable[[], Figure] | None = field(repr=False)
    note: str = ""
    empty: str = "This figure appears once a reading is complete."
    condition: str = ""
    stamp: str = ""
    plain_key: str = ""
    narrow: bool = False

    @property
    def family(self) -> str:
        """The key without its condition, by which the block is cited."""
        return self.plain_key or self.key

    def for_page(self) -> dict[str, Any]:
        shape = {"file": self.key if self.draw else None, "narrow": self.narrow}
        return {"kind": "figure", "title": self.title, "note": self.note, "empty": self.empty, **shape}


@dataclass(frozen=True)
class TextBlock:
    """A paragraph of the report, or several with blank lines between them."""

    title: str
    text: str
    note: str = ""
    condition: str = ""

    def for_page(self) -> dict[str, Any]:
        return {"kind": "text", **vars(self)}


class InterimBlock(TextBlock):
    """The first layer's stand-in for a page's text, which is shown only until a later layer catches up."""

    def for_page(self) -> dict[str, Any]:
        return super().for_page() | {"interim": True}


Block = TableBlock | FigureBlock | TextBlock
