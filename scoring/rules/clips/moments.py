"""Clips cut into seconds, so that the check of coordinates can treat each second as it does a frame."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.rectangles import centroid, fill, pixels
from scoring.rules.clips.timing import Timing
from scoring.rules.clips.tracks import ClipLesion, Tracks
from scoring.rules.clips.video_frames import name_of
from scoring.rules.frames import FrameSet
from scoring.rules.ground_truth import GroundTruth
from scoring.rules.lesions import Region


class Moments:
    """The seconds in which points lie. `of_points` has each point's, and `names` the video frame in its middle.

    A hand lags, so a second's lesions cover all that they did in it and in the second before.
    """

    def __init__(
        self,
        clips: Sequence[str],
        timings: Sequence[Timing],
        lesions: Sequence[Sequence[ClipLesion]],
        tracks_of: Callable[[int], Tracks],
        clip: NDArray[np.intp],
        video_frame: NDArray[np.intp],
    ) -> None:
        rates = np.array([max(round(timing.fps), 1) for timing in timings], np.intp)
        pairs = np.column_stack([clip, video_frame // rates[clip]])
        distinct, of_points = np.unique(pairs, axis=0, return_inverse=True)
        self.of_points, self.names, self._windows, counts = of_points.ravel(), [], [], []
        for at, second in distinct.tolist():
            rate = int(rates[at])
            start, stop = max(second - 1, 0) * rate, min((second + 1) * rate, timings[at].length)
            self._windows.append((at, start, stop))
            self.names.append(name_of(clips[at], (second * rate + stop) // 2))
            counts.append(sum(any(a < stop and b >= start for a, b in one.spans) for one in lesions[at]))
        # They are asked for in order, clip after clip.
        self._tracks_of = lru_cache(2)(tracks_of)
        self.truth = GroundTruth(FrameSet.build(counts), self._labels, self._lesions)

    def _tracks(self, moment: int) -> Tracks:
        clip, start, stop = self._windows[moment]
        return self._tracks_of(clip).between(start, stop)

    def _labels(self, moment: int) -> NDArray[np.uint16]:
        tracks = self._tracks(moment)
        return fill(np.zeros(tracks.size[::-1], np.uint16), tracks.rectangles)

    def _lesions(self, moment: int) -> list[Region]:
        """Each at its mean place, with its mean area."""
        tracks, found = self._tracks(moment), []
        for number in np.unique(tracks.lesion).tolist():
            own = tracks.take(tracks.lesion == number)
            area = int(pixels(own.rectangles).sum()) // len(np.unique(own.video_frame))
            found.append(Region(area, *centroid(own.rectangles)))
        return found
