"""Which pixels of a grey mask are marked, and the signs that it was drawn the wrong way."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.rules.frames import Size
from scoring.rules.lesions import MIN_LESION_AREA

NOISE = 32  # JPEG's ripples stay below this brightness.
FLAT = 0.6  # The share of a painted area's pixels that equal their neighbours; edges and noise have less.
FEW_LEVELS = 8
MAX_LABEL = 32
SLACK = 1e-3  # Resizing leaves probabilities a hair outside 0..1.
PATCH = 11  # The side of a square that is too wide to be an edge or one JPEG block.

Marked = NDArray[np.bool_]
Plane = NDArray[np.unsignedinteger]


@dataclass(frozen=True)
class Mask:
    """One hard mask or soft map as a (height, width) array, and how messages call it."""

    name: str
    values: NDArray
    blur: float = 0  # How wide JPEG may have smeared a hard edge, in pixels; 0 if lossless.

    @property
    def size(self) -> Size:
        return self.values.shape[1], self.values.shape[0]

    @property
    def depth(self) -> str:
        if self.values.dtype.kind == "f":
            return "float"
        return "byte" if self.values.dtype.itemsize == 1 else "deep"


def as_plane(values: NDArray) -> Plane:
    """Finite numbers as whole ones of up to 16 bits. Floats from 0 to 1 become 0 to 255."""
    if values.dtype.kind == "f":
        values = np.rint(values * 255 if values.max() <= 1 else values)
    return values.clip(0, 65535).astype(np.uint16)


def marked_values(values: Plane) -> Marked:
    """Separate marks from background in a lossless (height, width) plane of 8 or 16 bits.

    Marked is all from half of full scale up, and every darker label that is not the background.
    """
    half = 128 if values.max() < 256 else 32768
    bright = values >= half
    if np.count_nonzero(bright) == np.count_nonzero(values != 0):
        return bright
    counts, flat = _histograms(values)
    levels = np.flatnonzero(counts)
    painted = flat >= FLAT * counts.clip(1)
    ground = levels[painted[levels].argmax()].item()
    if not bright.any():
        # Labels such as 0/1/2, unless they are only a scatter of noise.
        above = slice(ground + 1, None)
        scattered = (
            counts[above].sum() > 4 * MIN_LESION_AREA and flat[above].max() < 0.2 * counts[above].max()
        )
        return bright if scattered else values > ground
    if len(levels) > FEW_LEVELS and not painted[levels].all():
        return bright  # Soft edges, or noise from an earlier life as a JPEG.
    for label in levels[painted[levels] & (levels > ground) & (levels < half)].tolist():
        bright |= values == label
    return bright


def _histograms(values: Plane) -> tuple[NDArray[np.number], NDArray[np.number]]:
    """By value: the number of pixels, and of those that equal the pixels to their right and below.

    A mask is nearly all flat, so only the ends of its runs and the other uneven pixels are visited.
    """
    line, width = values.ravel(), values.shape[1]
    uneven = np.empty(line.size, bool)
    np.not_equal(line[:-1], line[1:], out=uneven[:-1])
    uneven[width - 1 :: width] = True
    ends = np.flatnonzero(uneven)
    counts = np.bincount(line[ends], np.diff(ends, prepend=-1))
    uneven[:-width] |= line[:-width] != line[width:]
    uneven[-width:] = True
    return counts, counts - np.bincount(line[np.flatnonzero(uneven)])


def looks_inverted(marked: Marked) -> bool:
    """Whether nearly all of the frame, or most of its edge, is marked."""
    return border_share(marked) > 0.75 or int(np.count_nonzero(marked)) / marked.size > 0.85


def border_share(marked: Marked) -> float:
    """The share of the frame's edge that is true."""
    edge = np.concatenate([marked[0], marked[-1], marked[:, 0], marked[:, -1]])
    return np.count_nonzero(edge) / edge.size


def has_faint_patch(values: Plane, marked: Marked) -> bool:
    """Whether an area stands out from the background, but too little to be surely marked."""
    if values.dtype != np.uint8 or marked.all():
        return False
    unmarked = values[::4, ::4][~marked[::4, ::4]]
    mostly_black = 2 * np.count_nonzero(unmarked) <= unmarked.size
    ground = 0 if mostly_black else int(np.bincount(unmarked).argmax())
    empty = not marked.any()

    def faint(part: Plane) -> Marked:
        if empty:
            return part != ground  # Such as a 0/1 mask that was saved as JPEG.
        return (part >= min(ground + NOISE, 127)) & (part < 128 + NOISE // 2)

    # A patch covers two by two points of this grid, which clears most masks at a glance.
    if not _holds_square(faint(values[:: PATCH // 2, :: PATCH // 2]), 2):
        return False
    return _holds_square(whole := faint(values), PATCH) and bool((whole & ~marked).any())


def _holds_square(marked: Marked, side: int) -> bool:
    """Erode down the columns and then along the rows, by steps that double."""
    for _ in range(2):
        length = 1
        while length < side:
            step = min(length, side - length)
            marked, length = marked[step:] & marked[:-step], length + step
        marked = marked[marked.any(1)].T
    return bool(marked.size)
