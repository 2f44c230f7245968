"""Places on a frame where many readers marked something that is not a lesion."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

RADIUS_SHARE = 0.04
MIN_READERS = 3
MIN_SHARE = 0.10


@dataclass(frozen=True)
class Spot:
    x: float
    y: float
    readers: int
    points: int


def find_spots(xy: NDArray[np.float64], reader: NDArray[np.intp], readers: int, width: int) -> list[Spot]:
    """Cluster one frame's (n, 2) false points, densest first. `readers` is how many saw the frame.

    A spot is a circle of 4% of the frame's width, marked by at least a tenth of the readers and by three.
    """
    spots = []
    for own, markers in crowds(xy, reader, readers, RADIUS_SHARE * width):
        x, y = xy[own].mean(0).round(1).tolist()
        spots.append(Spot(x, y, markers, len(own)))
    return spots


def crowds(
    places: NDArray[np.float64], reader: NDArray[np.intp], readers: int, radius: float
) -> Iterator[tuple[NDArray[np.intp], int]]:
    """Each spot's points as indices, and its number of readers. `places` may have any number of columns."""
    needed = max(MIN_READERS, math.ceil(round(MIN_SHARE * readers, 9)))
    left = np.arange(len(places))
    while len(left) >= needed:
        # Centres on a fine grid bound the work, and do not depend on the order of the points.
        step, own = radius / 4, places[left]
        centres = (np.unique(np.floor(own / step), axis=0) + 0.5) * step
        crowd = KDTree(own).query_ball_point(centres, radius, return_length=True)
        near = np.hypot.reduce(np.abs(own - centres[crowd.argmax()]), 1) <= radius
        if near.sum() < needed:
            break
        if (markers := len(np.unique(reader[left[near]]))) >= needed:
            yield left[near], markers
        left = left[~near]
