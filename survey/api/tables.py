"""Reading a stored CSV file back as rows of typed values."""

import csv
import io
import re
from typing import IO, Any

from survey.results.exports.writers import FORMULA_STARTS

TABLES = ("groups", "readers", "comparisons", "models")
# People write these, so "007" and "true" are text. Any other column is typed by what it holds.
FREE_TEXT = {"reader", "experience", "a", "b", "model", "reason"}
CONSTANTS = {"": None, "true": True, "false": False}
NUMBER = re.compile(r"-?[0-9]+(?P<fraction>(\.[0-9]+)?(e[-+]?[0-9]+)?)")


def read_rows(file: IO[bytes]) -> list[dict[str, str]]:
    with file:
        return list(csv.DictReader(io.StringIO(file.read().decode("utf-8-sig"), newline="")))


def typed(row: dict[str, str]) -> dict[str, Any]:
    return {column: _text(cell) if column in FREE_TEXT else _value(cell) for column, cell in row.items()}


def _text(cell: str) -> str | None:
    # The quote is there only to keep spreadsheets from running the cell.
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell or None


def _value(cell: str) -> Any:
    """
    >>> [_value(cell) for cell in ("3", "-33.500000", "1e-05", "false", "", "'=1", "phone")]
    [3, -33.5, 1e-05, False, None, '=1', 'phone']
    """
    if number := NUMBER.fullmatch(cell):
        return float(cell) if number["fraction"] else int(cell)
    return CONSTANTS[cell] if cell in CONSTANTS else _text(cell)
