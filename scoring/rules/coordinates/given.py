"""Points or boxes as a file wrote them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

# What a row's numbers are: x, y; a box's corner and size; its centre and size; or its two corners.
POINT, CORNER, CENTRE, CORNERS = "point", "corner", "centre", "corners"
LARGEST = 1e9  # Anything beyond is off every frame alike, and would overflow.


@dataclass(frozen=True)
class Coordinates:
    """n rows of `numbers`, which are (n, 2) for points and (n, 4) for boxes.

    `sizes` are the (n, 2) sizes of their frames, and `stated` those of the pictures that they are said to be on.
    Only the `scored` rows would count in a result. `reader` numbers the readers from 0. With `whole_pixels`, a
    point stands for the centre of the pixel that it names.
    """

    frame: Indices
    numbers: Floats
    sizes: Floats
    stated: Floats
    scored: Flags
    reader: Indices
    form: str = POINT
    whole_pixels: bool = False

    @classmethod
    def of(
        cls, frame: Indices, numbers: Floats, sizes: Floats, stated: Floats | None = None, form: str = POINT
    ) -> "Coordinates":
        """Rows of one reader or model, which are all scored."""
        stated = sizes if stated is None else stated
        scored, reader = np.ones(len(frame), bool), np.zeros(len(frame), np.intp)
        return cls(frame, numbers.clip(-LARGEST, LARGEST), sizes, stated, scored, reader, form)

    def __len__(self) -> int:
        return len(self.frame)

    def take(self, rows: Indices | Flags) -> "Coordinates":
        arrays = {name: value[rows] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return replace(self, **arrays)  # type: ignore[arg-type]


def as_written(boxes: Floats, form: str) -> Floats:
    """The numbers that a file of this form has for (n, 4) boxes of x, y, width, height.

    >>> as_written(np.array([[10.0, 20, 4, 6]]), CENTRE).tolist()
    [[12.0, 23.0, 4.0, 6.0]]
    """
    near, extent = np.hsplit(boxes.clip(-LARGEST, LARGEST), 2)
    if form == POINT:
        return near
    return np.hstack([near + extent / 2 * (form == CENTRE), extent + near * (form == CORNERS)])


def centres_and_extents(numbers: Floats, form: str) -> tuple[Floats, Floats]:
    """Each row's (n, 2) centre and size, in the file's own units."""
    first, second = numbers[:, :2], numbers[:, 2:]
    if form == POINT:
        return first, np.zeros_like(first)
    extent = second - first if form == CORNERS else second
    return first if form == CENTRE else first + extent / 2, extent
