"""A lesion's shape in the video frames between its key frames.

Its bounding box moves and grows smoothly through theirs. Within the box, their signed distances to the
border are blended, each stretched to one square, so the shapes need not overlap or have as many parts.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from scoring.rules.clips.cut_off import completed
from scoring.rules.clips.rectangles import Rectangles, bounds, fill, of_rows
from scoring.rules.frames import Size

# The square's side and its margin, in cells.
CELLS, MARGIN = 128, 4


def interpolate(
    shapes: Mapping[int, Rectangles], starts: NDArray[np.float64], size: Size
) -> Iterator[tuple[int, Rectangles]]:
    """`shapes` are by key frame, and `starts` are the times of all video frames. Gives those in between."""
    keys = sorted(shapes)
    whole = completed([shapes[key] for key in keys], size)
    boxes = np.array(list(map(bounds, whole)), float)
    squares = map(_square, whole, boxes)
    course = _course(starts[keys], boxes, starts)
    for (first, last), (one, other) in zip(pairwise(keys), pairwise(squares), strict=True):
        shares = (starts[first + 1 : last] - starts[first]) / (starts[last] - starts[first])
        areas = [np.count_nonzero(square > 0) for square in (one, other)]
        for video_frame, share in enumerate(shares.tolist(), first + 1):
            blend = one + share * (other - one)
            # The level that keeps the area: at 0, two thin shapes that bend opposite ways would vanish halfway.
            rank = blend.size - max(1, round(areas[0] + share * (areas[1] - areas[0])))
            level = np.partition(blend, rank - 1, axis=None)[rank - 1]
            yield video_frame, _runs(blend - level, course[video_frame], size)


def _course(
    at: NDArray[np.float64], boxes: NDArray[np.float64], times: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The box at these times. Its centre may swing past a key frame's, as a camera does, but its size may not."""
    # Loading it would slow the start of every command.
    from scipy.interpolate import CubicHermiteSpline, PchipInterpolator

    centres, sides = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]
    speeds = np.diff(centres, axis=0) / np.diff(at)[:, None]
    # Catmull and Rom's slopes: two key frames close together, drawn a little apart, fling nothing away.
    slopes = speeds[[0, 0]]
    if len(at) > 2:
        inner = (centres[2:] - centres[:-2]) / (at[2:] - at[:-2])[:, None]
        slopes = np.vstack([2 * speeds[0] - inner[0], inner, 2 * speeds[-1] - inner[-1]])
    centre, side = CubicHermiteSpline(at, centres, slopes)(times), PchipInterpolator(at, sides)(times)
    return np.hstack([centre - side / 2, centre + side / 2])


def _square(rectangles: Rectangles, box: NDArray[np.float64]) -> NDArray[np.float32]:
    """The signed distance from each cell to the shape's border, which is above 0 inside."""
    corner, sides = np.tile(box[:2], 2), np.tile(box[2:] - box[:2], 2)
    cells = np.ceil((rectangles - corner) / sides * CELLS - 0.5).astype(int) + MARGIN
    marked = fill(np.zeros((CELLS + 2 * MARGIN,) * 2, bool), cells)
    inside, outside = (ndimage.distance_transform_edt(part) for part in (marked, ~marked))
    # Smoothing hides the cells' steps in a lesion that is larger than the square.
    return ndimage.gaussian_filter(np.where(marked, inside - 0.5, 0.5 - outside).astype(np.float32), 0.7)


def _runs(square: NDArray[np.float32], box: NDArray[np.float64], size: Size) -> Rectangles:
    """The pixels whose centres are above 0, when the square is stretched over the box."""
    left, top, right, bottom = box.tolist()
    rows = np.arange(max(0, round(top)), min(size[1], round(bottom)))
    cell, share = np.divmod((rows + 0.5 - top) / max(bottom - top, 1) * CELLS + MARGIN - 0.5, 1)
    above, below = square[cell.astype(int)], square[cell.astype(int) + 1]
    lines = above + share[:, None].astype(np.float32) * (below - above)
    lines[:, [0, -1]] = -MARGIN
    row, column = np.nonzero(np.diff(lines > 0))
    before, after = lines[row, column], lines[row, column + 1]
    crossings = left + (column + before / (before - after) + 0.5 - MARGIN) / CELLS * (right - left)
    first, stop = np.ceil(crossings - 0.5).clip(0, size[0]).reshape(-1, 2).T
    return of_rows(rows[row[::2]], first, stop)[first < stop]
