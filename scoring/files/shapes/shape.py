"""What every format is read into: objects on frames, each with its class and perhaps a score."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePath
from typing import Any, NamedTuple

from scoring.errors import InputError
from scoring.files.documents import as_id, is_number, shown
from scoring.files.names import fold
from scoring.files.numbers import parse_number
from scoring.files.predicted.boxes import SCORE_NAMES
from scoring.files.shapes.parts import MAX_COORDINATE, Bitmap, Bounds, Box, Factors, Part, Polygon
from scoring.rules.coordinates.given import CENTRE, CORNER, CORNERS
from scoring.rules.detections import MAX_DETECTIONS
from scoring.rules.frames import Size

COCO, YOLO, VOC, LABELME, PIXEL_CORNERS = "COCO", "YOLO", "Pascal VOC", "labelme", "corners in pixels"
FRACTIONS = (1.0, 1.0)  # The space of coordinates that run from 0 to 1 across the image.
MOST_FRACTION = 1.5  # A fraction may overhang, but a number of pixels is larger than this.
LONGEST_NUMBER = 100

Space = tuple[float, float]


class Category(NamedTuple):
    """A class of objects. A format may give it an id, a name, both or neither."""

    id: str = ""
    name: str = ""

    @classmethod
    def of(cls, key: Any = None, name: Any = None) -> "Category":
        return _category(as_id(key), as_id(name))

    @property
    def label(self) -> str:
        """What `--labels` calls it. Two files may number one class differently, so the name comes first."""
        return fold(self.name) or self.id or "unnamed"

    def __str__(self) -> str:
        if self.id and self.name:
            return f"{self.id} ({self.name})"
        return self.id or self.name or self.label


@dataclass(slots=True)
class Shape:
    """One annotated object, which marks what any of its parts does.

    `space` is the (width, height) of the image that its coordinates refer to, if the file states one. A `crowd`
    stands for several objects. `lesion` is the id that it keeps through a clip.
    """

    place: str
    parts: Sequence[Part]
    category: Category
    score: float | None = None
    space: Space | None = None
    crowd: bool = False
    difficult: bool = False
    lesion: str = ""

    @property
    def box(self) -> Box | None:
        """The box along the axes that it is, if it is one."""
        return self.parts[0] if len(self.parts) == 1 and isinstance(self.parts[0], Box) else None

    @property
    def form(self) -> str:
        """Whether it is drawn as "boxes", "polygons" or a "mask"."""
        first = self.parts[0]
        if self.box or (len(self.parts) == 1 and isinstance(first, Polygon) and first.is_box):
            return "boxes"
        return "mask" if isinstance(first, Bitmap) else "polygons"

    @property
    def bounds(self) -> Bounds:
        left, top, right, bottom = zip(*(part.bounds for part in self.parts), strict=True)
        return min(left), min(top), max(right), max(bottom)

    def factors(self, size: Size) -> Factors:
        """What its x and y are multiplied by on an image of `size`."""
        return (size[0] / self.space[0], size[1] / self.space[1]) if self.space else (1, 1)

    def bounds_on(self, size: Size) -> Bounds:
        (left, top, right, bottom), (x, y) = self.bounds, self.factors(size)
        return left * x, top * y, right * x, bottom * y

    def misfit(self, size: Size) -> str:
        """Why its space cannot be stretched onto a frame of `size`, or ""."""
        if self.space == FRACTIONS and max(self.bounds) > MOST_FRACTION:
            return (
                f"{self.place} has coordinates over 1. YOLO's are fractions of the frame's width and height, "
                "and a box is its centre's x and y, its width and its height. Convert them."
            )
        if self.space == (size[1], size[0]) and size[0] != size[1]:
            return (
                f"{self.place} is for an image of {size[1]}×{size[0]}, but its frame is {size[0]}×{size[1]}. "
                "Swap its width and height if they are mixed up; if it was turned, use the upright frame."
            )
        return ""


ByFrame = Mapping[str, Sequence[Shape]]


@dataclass
class ShapeSet:
    """A COCO file, or all the files of one other format. `name` is how messages call it.

    `by_frame` has every frame that it speaks of, with or without objects, and `files` says where. `categories`
    are the classes that it declares. `strays` has, for each name that is no frame's, a sentence that says so.
    """

    name: str
    format: str
    by_frame: dict[str, list[Shape]] = field(default_factory=dict)
    files: dict[str, PurePath] = field(default_factory=dict)
    categories: list[Category] = field(default_factory=list)
    strays: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def box_form(self) -> str:
        """How the format writes a box, as `BoxFile.form` names it."""
        return {COCO: CORNER, YOLO: CENTRE}.get(self.format, CORNERS)


def all_shapes(by_frame: ByFrame) -> Iterator[Shape]:
    return (shape for shapes in by_frame.values() for shape in shapes)


def are_scored(by_frame: ByFrame) -> bool:
    """Whether the objects have scores, as a model's do. Some tools give every drawn object the score 1."""
    scores = {shape.score for shape in all_shapes(by_frame)}
    return None not in scores and bool(scores - {1})


def check_objects(count: int, name: str) -> None:
    if count > MAX_DETECTIONS:
        raise InputError(
            f"{name} gives more than {MAX_DETECTIONS:,} detections or lesions. "
            "Leave out the weakest, and the images that are not needed."
        )


def number_in(text: str) -> float | None:
    """The number that a text is, if any. Parsing a very long one would be slow."""
    return parse_number(text.strip()) if len(text) <= LONGEST_NUMBER else None


def as_number(value: Any, name: str) -> float:
    """A field's number, which may be written as text."""
    number: Any = number_in(value) if isinstance(value, str) else value
    if not is_number(number):
        raise InputError(f'"{name}" is {shown(value)}. Write a number.')
    return float(number)


def score_in(fields: Mapping[str, Any]) -> float | None:
    """The score among an object's fields, by any of its names. CVAT and Datumaro nest it in "attributes"."""
    for level in (fields, fields.get("attributes")):
        if isinstance(level, dict):
            names = ["score"] if "score" in level else [key for key in level if fold(key) in SCORE_NAMES]
            if names:
                return None if level[names[0]] in (None, "") else as_number(level[names[0]], "score")
    return None


def stated_space(width: Any, height: Any) -> Space | None:
    """An image's size as a file states it. Tools that could not open the image write 0."""
    sides = [as_number(side or 0, name) for side, name in ((width, "width"), (height, "height"))]
    if sides == [0, 0]:
        return None
    if not all(1 <= side < MAX_COORDINATE for side in sides):
        raise InputError(f"its width and height are {shown([width, height])}. Write numbers of pixels.")
    return sides[0], sides[1]


@lru_cache(maxsize=1024)
def _category(*texts: str) -> Category:
    """Without what a message or the database could not hold."""
    return Category(*("".join(filter(str.isprintable, " ".join(text[:100].split()))) for text in texts))
