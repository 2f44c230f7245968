"""Text files with a line for each object: YOLO's, and those with corners in pixels that look like them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.files.cells import unicode_text
from scoring.files.documents import read_bytes, shown
from scoring.files.shapes.parts import MAX_COORDINATE, Box, Part, outline
from scoring.files.shapes.shape import (
    FRACTIONS,
    MOST_FRACTION,
    PIXEL_CORNERS,
    YOLO,
    Category,
    Shape,
    ShapeSet,
    check_objects,
    number_in,
)

MAX_TEXT_BYTES = 10_000_000
LEAST_PERCENTAGE = 10  # Tracks are numbered from 1, so whole numbers that start this high are scores.
SEPARATOR = re.compile(r",\s+|[\s;]+")
LOOKS_LIKE_LABELS = re.compile(rb"(?m)^[^\s,]++(?:[ \t,]++[-\d.e]++){3,}+[ \t\r]*$")
LINE = "A YOLO line is a class, then a box's centre x, centre y, width and height, or a polygon's x y x y…"


@dataclass(slots=True)
class Line:
    """An object's class and numbers. `counted` says that its file starts with their count, and gives no class."""

    place: str
    category: Category
    numbers: NDArray[np.float64]
    ends_in_id: bool
    counted: bool

    @property
    def in_pixels(self) -> bool:
        """Whether it is a box's corners. After a class's number, pixels could as well be YOLO's own order."""
        if self.counted:
            return True
        return (
            not self.category.id and 4 <= len(self.numbers) <= 5 and self.numbers[-4:].max() > MOST_FRACTION
        )


def read_lines(path: Path, name: str) -> list[Line]:
    text = unicode_text(read_bytes(path, name, MAX_TEXT_BYTES))
    if text is None:
        raise InputError(f"{name} is not text in UTF-8. Save it again as that.")
    check_objects(max(text.count("\n"), text.count("\r")), name)
    rows = [(at, row) for at, line in enumerate(text.splitlines(), 1) if (row := line.strip(" \t,;"))]
    counted = bool(rows) and rows[0][1].isdecimal() and all(len(_words(row)) == 4 for _, row in rows[1:])
    if counted and (count := rows.pop(0)[1]).lstrip("0") != str(len(rows)).lstrip("0"):
        raise InputError(f"{name} starts with the count {shown(count)}, but lists {len(rows)}. Correct it.")
    return [_line(f"{name}, line {at}", row, counted) for at, row in rows if not row.startswith("#")]


def add_shapes(found: ShapeSet, lines: Mapping[str, list[Line]], names: Mapping[str, str]) -> None:
    """Fill the set from each frame's lines. What their last numbers mean is decided over all of them."""
    every = [line for own in lines.values() for line in own]
    pixels = any(line.in_pixels for line in every)
    found.format = PIXEL_CORNERS if pixels else YOLO
    found.categories = [Category.of(key, name) for key, name in names.items()]
    tracked = not pixels and _are_tracked(every)
    if pixels:
        found.notes.append(f"The boxes in {found.name} were read as xmin, ymin, xmax and ymax, in pixels.")
    elif tracked:
        found.notes.append(f"The whole numbers that end lines in {found.name} were read as track ids.")
    elif _have_scores_first(every):
        found.problems.append(
            f"{every[0].place}: the boxes fit their frames only if the score comes before them. Put it last."
        )
    # For a mask that is empty, Ultralytics writes only the class and perhaps the score.
    segments = not pixels and any(len(line.numbers) > 6 for line in every)
    if empty := [line.place for line in every if segments and len(line.numbers) < 2]:
        found.notes.append(
            f"Left out for having no outline: {len(empty)} of the objects, such as {empty[0]}."
        )
    for frame, own in lines.items():
        found.by_frame[frame] = []
        for line in own:
            if segments and len(line.numbers) < 2:
                continue
            try:
                part, score = _corners(line) if pixels else _fractions(line, tracked)
            except InputError as error:
                found.problems.append(f"{line.place} {error}")
                continue
            category = Category.of(line.category.id, names.get(line.category.id, line.category.name))
            found.by_frame[frame].append(
                Shape(line.place, [part], category, score, None if pixels else FRACTIONS)
            )


def _words(row: str) -> list[str]:
    words = SEPARATOR.split(row)
    return row.split(",") if len(words) == 1 else [word.replace(",", ".") for word in words]


def _line(place: str, row: str, counted: bool) -> Line:
    words = _words(row)
    start = next((at for at, word in enumerate(words) if number_in(word) is not None), len(words))
    try:
        numbers = np.array(words[start:], float)
    except ValueError:
        numbers = np.empty(0)
    numbered = not (start or counted)
    if not numbers.size or not np.abs(numbers).max() < MAX_COORDINATE or (numbered and numbers[0] % 1):
        raise InputError(f"{place} is {shown(row[:80])}. {LINE}")
    category = Category.of(int(numbers[0])) if numbered else Category.of(name=" ".join(words[:start]))
    return Line(place, category, numbers[numbered:], words[-1].isdecimal() and numbers[-1] >= 1, counted)


def _are_tracked(lines: list[Line]) -> bool:
    """Ultralytics ends a line with the score, the track's id, or both. A vertex or a score may be 1 as well."""
    ending = [line for line in lines if len(line.numbers) > 4 and line.ends_in_id]
    # Until a track is confirmed, its lines have a score and no id.
    others = [line for line in lines if not line.ends_in_id]
    scored = any(len(line.numbers) % 2 == 0 for line in ending)
    if not ending or any(len(line.numbers) % 2 != scored for line in others):
        return False
    ids = {line.numbers[-1] for line in ending}
    if not scored and min(ids) >= LEAST_PERCENTAGE and max(ids) <= 100:
        return False
    if ids != {1}:
        return all(line.numbers[:-1].max() <= MOST_FRACTION for line in ending)
    return scored and (len(ending) >= 3 or all(len(line.numbers) == 6 for line in ending))


def _have_scores_first(lines: list[Line]) -> bool:
    """Some evaluation scripts write the class, the score and then the box."""
    if len(lines) < 2 or any(len(line.numbers) != 5 for line in lines):
        return False
    numbers = np.array([line.numbers for line in lines])
    last, first = (
        (np.abs(box[:, :2] - 0.5) + box[:, 2:] / 2 > 0.52).any(1) for box in (numbers[:, :4], numbers[:, 1:])
    )
    return bool(last.sum() >= max(2, len(lines) / 3) and not first.any())


def _fractions(line: Line, tracked: bool) -> tuple[Part, float | None]:
    numbers, score = line.numbers, None
    if tracked and line.ends_in_id and len(numbers) > 4:
        numbers = numbers[:-1]
    if len(numbers) < 4:
        raise InputError(f"has {len(numbers)} numbers after its class. {LINE}")
    if len(numbers) % 2:
        numbers, score = numbers[:-1], float(numbers[-1])
    if len(numbers) > 4:
        return outline(numbers.reshape(-1, 2)), score
    x, y, width, height = numbers.tolist()
    return Box(x - width / 2, y - height / 2, width, height), score


def _corners(line: Line) -> tuple[Part, float | None]:
    """A score may come before or after the corners."""
    numbers = line.numbers.tolist()
    ends = [at for at in (-1, 0) if len(numbers) == 5 and 0 < numbers[at] <= 1]
    score = numbers.pop(ends[0]) if ends else None
    if len(numbers) != 4 or line.category.id:
        raise InputError("is unlike other lines, which are a name and xmin, ymin, xmax and ymax in pixels.")
    return Box.of((numbers[0], numbers[1], numbers[2], numbers[3])), score
