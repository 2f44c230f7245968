"""Input that can be read in more than one way, and what a person needs to see to choose."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.rules.frames import Size

PREVIEWS = 3  # For each choice.


@dataclass(frozen=True)
class Preview:
    """What one choice puts on one frame, whose (width, height) is `size`.

    `points` are (n, 2) and `boxes` (n, 4) as x, y, width, height, in the frame's pixels. `regions` numbers
    areas from 1, and `heat` runs from 0 to 1; both are stretched over the frame from any size. `jpeg` is the
    frame's picture, which only a frame that is not stored yet needs.
    """

    frame: str
    size: Size
    points: NDArray[np.float64] | None = None
    boxes: NDArray[np.float64] | None = None
    regions: NDArray[np.integer] | None = None
    heat: NDArray[np.floating] | None = None
    jpeg: bytes = b""


@dataclass(frozen=True)
class Choice:
    """One way to read the input. `options` are the fields of `ReadOptions` that select it, as JSON values.

    Where several may be taken, `ticked` says whether this one starts so.
    """

    label: str
    detail: str
    options: dict[str, Any]
    previews: list[Preview] = field(default_factory=list)
    ticked: bool = True


class Ambiguous(InputError):
    """A command stops with `message`, which names its options. The admin asks `question`, and shows the choices.

    With `multiple`, any of the choices may be taken together, and the lists in their options are joined.
    """

    def __init__(self, message: str, question: str, choices: list[Choice], multiple: bool = False) -> None:
        # All of them, so that the error survives pickling.
        super().__init__(message, question, choices, multiple)
        self.message, self.question, self.choices, self.multiple = message, question, choices, multiple

    def __str__(self) -> str:
        return self.message
