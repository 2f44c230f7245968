"""Matching each point on a clip to the nearest lesion of the moment before it."""

from collections.abc import Callable

import numpy as np

from scoring.rules.clips.tracks import Tracks
from scoring.rules.frames import FrameSet
from scoring.rules.matching import Matches
from scoring.rules.points import Points

# A hand lags a moving target, so a point is held against the video frames of this long before it too.
ALLOWANCE_SECONDS = 1.0


def match_clip_points(
    clips: FrameSet, tracks_of: Callable[[int], Tracks], points: Points, allowance: float = ALLOWANCE_SECONDS
) -> Matches:
    """Measure each point once, for any tolerance. Of lesions that are as near, it takes the one seen last."""
    lesion = np.full(len(points.frame), -1, np.intp)
    distance = np.full(len(points.frame), np.inf)
    first = clips.first_lesion
    for clip in np.intersect1d(np.flatnonzero(clips.lesions), points.frame).tolist():
        tracks, own = tracks_of(clip), np.flatnonzero(points.frame == clip)
        video_frame = points.video_frames[own]
        starts = tracks.offsets[clips.timings[clip].earliest_within(video_frame, allowance)]
        left, top, right, bottom = np.ascontiguousarray(tracks.rectangles.T, np.int32)
        pixels = np.floor(points.xy[own]).astype(int).tolist()
        for at, (x, y), start, stop in zip(own, pixels, starts, tracks.offsets[video_frame + 1], strict=True):
            if start < stop:
                across = np.maximum(left[start:stop] - x, x + 1 - right[start:stop]).clip(0)
                down = np.maximum(top[start:stop] - y, y + 1 - bottom[start:stop]).clip(0)
                squares = across * across + down * down
                nearest = start + np.flatnonzero(squares == squares.min())
                latest = nearest[tracks.video_frame[nearest] == tracks.video_frame[nearest[-1]]]
                lesion[at] = first[clip] + tracks.lesion[latest].min() - 1
                distance[at] = np.sqrt(squares.min())
    return Matches(lesion, distance)
