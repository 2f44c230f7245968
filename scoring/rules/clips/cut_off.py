"""A lesion at the picture's edge is sliding into view, not growing from a sliver. This gives it its unseen part."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.rectangles import Rectangles, bounds, fill, pixels
from scoring.rules.frames import Size

# An outline by hand may stop this share of the picture short of its edge.
NEAR_EDGE = 0.01
# A larger shape is compared in coarser steps.
MOST_CELLS = 200


def completed(shapes: Sequence[Rectangles], size: Size) -> list[Rectangles]:
    """From the largest on, each shape at an edge takes what lies beyond it from its neighbour."""
    whole, areas = list(shapes), [pixels(shape).sum() for shape in shapes]
    for at in np.argsort(areas)[::-1].tolist():
        box = bounds(shapes[at]) / np.tile(size, 2)
        if min(*box[:2], *(1 - box[2:])) <= NEAR_EDGE:
            model = max(whole[max(at - 1, 0) : at + 2], key=lambda shape: pixels(shape).sum())
            whole[at] = np.vstack(
                [shapes[at], *_beyond(model + np.tile(_best_shift(model, shapes[at], size), 2), size)]
            )
    return whole


def _best_shift(model: Rectangles, seen: Rectangles, size: Size) -> NDArray[np.int16]:
    """Where the model's part within the picture has the highest Dice with what is seen."""
    # Loading it would slow the start of every command.
    from scipy.signal import fftconvolve

    own, box = bounds(model), bounds(seen)
    step = -(-int((sides := own[2:] - own[:2]).max()) // MOST_CELLS)
    around = np.concatenate([box[:2] - sides, box[2:] + sides])
    pattern, target = _drawn(model, own, step)[::-1, ::-1], _drawn(seen, around, step)
    picture = _drawn(np.array([[0, 0, *size]]), around, step)
    shared, in_view = (fftconvolve(image, pattern, "valid") for image in (target, picture))
    row, column = np.unravel_index((shared / (in_view + target.sum() + 1)).argmax(), shared.shape)
    return (around[:2] + step * np.array([column, row]) - own[:2]).astype(np.int16)


def _drawn(rectangles: NDArray[np.integer], box: NDArray[np.intp], step: int) -> NDArray[np.float32]:
    image = np.zeros(-((box[:2] - box[2:]) // step)[::-1], np.float32)
    # Every cell that is touched, or a sliver could fall between two.
    cells = (rectangles - np.tile(box[:2], 2) + (0, 0, step - 1, step - 1)) // step
    return fill(image, cells.clip(0))


def _beyond(rectangles: Rectangles, size: Size) -> list[Rectangles]:
    """Their parts to the left of the picture, above it, to its right and below it."""
    far, (width, height) = np.iinfo(np.int16).max, size
    outside = [(-far, -far, 0, far), (0, -far, width, 0), (width, -far, far, far), (0, height, width, far)]
    parts = (rectangles.clip(side[:2] * 2, side[2:] * 2) for side in outside)
    return [part[pixels(part) > 0].astype(np.int16) for part in parts]
