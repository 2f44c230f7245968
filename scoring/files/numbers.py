"""Numbers as people write them: with a decimal point or comma, and perhaps in groups of three."""

import math
import re
from collections.abc import Iterable

MISSING = frozenset({"", "na", "n/a", "nan", "<na>"})

NUMBER = re.compile(r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
AMBIGUOUS = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,'’\s])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")


class Numeric(str):
    """A workbook's cell that was stored as a number, so its point is beyond doubt."""


def is_missing(text: str) -> bool:
    """Whether a cell is empty, or says so the way R and pandas do."""
    return text.lower() in MISSING


def ambiguous_mark(text: str) -> str:
    """The mark in a number like 1.234 or 1,234, which may set off decimals or thousands; else ""."""
    match = AMBIGUOUS.fullmatch(text)
    return match[1] if match else ""


def parse_number(text: str) -> float | None:
    """The finite number in `text`, or None. An ambiguous mark is read as the decimal one."""
    if not NUMBER.fullmatch(text):
        text = _ungroup(text)
        if not NUMBER.fullmatch(text):
            return None
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that these cells prove to be decimal: 0.125 and 12.5 do, 1.250 does not."""
    marks: set[str] = set()
    for cell in {cell.strip() for cell in cells if not isinstance(cell, Numeric)}:
        if ("." in cell or "," in cell) and not ambiguous_mark(cell):
            plain = _ungroup(cell)
            if NUMBER.fullmatch(plain) and plain[-1].isdigit():
                marks.update(mark for mark in ".," if mark in plain)
    return marks


def _ungroup(text: str) -> str:
    text = text.replace("−", "-")
    match = None if ambiguous_mark(text) else GROUPED.fullmatch(text)
    return text.replace(match[1], "") if match else text
