"""Rows as files that spreadsheets and scripts both read rightly."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Exact(float):
    """A number written in full. Rounding a coordinate could move it to the next pixel."""


def _cell(value: Any) -> Any:
    kind = type(value)
    if kind is float:
        return f"{value:.6f}"
    if kind is str and value.startswith(FORMULA_STARTS):
        return f"'{value}"
    return str(value).lower() if kind is bool else value


def write_csv(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    # Without the byte-order mark, Excel mangles accents.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(_cell, row) for row in rows)
