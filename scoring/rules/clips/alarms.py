"""Which false points on clips count as false alarms."""

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.timing import ROUNDING_SECONDS
from scoring.rules.frames import FrameSet
from scoring.rules.points import Points

# A false point this soon after the last alarm in its clip is part of that alarm.
ALARM_SECONDS = 1.0
NANOSECONDS = 10**9


def false_alarms(clips: FrameSet, points: Points, false: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each point, whether it is counted. Those that found a lesion start no alarm and end none."""
    return alarm_of(clips, points, false) == np.arange(len(false))


def alarm_of(clips: FrameSet, points: Points, false: NDArray[np.bool_]) -> NDArray[np.intp]:
    """For each false point, the index of the point that began its alarm. The others have -1."""
    own = np.flatnonzero(false)
    look = points.reader[own].astype(np.int64) * len(clips.lesions) + points.frame[own]
    seconds = clips.times_of(points.frame[own], points.video_frames[own])
    # All looks on one clock, so far apart that no alarm lasts into the next.
    apart = round((clips.seconds.max() + ALARM_SECONDS) * NANOSECONDS)
    clock = look * apart + np.rint(seconds * NANOSECONDS).astype(np.int64)
    order = np.argsort(clock, kind="stable")
    own, clock = own[order], clock[order]
    following = clock.searchsorted(clock + round((ALARM_SECONDS - ROUNDING_SECONDS) * NANOSECONDS))
    # Each look's first alarm, then each one's second, and so on.
    at = np.flatnonzero(np.diff(look[order], prepend=-1))
    counted = np.arange(len(own) + 1) == len(own)
    while at.size:
        counted[at] = True
        at = following[at]
        at = at[~counted[at]]
    alarm = np.full(len(false), -1, np.intp)
    alarm[own] = own[counted[:-1]][counted[:-1].cumsum() - 1]
    return alarm


def alarms_per_minute(
    clips: FrameSet, fp: NDArray[np.integer], only: NDArray[np.bool_] | None = None
) -> NDArray[np.float64]:
    """For each row of (readers, clips) false alarms, over the length of all clips, or of those that `only` marks."""
    kept = np.broadcast_to(True if only is None else only, fp.shape)
    with np.errstate(invalid="ignore"):
        return fp.sum(1, where=kept) / (kept @ clips.seconds / 60)
