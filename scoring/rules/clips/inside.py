"""Matching points on clips with no tolerance, which is fast enough for a model's point on every video frame."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.matching import ALLOWANCE_SECONDS
from scoring.rules.clips.timing import Timing
from scoring.rules.clips.tracks import Tracks
from scoring.rules.frames import FrameSet
from scoring.rules.matching import Matches
from scoring.rules.points import Points


class Runs(NamedTuple):
    """A clip's lesions as ascending stretches of pixels, with video frames stacked like `RunLengthLabels`' rows."""

    starts: NDArray[np.int64]
    stops: NDArray[np.int64]
    lesion: NDArray[np.uint16]

    @classmethod
    def of(cls, tracks: Tracks) -> "Runs":
        width, height = tracks.size
        left, top, right, bottom = tracks.rectangles.T.astype(np.int64)
        rows = bottom - top
        own = np.arange(len(rows)).repeat(rows)
        row = (tracks.video_frame * np.int64(height) + top - (rows.cumsum() - rows))[own] + np.arange(
            len(own)
        )
        starts, stops = (row * (width + 1) + edge[own] for edge in (left, right))
        # A stable sort is quick on runs that are nearly in order.
        order = (starts * (width + 1) + (stops - starts)).argsort(kind="stable")
        return cls(starts[order], stops[order], tracks.lesion[own[order]])


def match_clip_inside(
    clips: FrameSet, tracks_of: Callable[[int], Tracks], points: Points, allowance: float = ALLOWANCE_SECONDS
) -> Matches:
    """As `match_clip_points` for the points at a distance of 0. The others get no lesion."""
    lesion = np.full(len(points.frame), -1, np.intp)
    order = points.frame.argsort(kind="stable")
    bounds, first = points.frame[order].searchsorted(np.arange(len(clips.lesions) + 1)), clips.first_lesion
    for clip in np.flatnonzero(clips.lesions * np.diff(bounds)).tolist():
        own = order[bounds[clip] : bounds[clip + 1]]
        number = _lesion_under(tracks_of(clip), clips.timings[clip], points.take(own), allowance)
        lesion[own] = np.where(number > 0, first[clip] + number - 1, -1)
    return Matches(lesion, np.where(lesion < 0, np.inf, 0.0))


def _lesion_under(tracks: Tracks, timing: Timing, points: Points, allowance: float) -> NDArray[np.intp]:
    """For each point, the number of the lesion that was under it last, or 0."""
    (width, height), runs, video_frame = tracks.size, Runs.of(tracks), points.video_frames
    x, y = np.floor(points.xy.T).astype(np.int64)
    position = (video_frame * height + y) * (width + 1) + x
    earliest = timing.earliest_within(video_frame, allowance)
    number, ago = np.zeros(len(x), np.intp), video_frame - earliest + 1
    for lesion in range(1, tracks.count + 1):
        starts, stops = runs.starts[own := runs.lesion == lesion], runs.stops[own]
        seen = np.unique(tracks.video_frame[tracks.lesion == lesion])
        left = np.flatnonzero(seen.searchsorted(earliest) < seen.searchsorted(video_frame, "right"))
        back = 0
        while (left := left[ago[left] > back]).size:
            then = position[left] - back * height * (width + 1)
            run = stops[:-1].searchsorted(then, "right")
            inside = left[(starts[run] <= then) & (then < stops[run])]
            number[inside], ago[inside] = lesion, back
            back += 1
    return number
