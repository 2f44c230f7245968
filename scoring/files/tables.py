"""Tables with named columns, read the same however a spreadsheet or a script saved them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from scoring.errors import InputError, refuse
from scoring.files.cells import Cells, Grid, read_grids
from scoring.files.kinds import TABLE, naming_other_kinds
from scoring.files.names import FrameNames
from scoring.files.numbers import Numeric, ambiguous_mark, decimal_marks, is_missing, parse_number

GUARDED = ("'=", "'+", "'-", "'@")


class Table:
    """`columns` are trimmed and in lower case; `headings` gives each as it was written.

    A column "Video frame" is also found as "video_frame".
    """

    def __init__(self, name: str, header: Sequence[str], delimiter: str) -> None:
        self.name = name
        self.positions = {column: at for at, cell in enumerate(header) if (column := _column(cell))}
        self.columns = list(self.positions)
        self.headings = {column: _clean(header[at]) for column, at in self.positions.items()}
        self.positions = {_joined(column): at for column, at in self.positions.items()} | self.positions
        self.rows: list[Row] = []
        self._usual_marks = {"."} if delimiter == "," else set()
        self._marks: dict[str, set[str]] = {}

    def decimal_marks(self, column: str) -> set[str]:
        """The decimal marks that a column's other numbers show, or failing that the whole table's."""
        if column not in self._marks:
            at = self.positions[column]
            self._marks[column] = (
                decimal_marks(row.cells[at] for row in self.rows)
                or decimal_marks(cell for row in self.rows for cell in row.cells)
                or self._usual_marks
            )
        return self._marks[column]


@dataclass(slots=True, eq=False)
class Row:
    """One row of data. `line` is the number that a spreadsheet shows beside it."""

    table: Table
    line: int
    cells: tuple[str, ...]

    @property
    def place(self) -> str:
        return f"{self.table.name}, row {self.line}"

    def text(self, column: str) -> str:
        """The cell, trimmed; "" when it is empty or the table has no such column."""
        at = self.table.positions.get(column)
        return "" if at is None else _clean(self.cells[at])

    def number(self, column: str) -> float | None:
        """The cell as a finite number; None when it is empty."""
        text = self.text(column)
        if is_missing(text):
            return None
        value = parse_number(text)
        if value is None:
            raise self._error(column, "is not a number. Write one like 12.5, with no unit, or leave it empty")
        mark = ambiguous_mark(text)
        stored = isinstance(self.cells[self.table.positions[column]], Numeric)
        if mark and not stored and self.table.decimal_marks(column) != {mark}:
            whole = text.replace(mark, "")
            raise self._error(
                column,
                f"could be a decimal or {whole}. Write it as {text}0 or as {whole}: "
                "show four decimals in that column, or turn its thousands separator off",
            )
        return value

    def integer(self, column: str) -> int | None:
        """The cell as a whole number; None when it is empty."""
        value = self.number(column)
        if value is not None and not (value.is_integer() and abs(value) < 2**53):
            raise self._error(column, "is not a usable whole number. Write one like 12")
        return None if value is None else int(value)

    def _error(self, column: str, fault: str) -> InputError:
        heading = self.table.headings.get(column, column)
        return InputError(f'{self.place}, column "{heading}": "{self.text(column)[:60]}" {fault}.')


def read_table(path: Path, required: Sequence[str], name: str | None = None) -> Table:
    """Read the rows below the first one that holds every `required` heading."""
    name = name or path.name
    grids = read_grids(path, name)
    # A web page or JSON is text too, and only lacks the headings.
    with naming_other_kinds(path, name, TABLE):
        grid, (start, header) = _find_header(grids, required, name)
    table = Table(name, header, grid.delimiter)
    uses = Counter(map(_column, header))
    problems = [
        f'Row {start} has the heading "{table.headings[column]}" more than once. Rename or delete one.'
        for column in table.columns
        if uses[column] > 1
    ]
    width = max(table.positions.values(), default=-1) + 1
    longer = []
    for line, cells in dropwhile(lambda row: row[0] <= start, grid.rows()):
        if cells == header:  # Files joined end to end repeat it.
            continue
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        elif "".join(cells[width:]).strip():
            problems.append(_surplus(line, grid))
        elif len(cells) > len(header):
            longer.append((line, cells))
        table.rows.append(Row(table, line, tuple(cells)))
    if grid.delimiter == "," and len(longer) < len(table.rows):
        # An unquoted 5,4 pushes a row's empty last cell over the edge, and the rest into wrong columns.
        problems += [_surplus(line, grid) for line, cells in longer if re.search(r"\d,\d", ",".join(cells))]
    refuse(f"{name} cannot be read as a table:", problems)
    return table


def read_cells(path: Path, name: str | None = None) -> list[tuple[int, list[str]]]:
    """Every row that is not blank, with its number. Of a workbook, the first sheet that holds anything."""
    return list(read_grids(path, name or path.name)[0].rows())


def _find_header(grids: list[Grid], required: Sequence[str], name: str) -> tuple[Grid, Cells]:
    wanted = _columns(required)

    def fit(row: Cells) -> tuple[int, bool]:
        columns = _columns(row[1])
        return len(wanted & columns), len(set(map(_joined, columns))) > 1  # A lone cell is likelier a title.

    best = [(grid, max(grid.head, key=fit)) for grid in grids if grid.head]
    sheets = [f'"{grid.sheet}"' for grid, row in best if grid.sheet and wanted <= _columns(row[1])]
    if len(sheets) > 1:
        raise InputError(f"{name} has such a table on sheets {' and '.join(sheets)}. Keep only one of them.")
    grid, (line, header) = max(best, key=lambda found: fit(found[1])[0])
    found = _columns(header)
    if missing := [column for column in required if _column(column) not in found]:
        spare = FrameNames(found - wanted)
        shown = ", ".join(f'"{_clean(cell)[:40]}"' for cell in header[:20] if cell.strip())
        refuse(
            f"{name} lacks a column. Row {line} has {shown}. Add or rename:",
            [f'There is no column "{column}".{spare.suggest(column)}' for column in missing],
        )
    return grid, (line, header)


def _surplus(line: int, grid: Grid) -> str:
    fix = ", or put quotation marks round a value that holds the separator" if grid.delimiter else ""
    return f"Row {line} has more cells than there are headings. Add a heading or delete the cell{fix}."


def _clean(cell: str) -> str:
    text = cell.strip()
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    return text[1:] if text.startswith(GUARDED) else text


def _column(heading: str) -> str:
    return " ".join(_clean(heading).lower().split())


def _columns(headings: Iterable[str]) -> set[str]:
    columns = {_column(heading) for heading in headings} - {""}
    return columns | set(map(_joined, columns))


def _joined(column: str) -> str:
    return column.replace(" ", "_")
