"""Variables as an SPSS system file, within that format's limits."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

# In bytes.
FILE_LABEL, VARIABLE_LABEL, VALUE_LABEL = 64, 255, 120
DATE_TIME = "DATETIME20"


@dataclass(frozen=True)
class Variable:
    """`name` begins with a letter. Without a `format` it holds text. None is an empty cell."""

    name: str
    label: str
    values: Sequence[Any]
    format: str = ""
    measure: str = "nominal"
    value_labels: dict[int, str] = field(default_factory=dict)
    missing: Sequence[int] = ()


def shortened(text: str, most: int) -> str:
    """On one line and in `most` bytes. The middle goes, since labels that begin alike differ at the end.

    >>> shortened("ñandú ñandú ñandú", 14)
    'ñand…andú'
    """
    data = " ".join(text.split()).encode()
    half = (most - len("…".encode())) // 2
    return (data if len(data) <= most else data[:half] + "…".encode() + data[-half:]).decode(errors="ignore")


def valid_names(names: Iterable[str]) -> list[str]:
    """SPSS ignores case.

    >>> valid_names(["q_a-b", "q_A_b", "q_cut-"])
    ['q_a_b', 'q_A_b_2', 'q_cut']
    """
    taken: dict[str, str] = {}
    for name in names:
        stem = re.sub(r"[^A-Za-z0-9_.]", "_", name)[:58].rstrip("_.")
        unused = next(
            own for n in count(1) if (own := stem if n == 1 else f"{stem}_{n}").lower() not in taken
        )
        taken[unused.lower()] = unused
    return list(taken.values())


def write_sav(path: Path, variables: Sequence[Variable], title: str, notes: Sequence[str]) -> None:
    """`notes` are lines of up to 80 bytes."""
    # Here, since nothing else needs them and they are slow to load.
    import pandas
    import pyreadstat

    named = dict(zip(valid_names(one.name for one in variables), variables, strict=True))

    def column(one: Variable) -> Any:
        if not one.format:
            return pandas.Series([value or "" for value in one.values], dtype="string")
        if one.format == DATE_TIME:
            return pandas.to_datetime(pandas.Series(one.values), utc=True).dt.tz_localize(None)
        return pandas.Series(one.values, dtype="float64")

    pyreadstat.write_sav(
        pandas.DataFrame({name: column(one) for name, one in named.items()}),
        str(path),
        file_label=shortened(title, FILE_LABEL),
        note=list(notes),
        row_compress=True,
        column_labels={name: shortened(one.label, VARIABLE_LABEL) for name, one in named.items()},
        variable_value_labels={
            name: {code: shortened(label, VALUE_LABEL) for code, label in one.value_labels.items()}
            for name, one in named.items()
            if one.value_labels
        },
        missing_ranges={name: list(one.missing) for name, one in named.items() if one.missing},
        variable_format={name: one.format for name, one in named.items() if one.format},
        variable_measure={name: one.measure for name, one in named.items()},
        variable_display_width={
            name: 20 if one.format in ("", DATE_TIME) else 10 for name, one in named.items()
        },
    )
