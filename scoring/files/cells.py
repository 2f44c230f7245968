"""From a CSV, TSV or workbook to rows of cells, as they look in a spreadsheet."""

import codecs
import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from scoring.errors import InputError
from scoring.files.characters import visible
from scoring.files.folders import unpacked_size
from scoring.files.kinds import TABLE, naming_other_kinds
from scoring.files.numbers import Numeric

MAX_TABLE_BYTES = 250_000_000
MAX_WORKBOOK_BYTES = 500_000_000  # Once unpacked.
MAX_ROWS = 2_000_000
MAX_COLUMNS = 100_000  # A Qualtrics export has about ten for each frame.
MAX_CELLS = 50_000_000
MAX_WORKBOOK_CELLS = 20_000_000
HEAD_ROWS = 50
# Caps on reading a workbook. Each cell in a sheet's span takes up to 80 bytes, even if it is empty.
# What is really in the file adds to both, by its size once unpacked.
WORKBOOK_MEMORY, MEMORY_PER_BYTE = 85 * MAX_WORKBOOK_CELLS, 12
WORKBOOK_SECONDS, BYTES_PER_SECOND = 10, 2_000_000

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
UNICODE_MARKS = (codecs.BOM_UTF8, *UTF16_MARKS)
SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
SAVE_AGAIN = 'Save it from your spreadsheet as "CSV UTF-8" or as .xlsx.'

Cells = tuple[int, list[str]]


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet of a workbook, or text split at one delimiter."""

    rows: Callable[[], Iterator[Cells]]
    delimiter: str = ""
    sheet: str = ""

    @cached_property
    def head(self) -> list[Cells]:
        """The first rows, as far as they parse: the wrong delimiter makes good quotes look broken."""
        found: list[Cells] = []
        with suppress(InputError):
            found.extend(islice(self.rows(), HEAD_ROWS))
        return found


def read_grids(path: Path, name: str) -> list[Grid]:
    """The ways to read a file, likeliest first. Its content decides, since uploads lose their extension."""
    with naming_other_kinds(path, name, TABLE):
        return _grids(path, name)


def _grids(path: Path, name: str) -> list[Grid]:
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise InputError(f"{name} is larger than {MAX_TABLE_BYTES // 10**6} MB. Split it into parts.")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{name} cannot be read ({error.strerror}). Check its name and place.") from error
    grids = _sheets(data, name) if data.startswith(WORKBOOK_SIGNATURES) else _splits(data, name)
    if not any(grid.head for grid in grids):
        for grid in grids:
            next(grid.rows(), None)  # Raises if the first row is broken, not absent.
        raise InputError(f"{name} is empty. It needs a row of headings, with the data below.")
    return grids


def _splits(data: bytes, name: str) -> list[Grid]:
    text = visible(_decode(data, name))
    if (lines := max(text.count("\n"), text.count("\r"))) > MAX_ROWS:
        raise InputError(f"{name} has more than {MAX_ROWS:,} rows. Split it into parts.")
    delimiters = ",;\t"
    if declared := SEP_LINE.match(text):
        # Spreadsheets hide this line, so it has no row number.
        delimiters, text = declared[1], text[declared.end() :]
    too_many = InputError(f"{name} has more than {MAX_CELLS:,} cells, empty ones too. Split it into parts.")
    if max(map(text.count, delimiters)) > MAX_CELLS:
        raise too_many
    utf8 = text.encode()  # Streamed without a copy for each delimiter, unlike a str.
    grids = [Grid(partial(_split, utf8, delimiter, name), delimiter) for delimiter in delimiters]
    width = max((len(cells) for grid in grids for _, cells in grid.head), default=0)
    if width > MAX_COLUMNS:
        raise InputError(f"{name} has more than {MAX_COLUMNS:,} columns. Delete those that are not needed.")
    if width * lines > MAX_CELLS:  # Short rows are filled up to the headings' width.
        raise too_many
    return sorted(grids, key=_regularity, reverse=True)


def unicode_text(data: bytes) -> str | None:
    """The text of a file in UTF-8, or in UTF-16 with its byte order mark. Other encodings leave no sign."""
    try:
        return data.decode("utf-16" if data.startswith(UTF16_MARKS) else "utf-8-sig")
    except UnicodeDecodeError:
        return None


def _decode(data: bytes, name: str) -> str:
    if (text := unicode_text(data)) is None:
        if data.startswith(UNICODE_MARKS):
            raise InputError(f"{name} begins as Unicode text, but part of it is not. {SAVE_AGAIN}")
        try:
            text = data.decode("cp1252")
        except UnicodeDecodeError:
            raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. {SAVE_AGAIN}") from None
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise InputError(f"{name}, line {line} holds a NUL, so it is damaged or not a table. {SAVE_AGAIN}")
    return text


def _split(utf8: bytes, delimiter: str, name: str) -> Iterator[Cells]:
    lines = io.TextIOWrapper(io.BytesIO(utf8), "utf-8", newline="")
    number = 0
    try:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        for number, cells in enumerate(reader, 1):
            if "".join(cells).strip():
                # Readers and frames repeat on every row: sharing their strings halves the memory.
                yield number, list(map(sys.intern, cells))
    except (csv.Error, ValueError) as error:
        raise InputError(
            f'{name}, row {number + 1}: a quotation mark (") is unclosed or out of place, or a cell is far '
            f"too long. Correct that row. {SAVE_AGAIN}"
        ) from error


def _regularity(grid: Grid) -> tuple[int, int]:
    """How many rows agree on a width of two cells or more, and that width."""
    widths = Counter(len(cells) for _, cells in grid.head if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _sheets(data: bytes, name: str) -> list[Grid]:
    # Imported here, so that reading a CSV file does not wait for them.
    from scoring.child_process import LimitError, run_capped
    from scoring.files.workbooks import read_sheets

    size = max(len(data), unpacked_size(io.BytesIO(data), name))
    if size > MAX_WORKBOOK_BYTES:
        raise InputError(f"{name} unpacks to over {MAX_WORKBOOK_BYTES // 10**6} MB. Use CSV.")
    try:
        sheets = run_capped(
            partial(read_sheets, data, MAX_WORKBOOK_CELLS),
            memory_bytes=WORKBOOK_MEMORY + size * MEMORY_PER_BYTE,
            cpu_seconds=WORKBOOK_SECONDS + size // BYTES_PER_SECOND,
        )
    except LimitError:
        raise InputError(
            f"{name} spans more than {MAX_WORKBOOK_CELLS:,} cells, or is otherwise too large to read. "
            "Delete any stray cell far from the table, or use CSV."
        ) from None
    if sheets is None:
        raise InputError(f"{name} is damaged, has a password, or is not an Excel workbook. {SAVE_AGAIN}")
    return [Grid(partial(_sheet_rows, rows, name), sheet=title) for title, rows in sheets.items()]


def _sheet_rows(rows: list[tuple[int, list[object]]], name: str) -> Iterator[Cells]:
    for number, values in rows:
        cells = [_as_text(value) for value in values]
        if "\0" in "".join(cells):
            raise InputError(f"{name}, row {number} holds a NUL, so it is damaged. {SAVE_AGAIN}")
        if "".join(cells).strip():
            yield number, cells


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else Numeric(value)
    return visible(str(value))
