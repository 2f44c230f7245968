"""Finding the nearest lesion to many places in one clip, without measuring to each of its rectangles."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.rectangles import pixels, ranges
from scoring.rules.clips.tracks import Tracks, precedence_of
from scoring.rules.matching import Nearest
from scoring.rules.regions import Indices

BLOCK = 16
# Points are searched in batches whose video frames hold about this many rectangles, which bounds the memory.
BATCH = 4_000_000


@dataclass(frozen=True)
class Level:
    """Nodes that each hold some rectangles of one sighting: one lesion in one video frame.

    `bounds` encloses a node's rectangles, and `sample` is one of them. Both are (4, nodes): left, top, right and
    bottom, all included. Node n holds the next level's from `children[n]` up to `children[n + 1]`.
    """

    bounds: NDArray[np.int16]
    sample: NDArray[np.int16]
    children: Indices


@dataclass(frozen=True)
class SearchTree:
    """Sightings, then blocks of their rectangles, then those rectangles.

    `video_frame` and `lesion` are the sightings'. Of two that are as near, the later in these arrays wins: the one
    seen last, then the smaller, or one inside another's box could never be found, and then the lower number.
    """

    video_frame: NDArray[np.int32]
    lesion: NDArray[np.uint16]
    levels: list[Level]

    @classmethod
    def of(cls, tracks: Tracks) -> "SearchTree":
        precedence = precedence_of(tracks.video_frame, tracks.lesion, pixels(tracks.rectangles))
        key = tracks.video_frame.astype(np.int64) * tracks.count - precedence
        order = np.argsort(key, kind="stable")
        rectangles = tracks.rectangles.T.take(order, 1)
        rectangles[2:] -= 1
        sightings = np.flatnonzero(np.r_[True, np.diff(key[order]) > 0, True])
        counts = -(-np.diff(sightings) // BLOCK)
        owner, place = ranges(np.zeros_like(counts), counts)
        blocks = np.r_[sightings[owner] + BLOCK * place, len(order)]
        middle = _enclosing(rectangles, rectangles, blocks)
        top = _enclosing(middle.bounds, middle.sample, np.r_[0, counts.cumsum()])
        first = order[sightings[:-1]]
        leaves = Level(rectangles, rectangles, np.empty(0, np.intp))
        return cls(tracks.video_frame[first], tracks.lesion[first], [top, middle, leaves])

    def of_boxes(self) -> "SearchTree":
        """With each sighting as its bounding box."""
        return replace(self, levels=self.levels[:1])

    def nearest(self, pixels: NDArray[np.int32], first: Indices, last: Indices, reach: float) -> Nearest:
        """For (2, n) pixels as x and y: the nearest lesion in the video frames from `first` to `last`, from 0.

        Where none is within `reach`, the answers are -1 and infinity.
        """
        sightings = len(self.lesion)
        earliest, own, stop = (self.video_frame.searchsorted(at) for at in (first, last, last + 1))
        none = (int(min(reach, 2**16) ** 2) + 2) * sightings
        best = np.full(len(first), none)
        load = (stop - earliest).cumsum() * (self.levels[-1].bounds.shape[1] / sightings)
        for batch in np.split(np.arange(len(first)), np.flatnonzero(np.diff(load // BATCH)) + 1):
            # A point on a lesion in its own video frame then rules out all the earlier ones at once.
            for start, end in ((own, stop), (earliest, own)):
                point, sighting = ranges(start[batch], end[batch])
                self._descend(pixels, batch[point], sighting, best)
        squares, lateness = np.divmod(best, sightings)
        distance = np.sqrt(squares)
        is_near = (best < none) & (distance <= reach)
        lesion = self.lesion[sightings - 1 - lateness].astype(np.intp) - 1
        return np.where(is_near, lesion, -1), np.where(is_near, distance, np.inf)

    def _descend(
        self, pixels: NDArray[np.int32], point: Indices, node: Indices, best: NDArray[np.int64]
    ) -> None:
        """Lower each point's `best`: one number that orders by the squared distance, and then by the sighting."""
        sightings = len(self.lesion)
        tie = sightings - 1 - node
        for level in self.levels:
            xy = pixels.take(point, 1)
            least = _squares(level.bounds.take(node, 1), xy) * sightings + tie
            if level is self.levels[-1]:
                np.minimum.at(best, point, least)
                return
            np.minimum.at(best, point, _squares(level.sample.take(node, 1), xy) * sightings + tie)
            kept = np.flatnonzero(least < best[point])
            parent, node = ranges(level.children[node[kept]], level.children[node[kept] + 1])
            point, tie = point[kept][parent], tie[kept][parent]


def _enclosing(bounds: NDArray[np.int16], sample: NDArray[np.int16], children: Indices) -> Level:
    low, high = (
        np.minimum.reduceat(bounds[:2], children[:-1], 1),
        np.maximum.reduceat(bounds[2:], children[:-1], 1),
    )
    return Level(np.vstack([low, high]), sample.take((children[:-1] + children[1:]) // 2, 1), children)


def _squares(rectangles: NDArray[np.int16], xy: NDArray[np.int32]) -> NDArray[np.int64]:
    across, down = np.maximum(np.maximum(rectangles[:2] - xy, xy - rectangles[2:]), 0)
    return (across * across + down * down).astype(np.int64)
