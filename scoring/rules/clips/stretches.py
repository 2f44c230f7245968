"""A clip's truth in the parts that a researcher can give to another lesion."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.rectangles import pixels
from scoring.rules.clips.stacked import Stacked
from scoring.rules.clips.tracks import Tracks
from scoring.rules.regions import Indices, first_runs

# A region whose bounding box shares less than this of the last one's may be another object.
LEAST_IOU = 0.25


@dataclass(frozen=True)
class Stretch:
    """One region, followed while it overlaps itself. It is largest in `video_frame`, where it is number `region`."""

    number: int
    lesion: int
    first: int
    last: int
    video_frame: int
    region: int


@dataclass(frozen=True)
class ClipRegions:
    """Each lesion's 8-connected regions, in the order of their video frames. `of_rectangle` indexes the tracks'."""

    of_rectangle: Indices
    video_frame: NDArray[np.int32]
    lesion: NDArray[np.uint16]
    areas: NDArray[np.float64]
    bounds: NDArray[np.float64]

    @classmethod
    def of(cls, tracks: Tracks) -> "ClipRegions":
        stacked = Stacked.of(tracks)
        first = first_runs(stacked.starts, stacked.stops, tracks.size[0] + 1)
        _, example, region = np.unique(first[stacked.run_of], return_index=True, return_inverse=True)
        signs, bounds = np.array([-1.0, -1, 1, 1]), np.full((4, len(example)), -np.inf)
        for bound, side in zip(bounds, (tracks.rectangles * signs).T, strict=True):
            np.maximum.at(bound, region, side)
        areas = np.bincount(region, pixels(tracks.rectangles)).astype(float)
        return cls(region, tracks.video_frame[example], tracks.lesion[example], areas, bounds.T * signs)

    @cached_property
    def by_video_frame(self) -> list[Indices]:
        """The regions of each video frame that has any."""
        return np.split(np.arange(len(self.areas)), np.flatnonzero(np.diff(self.video_frame)) + 1)

    @property
    def most_at_once(self) -> int:
        return max(map(len, self.by_video_frame))

    @cached_property
    def stretch(self) -> Indices:
        """Each region's stretch. It goes on where two regions of a lesion overlap each other more than any other."""
        begun_by = np.arange(len(self.areas))
        for before, now in pairwise(self.by_video_frame):
            if self.video_frame[now[0]] == self.video_frame[before[0]] + 1:
                iou = _iou(self.bounds[now], self.bounds[before])
                iou *= self.lesion[now, None] == self.lesion[before]
                best = iou.argmax(1)
                goes_on = (iou.argmax(0)[best] == np.arange(len(now))) & (iou.max(1) >= LEAST_IOU)
                begun_by[now[goes_on]] = begun_by[before[best[goes_on]]]
        return np.unique(begun_by, return_inverse=True)[1]

    def stretches(self) -> list[Stretch]:
        """In the order in which they begin."""
        order, found = self.stretch.argsort(kind="stable"), []
        for number, own in enumerate(np.split(order, np.bincount(self.stretch).cumsum())[:-1]):
            largest = int(own[self.areas[own].argmax()])
            video_frames = self.video_frame[[own[0], own[-1], largest]].tolist()
            found.append(Stretch(number, int(self.lesion[largest]), *video_frames, region=largest))  # type: ignore[misc]
        return found


def _iou(some: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.float64]:
    sides = np.minimum(some[:, None, 2:], others[:, 2:]) - np.maximum(some[:, None, :2], others[:, :2])
    shared, areas = sides.clip(0).prod(2), [(one[:, 2:] - one[:, :2]).prod(1) for one in (some, others)]
    return shared / (areas[0][:, None] + areas[1] - shared)
