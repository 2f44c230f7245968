"""The columns of frames.csv as results are split by them, and the cut points that turn numbers into ranges."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from scoring.errors import InputError
from scoring.files.clips.numbering import natural
from scoring.files.details import MOST_GROUPS
from scoring.files.numbers import ambiguous_mark, decimal_marks, parse_number
from scoring.files.spellings import variants
from survey.studies import audit
from survey.studies.diagnoses import is_given
from survey.studies.models import Stimulus, Study

MEASUREMENT = re.compile(r"(.*\d) ?([^\W\d_]*|%)")
# A value such as "<5 mm" or "6-9", and where each sign puts it among those with the same number.
RANGE = re.compile(r"(<=|>=|[<>≤≥]?) ?([-−]?[0-9]+(?:[.,][0-9]+)?)")
SIGNS = {"<": 0, "<=": 1, "≤": 1, "": 2, ">=": 3, "≥": 3, ">": 4}


@dataclass(frozen=True)
class Column:
    """`cells` has each frame's value, or "" for none. `values` are the distinct ones, in order."""

    name: str
    cells: list[str]
    values: list[str]
    written: str = ""

    @classmethod
    def of(cls, name: str, typed: Sequence[str]) -> "Column":
        """Tables that were read at different times may spell one value differently, or write 5 as 5.0."""
        given = [cell for cell in typed if is_given(cell)]
        usual = {other: alike[0] for alike in variants(given) for other in alike}
        if numbers := _numbers(list(usual))[0]:
            first: dict[float, str] = {}
            usual = {cell: first.setdefault(numbers[cell], cell) for cell in usual}
        return cls(name, [usual.get(cell, "") for cell in typed], sorted(set(usual.values()), key=_place))

    @property
    def heading(self) -> str:
        """As the researcher wrote it. Files and cut points go by the `name`, which is in lower case."""
        return self.written or self.name

    @property
    def splits(self) -> bool:
        return 2 <= len(self.values) <= MOST_GROUPS

    @cached_property
    def numbers(self) -> dict[str, float]:
        """By value. It is empty unless all are numbers."""
        return _numbers(self.values)[0]

    @property
    def why_no_numbers(self) -> str:
        return _numbers(self.values)[1]

    def in_ranges(self, name: str, starts: Sequence[float]) -> "Column":
        """A range runs from one of `starts` to just under the next."""
        if all(float(number).is_integer() for number in [*self.numbers.values(), *starts]):
            lowest = f"≤{_written(starts[0] - 1)}"
            between = ["–".join(map(_written, sorted({low, high - 1}))) for low, high in pairwise(starts)]
        else:
            lowest = f"<{_written(starts[0])}"
            between = [f"{_written(low)} to <{_written(high)}" for low, high in pairwise(starts)]
        labels = [lowest, *between, f"≥{_written(starts[-1])}"]
        label = {value: labels[bisect_right(starts, number)] for value, number in self.numbers.items()}
        used = set(label.values())
        return Column(
            name, [label.get(cell, "") for cell in self.cells], [one for one in labels if one in used]
        )


def given_columns(frames: Sequence[Stimulus]) -> list[Column]:
    """In the order of their names, since not every database keeps the table's."""
    rows = [frame.metadata | {"modality": frame.modality} for frame in frames]
    names = sorted({name for row in rows for name in row}, key=lambda name: (natural(name), name))
    for row, frame in zip(rows, frames, strict=True):
        # The truth may have been corrected since the table was read.
        if row.get("lesions") and frame.reference:
            row["lesions"] = str(len(frame.lesions))
    columns = (Column.of(name, [row.get(name, "") for row in rows]) for name in names)
    written = {name: own for frame in frames for name, own in frame.headings.items()}
    return [replace(column, written=written.get(column.name, "")) for column in columns if column.values]


def columns_with_ranges(
    frames: Sequence[Stimulus], cut_points: Mapping[str, Sequence[float]]
) -> list[Column]:
    """A numeric column that has cut points is followed by one of its ranges."""
    given, columns = given_columns(frames), []
    taken = {column.name for column in given}
    for column in given:
        columns.append(column)
        if column.name in cut_points and column.numbers:
            suffix = ""
            while column.name + suffix in taken:
                suffix += " (ranges)"
            taken.add(name := column.name + suffix)
            ranges = column.in_ranges(name, cut_points[column.name])
            columns.append(replace(ranges, written=column.heading + suffix))
    return columns


def written_cut_points(study: Study, column: str) -> str:
    return "; ".join(map(_written, study.cut_points.get(column, [])))


def set_cut_points(study: Study, name: str, typed: str, actor: object) -> str:
    """Nothing typed removes them. Call it with the study locked. Returns what was done."""
    starts, kept = _read_cut_points(typed), {key: own for key, own in study.cut_points.items() if key != name}
    did = f'Stopped splitting "{name}" into ranges'
    if starts:
        column = next((one for one in given_columns(list(study.frames)) if one.name == name), None)
        if not (column and column.numbers):
            raise InputError(f'{study.noun}s.csv has no column "{name}" of numbers.')
        if len((ranges := column.in_ranges(name, starts)).values) < 2:
            raise InputError(
                f'Every {study.noun} would be in one range. The values of "{column.heading}" '
                f"run from {column.values[0]} to {column.values[-1]}: choose a number between them."
            )
        kept[name], did = starts, f'Split "{column.heading}" into the ranges {"; ".join(ranges.values)}'
    with audit.logged(study, actor, did):
        study.cut_points = kept
        study.save(update_fields=["cut_points"])
    return did


def _read_cut_points(typed: str) -> list[float]:
    parts = [part for part in re.split(r",?[\s;]+", f"{typed} ") if part]
    if len(parts) >= MOST_GROUPS:
        raise InputError(f"Give at most {MOST_GROUPS - 1} numbers.")
    if len(parts) == 1 and re.fullmatch(r"[0-9]+,[0-9]+", parts[0]):
        raise InputError(
            f'"{parts[0]}" could be one number or two. Write {parts[0].replace(",", ".")} or '
            f"{parts[0].replace(',', '; ')}."
        )
    starts = set()
    for part in parts:
        if (number := parse_number(part)) is None:
            raise InputError(
                f'"{part}" is not a number. Give the number at which each range starts, as in 6; 10.'
            )
        starts.add(number)
    return sorted(starts)


def _numbers(values: Sequence[str]) -> tuple[dict[str, float], str]:
    """Each value as a number, if all are numbers of one unit. Otherwise none, and a phrase that says why."""
    numbers: dict[str, float] = {}
    units, written = set(), []
    for value in values:
        found = MEASUREMENT.fullmatch(value)
        if not found or (number := parse_number(found[1])) is None:
            return {}, f'"{value}" is not a number' if numbers else ""
        numbers[value] = number
        units.add(found[2].casefold())
        written.append(found[1])
    if len(units) > 1:
        return {}, "its numbers do not all have the same unit"
    marks = decimal_marks(written)
    for text in written:
        if (mark := ambiguous_mark(text)) and marks != {mark}:
            return {}, f'"{text}" could be a decimal or a whole number'
    return numbers, ""


def _place(value: str) -> tuple[object, ...]:
    found = RANGE.match(value)
    lead = (0, parse_number(found[2]) or 0, SIGNS[found[1]]) if found else (1,)
    return lead, natural(value), value


def _written(number: float) -> str:
    return f"{number:.12g}"
