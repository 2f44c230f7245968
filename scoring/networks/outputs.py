"""Which of a network's outputs are maps of the frame, and how their axes lie."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.networks.inputs import MAX_VALUES, InputLayout
from scoring.networks.session import Tensor
from scoring.networks.wording import SEND_INSTEAD, listed, printable
from scoring.rules.frames import Size

# A box is up to seven numbers, so an output that is narrower than this may be a table of them.
MIN_SIDE = 8
# A detector's grid has a cell for 8 pixels or more, and three anchors of five numbers or more in each.
GRID_STRIDE, GRID_CHANNELS = 8, 15
# YOLO's masks come as 32 prototypes beside its table of boxes, and a transformer's as one for each query.
PROTOTYPES = 32
BOXES = re.compile(r"box|^dets$|detections", re.IGNORECASE)
# A convolution without padding takes a pixel from each edge. That much moves no point to speak of.
HARMLESS_CROP = 2


@dataclass(frozen=True)
class OutputMap:
    """An output that has `channels` values for each pixel of a map whose (width, height) is `size`."""

    tensor: Tensor
    channels: int
    size: Size
    channels_last: bool = False

    @property
    def name(self) -> str:
        return printable(self.tensor.name)

    def planes(self, values: NDArray) -> NDArray:
        """The output as (frames, channels, height, width)."""
        width, height = self.size
        if self.channels_last:
            return values.reshape(-1, height, width, self.channels).transpose(0, 3, 1, 2)
        return values.reshape(-1, self.channels, height, width)

    def covers(self, size: Size) -> bool:
        """Whether pooling gives this map's size from an input of `size`. If not, it may show only the middle."""
        sides = list(zip(self.size, size, strict=True))
        stride = round(max(size) / max(self.size))
        return all(own >= given - HARMLESS_CROP for own, given in sides) or (
            stride > 1 and all(abs(own - given / stride) <= 1 for own, given in sides)
        )


def find_maps(outputs: Sequence[Tensor], layout: InputLayout, name: str) -> list[OutputMap]:
    """The outputs that are maps. A network of another kind is refused."""
    maps = [found for tensor in outputs if (found := _as_map(tensor, layout))]
    others = [tensor for tensor in outputs if tensor not in [one.tensor for one in maps]]
    gives = listed(outputs, 4)
    tables = any(_is_table(tensor, layout.batch) for tensor in others)
    if (
        any(BOXES.search(tensor.name) for tensor in others)
        or (tables and all(one.channels >= PROTOTYPES for one in maps))
        or (len(maps) > 1 and all(_is_grid(one, layout) for one in maps))
    ):
        raise InputError(
            f"{name} looks like a detector, such as YOLO: it gives {gives}. Only segmentation networks are run "
            "here. Run it yourself, and send its boxes as COCO JSON, YOLO text files or a table."
        )
    if not maps:
        raise InputError(
            f"{name} looks like a classifier: it gives {gives or 'no numbers'}, and no map that says where a "
            f"lesion is. {SEND_INSTEAD}"
        )
    if not (held := [one for one in maps if _count(one.tensor) <= MAX_VALUES]):
        raise InputError(
            f"{name} gives {gives}, which is more than {MAX_VALUES // 10**6} million values. "
            "Export it with a batch of 1 and a smaller output."
        )
    return held


def _as_map(tensor: Tensor, layout: InputLayout) -> OutputMap | None:
    shape = [length or 0 for length in tensor.shape]
    if len(shape) > 2 and shape[0] == layout.batch:
        shape = shape[1:]
    elif layout.batch > 1:
        return None
    match shape:
        case [first, second, third]:
            readings = [
                OutputMap(tensor, first, (third, second)),
                OutputMap(tensor, third, (second, first), True),
            ]
        case [pixels, channels] if pixels == math.prod(layout.size):  # Flattened for a softmax.
            readings = [OutputMap(tensor, channels, layout.size, True)]
        case [height, width] if min(shape) >= MIN_SIDE and _in_proportion((width, height), layout.size):
            readings = [OutputMap(tensor, 1, (width, height))]
        case _:
            return None
    return min(
        (
            one
            for one in readings
            if one.channels and min(one.size) >= (2 if _in_proportion(one.size, layout.size) else MIN_SIDE)
        ),
        key=lambda one: (
            not _in_proportion(one.size, layout.size),
            one.channels,
            one.channels_last != layout.channels_last,
        ),
        default=None,
    )


def _in_proportion(own: Size, size: Size) -> bool:
    """Whether both have one shape, give or take a pixel on each side."""
    return abs(own[0] * size[1] - own[1] * size[0]) <= sum(size)


def _is_table(tensor: Tensor, batch: int) -> bool:
    """Whether an output has rows of values for each frame, where a classifier's has one row."""
    rows = tensor.shape[1:] if tensor.shape[:1] == (batch,) else tensor.shape
    return len(rows) > 1 and (sum(length != 1 for length in rows) > 1 or rows[-1] in range(4, MIN_SIDE))


def _is_grid(one: OutputMap, layout: InputLayout) -> bool:
    return one.size[0] * GRID_STRIDE <= layout.size[0] and one.channels >= GRID_CHANNELS


def _count(tensor: Tensor) -> int:
    return math.prod(length or 0 for length in tensor.shape)
