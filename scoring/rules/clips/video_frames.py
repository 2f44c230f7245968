"""The video frames of a set of clips, numbered through all of them, so that each can be read like a frame."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.rules.clips.timing import Timing
from scoring.rules.clips.tracks import ClipLesion, Tracks
from scoring.rules.detections import Detections, Ratings
from scoring.rules.frames import FrameSet, Size
from scoring.rules.ground_truth import GroundTruth
from scoring.rules.points import Points
from scoring.rules.regions import Indices

JOINT = ", video frame "


def name_of(clip: str, video_frame: int) -> str:
    return f"{clip}{JOINT}{video_frame}"


def parse_name(name: str) -> tuple[str, int]:
    """The clip and the number in a video frame's name."""
    clip, _, number = name.rpartition(JOINT)
    return clip, int(number)


class VideoFrames(Mapping[str, Size]):
    """Each video frame's (width, height) by its name, clip after clip.

    >>> video = VideoFrames(["a", "b"], [(64, 48)] * 2, [Timing(2, 1.0), Timing(3, 1.0)])
    >>> len(video), video.name(3), video.index([1], [1]).tolist()
    (5, 'b, video frame 1', [3])
    """

    def __init__(self, clips: Sequence[str], sizes: Sequence[Size], timings: Sequence[Timing]) -> None:
        self.clips, self.sizes, self.timings = list(clips), list(sizes), tuple(timings)
        self.lengths = np.array([timing.length for timing in timings], np.intp)
        self.offsets = np.r_[0, self.lengths.cumsum()]
        self._size_of = dict(zip(clips, sizes, strict=True))

    def __len__(self) -> int:
        return int(self.offsets[-1])

    def __iter__(self) -> Iterator[str]:
        for clip, length in zip(self.clips, self.lengths.tolist(), strict=True):
            yield from (name_of(clip, number) for number in range(length))

    def __getitem__(self, name: str) -> Size:
        return self._size_of[name.rpartition(JOINT)[0]]

    def index(self, clip: ArrayLike, video_frame: ArrayLike) -> Indices:
        return self.offsets[np.asarray(clip, np.intp)] + np.asarray(video_frame, np.intp)

    def place(self, index: int) -> tuple[int, int]:
        """Its clip's index, and its number there."""
        clip = int(self.offsets.searchsorted(index, "right")) - 1
        return clip, index - int(self.offsets[clip])

    def name(self, index: int) -> str:
        clip, number = self.place(index)
        return name_of(self.clips[clip], number)

    def points(self, index: Indices, xy: NDArray[np.float64]) -> Points:
        """One model's."""
        clip = self.offsets.searchsorted(index, "right") - 1
        return Points(np.zeros(len(index), np.intp), clip, xy, index - self.offsets[clip])

    def truth(
        self, lesions: Sequence[Sequence[ClipLesion]], tracks_of: Callable[[int], Tracks]
    ) -> GroundTruth:
        """Each video frame with the lesions that it shows, for checks and previews. No score comes from this."""
        visible, tracks = np.zeros(len(self), np.intp), lru_cache(2)(tracks_of)
        for start, own in zip(self.offsets[:-1], lesions, strict=True):
            for first, last in (span for lesion in own for span in lesion.spans):
                visible[start + first : start + last + 1] += 1

        def labels_of(index: int) -> NDArray[np.uint16]:
            clip, number = self.place(index)
            labels = tracks(clip).labels(number)
            shown = np.bincount(labels.ravel()) > 0
            shown[0] = False
            return shown.cumsum(dtype=np.uint16)[labels]

        frames = FrameSet(visible, np.arange(len(self)))
        return GroundTruth(frames, labels_of, clip_starts=self.offsets[:-1].tolist())

    def split(self, found: Detections) -> Iterator[Detections]:
        """Each clip's detections in the order of time. Their `frame` is the video frame in that clip."""
        rows, cuts = self._rows(found.frame), [self._rows(frame) for _, frame, _ in found.sweep]
        rated, maps = found.ratings and (found.ratings, self._rows(found.ratings.frame)), found.heat_maps
        for first, stop in zip(self.offsets[:-1].tolist(), self.offsets[1:].tolist(), strict=True):
            own, ratings = next(rows), None
            if rated:
                (frame, xy, score), at = rated[0], next(rated[1])
                ratings = Ratings(frame[at] - first, xy[at], score[at])
            yield replace(
                found,
                frame=found.frame[own] - first,
                xy=found.xy[own],
                boxes=None if found.boxes is None else found.boxes[own],
                bounds=None if found.bounds is None else found.bounds[own],
                ratings=ratings,
                sweep=[
                    (threshold, frame[at] - first, xy[at])
                    for (threshold, frame, xy), at in zip(found.sweep, map(next, cuts), strict=True)
                ],
                heat_maps=maps and {at - first: maps[at] for at in range(first, stop) if at in maps},
            )

    def _rows(self, index: Indices) -> Iterator[Indices]:
        order = index.argsort(kind="stable")
        return iter(np.split(order, index[order].searchsorted(self.offsets[1:-1])))
