"""Points against lesions: what each reader found, missed and marked wrongly, frame by frame."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.alarms import false_alarms
from scoring.rules.frames import FrameSet
from scoring.rules.matching import Matches
from scoring.rules.points import Points


@dataclass(frozen=True)
class Counts:
    """`found` is (readers, lesions), `hit` and `alarm` have one entry per point, the rest are (readers, frames).

    `alarm` marks the points that FP counts: on frames, all that are no hit.
    """

    shown: NDArray[np.bool_]
    found: NDArray[np.bool_]
    hit: NDArray[np.bool_]
    tp: NDArray[np.int32]
    tn: NDArray[np.int32]
    fp: NDArray[np.int32]
    fn: NDArray[np.int32]
    alarm: NDArray[np.bool_]


def count(
    frames: FrameSet,
    shown: NDArray[np.bool_],
    points: Points,
    matches: Matches,
    tolerance: NDArray[np.float64] | float,
) -> Counts:
    """Apply the counting rule. `shown` is (readers, frames); `tolerance` is one value, or one per point.

    A frame that was not shown is missing data: it adds to no count.
    """
    hit = (matches.lesion >= 0) & (matches.distance <= tolerance)
    found = np.zeros((len(shown), frames.lesions.sum()), bool)
    alarm = false_alarms(frames, points, ~hit) if frames.timings else ~hit
    right, wrong = np.flatnonzero(hit), np.flatnonzero(alarm)
    found[points.reader[right], matches.lesion[right]] = True

    def tally(reader: NDArray[np.intp], frame: NDArray[np.intp]) -> NDArray[np.int32]:
        cells = np.bincount(reader * shown.shape[1] + frame, minlength=shown.size)
        return cells.reshape(shown.shape).astype(np.int32)

    finder, lesion = np.nonzero(found)
    tp = tally(finder, frames.frame_of_lesion[lesion])
    fp = tally(points.reader[wrong], points.frame[wrong])
    fn = (frames.lesions.astype(np.int32) - tp) * shown
    tn = (shown & (frames.lesions == 0) & (fp == 0)).astype(np.int32)
    return Counts(shown, found, hit, tp, tn, fp, fn, alarm)
