"""The borders of a clip's lesions as polygons, for drawing. Scoring uses the pixels themselves."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.tracks import Tracks

Polygon = NDArray[np.int64]
# A border keeps a corner in every stretch of this share of its length, and both ends of a longer side.
STRETCH = 1 / 120


def borders(tracks: Tracks, video_frame: int) -> Iterator[tuple[int, list[Polygon]]]:
    """Each visible lesion's number, with a polygon for each of its parts and holes."""
    own = tracks.between(video_frame, video_frame + 1)
    for number in np.unique(own.lesion).tolist():
        yield number, polygons(own.rectangles[own.lesion == number])


def polygons(rectangles: NDArray[np.integer]) -> list[Polygon]:
    return [_thinned(loop) for loop in loops(rectangles)]


def loops(rectangles: NDArray[np.integer]) -> Iterator[Polygon]:
    """The exact border of rectangles that do not overlap, found without drawing them.

    Its corners are the points where an odd number of theirs meet. Along a row or a column, each pair of those
    is a side.

    >>> [loop.tolist() for loop in loops(np.array([[0, 0, 2, 1], [0, 1, 1, 2]]))]
    [[[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]]
    """
    xs, ys = rectangles.T[::2].astype(np.int64), rectangles.T[1::2].astype(np.int64)
    places, counts = np.unique(ys[:, None] << 16 | xs, return_counts=True)
    y, x = np.divmod(places[counts % 2 == 1], 1 << 16)
    by_column = x.argsort(kind="stable")
    along_column = np.empty_like(by_column)
    along_column[by_column] = by_column[np.arange(len(x)) ^ 1]
    onward, unseen = along_column.tolist(), bytearray([1]) * (len(x) // 2)
    while (side := unseen.find(1)) >= 0:
        corners, at = [], 2 * side
        while unseen[at >> 1]:
            unseen[at >> 1] = 0
            corners.append(at)
            at = onward[at ^ 1]
        order = (np.array(corners)[:, None] ^ (0, 1)).ravel()
        yield np.column_stack([x[order], y[order]])


def _thinned(loop: Polygon) -> Polygon:
    sides = abs(np.diff(loop, axis=0, prepend=loop[-1:])).sum(1)
    stretch = max(sides.sum() * STRETCH, 3)
    begins_stretch = np.diff(sides.cumsum() // stretch, prepend=-1) > 0
    return loop[begins_stretch | np.append(sides[1:] >= stretch, True)]


def outlines(tracks: Tracks) -> dict[int, list[tuple[int, str]]]:
    """For each video frame that shows any, its lesions' numbers and SVG paths, in the clip's pixels."""
    return {
        video_frame: [(number, svg_path(parts)) for number, parts in borders(tracks, video_frame)]
        for video_frame in np.flatnonzero(np.diff(tracks.offsets)).tolist()
    }


def svg_path(parts: list[Polygon]) -> str:
    """It begins at the top of the first part.

    >>> svg_path([np.array([[5, 1], [9, 1], [7, 4]])])
    'M5 1l4 0-2 3z'
    """
    steps = (" ".join(map(str, np.diff(part, axis=0).ravel().tolist())).replace(" -", "-") for part in parts)
    return "".join(f"M{part[0, 0]} {part[0, 1]}l{own}z" for part, own in zip(parts, steps, strict=True))
