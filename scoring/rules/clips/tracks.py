"""A clip's lesions: the pixels of each one in every video frame."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.rectangles import Rectangles, centroid, fill, pixels, rectangles_of
from scoring.rules.frames import Size
from scoring.rules.regions import RunLengthLabels


@dataclass(frozen=True)
class ClipLesion:
    """`spans` are the stretches in which it is visible, each as its first and last video frame.

    `area`, `x` and `y` are its area and centroid in `video_frame`, where it is largest.
    """

    spans: list[list[int]]
    video_frame: int
    area: int
    x: float
    y: float

    @property
    def first(self) -> int:
        return self.spans[0][0]

    @property
    def last(self) -> int:
        return self.spans[-1][1]


def precedence_of(
    video_frame: NDArray[np.integer], lesion: NDArray[np.uint16], pixels: NDArray[np.integer]
) -> NDArray[np.intp]:
    """For parts of lesions, each one's place among those of its video frame: 0 for the smallest, which gets a tie.

    >>> precedence_of(np.array([0, 0, 0, 1]), np.array([1, 1, 2, 1]), np.array([60, 60, 90, 200])).tolist()
    [1, 1, 0, 0]
    """
    count = int(lesion.max(initial=0))
    if count < 2:
        return np.zeros(len(lesion), np.intp)
    cell = video_frame.astype(np.intp) * count + lesion - 1
    areas = np.bincount(cell, pixels, (int(video_frame[-1]) + 1) * count).reshape(-1, count)
    return np.where(areas > 0, areas, np.inf).argsort(1, kind="stable").argsort(1).ravel()[cell]


@dataclass(frozen=True)
class Tracks:
    """The lesions of `length` video frames, as n rectangles in the order of their video frames.

    A box is one rectangle, and so is a mask's run of pixels in a row. Those of one lesion never overlap. Lesions
    are numbered from 1 with no gap, and have rectangles only where they are visible.
    """

    size: Size
    length: int
    video_frame: NDArray[np.int32]
    lesion: NDArray[np.uint16]
    rectangles: Rectangles

    @classmethod
    def of_labels(cls, size: Size, length: int, labels: Iterable[tuple[int, RunLengthLabels]]) -> "Tracks":
        """From video frames in order, each with a label image whose numbers hold through the clip."""
        parts = [(np.empty(0, np.int32), np.empty(0, np.uint16), np.empty((0, 4), np.int16))]
        for video_frame, runs in labels:
            parts.append(
                (np.full(len(runs.starts), video_frame, np.int32), runs.numbers, rectangles_of(runs))
            )
        return cls(size, length, *map(np.concatenate, zip(*parts, strict=True)))

    @property
    def count(self) -> int:
        return int(self.lesion.max(initial=0))

    @cached_property
    def offsets(self) -> NDArray[np.intp]:
        """The rectangles of video frame k are those from `offsets[k]` up to `offsets[k + 1]`."""
        return self.video_frame.searchsorted(np.arange(self.length + 1, dtype=np.int32))

    def take(self, chosen: NDArray) -> "Tracks":
        """Some of the rectangles, by a mask or by their indices."""
        return Tracks(
            self.size, self.length, self.video_frame[chosen], self.lesion[chosen], self.rectangles[chosen]
        )

    def between(self, start: int, stop: int) -> "Tracks":
        """The rectangles of the video frames from `start` up to `stop`."""
        return self.take(np.arange(*self.offsets[[start, stop]]))

    def same_as(self, other: "Tracks") -> bool:
        columns = ("video_frame", "lesion", "rectangles")
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in columns)

    def labels(self, video_frame: int) -> NDArray[np.uint16]:
        """One video frame's label image. Where two lesions overlap, it shows the later."""
        image, own = np.zeros(self.size[::-1], np.uint16), self.between(video_frame, video_frame + 1)
        for lesion in np.unique(own.lesion).tolist():
            fill(image, own.rectangles[own.lesion == lesion], lesion)
        return image

    def lesions(self) -> list[ClipLesion]:
        return [self._describe(self.lesion == number) for number in range(1, self.count + 1)]

    def _describe(self, own: NDArray[np.bool_]) -> ClipLesion:
        video_frame, rectangles = self.video_frame[own], self.rectangles[own]
        areas = np.bincount(video_frame, pixels(rectangles))
        changes = np.flatnonzero(np.diff(areas > 0, prepend=False, append=False)).reshape(-1, 2)
        largest = int(areas.argmax())
        x, y = centroid(rectangles[video_frame == largest])
        return ClipLesion((changes - (0, 1)).tolist(), largest, int(areas[largest]), x, y)
