"""Which false points on clips count as false alarms."""

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.timing import ROUNDING_SECONDS
from scoring.rules.frames import FrameSet
from scoring.rules.points import Points

# A false point this soon after the last alarm in its clip is part of that alarm.
ALARM_SECONDS = 1.0


def false_alarms(clips: FrameSet, points: Points, false: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each point, whether it is counted. Those that found a lesion start no alarm and end none."""
    candidates = np.flatnonzero(false)
    look = points.reader[candidates] * len(clips.lesions) + points.frame[candidates]
    times = clips.times_of(points.frame[candidates], points.video_frames[candidates])
    order = np.lexsort((times, look))
    alarm, last_look, quiet_until = np.zeros(len(false), bool), -1, 0.0
    for at, own, time in zip(*(one[order].tolist() for one in (candidates, look, times)), strict=True):
        if own != last_look or time >= quiet_until:
            alarm[at], last_look, quiet_until = True, own, time + ALARM_SECONDS - ROUNDING_SECONDS
    return alarm


def alarms_per_minute(clips: FrameSet, fp: NDArray[np.integer]) -> NDArray[np.float64]:
    """For each row of (readers, clips) false alarms, over the length of all clips."""
    return fp.sum(1) / (clips.seconds.sum() / 60)
