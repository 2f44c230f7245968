"""False alarms between two readings of the same clips, and against the prompts that were on screen."""

import numpy as np
from numpy.typing import NDArray

from scoring.rules.changes import Changes, Mask, point_changes
from scoring.rules.clips.alarms import ALARM_SECONDS
from scoring.rules.clips.matching import ALLOWANCE_SECONDS
from scoring.rules.clips.timing import ROUNDING_SECONDS
from scoring.rules.frames import FrameSet
from scoring.rules.points import Points


def alarm_changes(clips: FrameSet, a: Points, b: Points, readers: int) -> Changes:
    """Two alarms are the same if they would have merged in one reading: by their time, wherever they lie."""

    def in_time(points: Points) -> Points:
        times = clips.times_of(points.frame, points.video_frames)
        return Points(points.reader, points.frame, np.column_stack([times, np.zeros_like(times)]))

    radius = np.full(len(clips.timings), ALARM_SECONDS - ROUNDING_SECONDS)
    return point_changes(in_time(a), in_time(b), readers, radius)


def on_recent_boxes(
    clips: FrameSet,
    points: Points,
    tolerance: NDArray[np.float64],
    prompts: Points,
    boxes: NDArray[np.float64],
) -> Mask:
    """Whether each point is within its tolerance of a box that was shown within the allowance before it.

    `prompts` gives the clip and video frame of each of the (n, 4) boxes of x, y, width and height.
    """
    found = np.zeros(len(points.frame), bool)
    for clip in np.intersect1d(points.frame, prompts.frame).tolist():
        own, shown = (np.flatnonzero(one.frame == clip) for one in (points, prompts))
        shown = shown[prompts.video_frames[shown].argsort()]
        when, video_frame = prompts.video_frames[shown], points.video_frames[own]
        starts = when.searchsorted(clips.timings[clip].earliest_within(video_frame, ALLOWANCE_SECONDS))
        for at, start, stop in zip(own, starts, when.searchsorted(video_frame, "right"), strict=True):
            recent, xy = boxes[shown[start:stop]], points.xy[at]
            gap = xy - xy.clip(recent[:, :2], recent[:, :2] + recent[:, 2:])
            found[at] = (np.hypot(*gap.T) <= tolerance[at]).any()
    return found
