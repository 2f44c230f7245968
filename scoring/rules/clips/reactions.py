"""How soon each reader found each lesion of the clips."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.tracks import ClipLesion
from scoring.rules.counts import Counts
from scoring.rules.frames import FrameSet
from scoring.rules.matching import Matches
from scoring.rules.points import Points


@dataclass(frozen=True)
class Reactions:
    """`seconds` is (readers, lesions), from a lesion's first visible video frame to the first point that found it.

    It is NaN for a miss. `appears` and `last_seen` are, for each lesion, the times in its clip at which its first
    and its last visible video frame begin.
    """

    seconds: NDArray[np.float64]
    appears: NDArray[np.float64]
    last_seen: NDArray[np.float64]


def reactions(
    clips: FrameSet, lesions: Sequence[ClipLesion], points: Points, matches: Matches, counts: Counts
) -> Reactions:
    """`lesions` are those of all the clips, in order."""
    spans = np.array([(lesion.first, lesion.last) for lesion in lesions], np.intp).reshape(-1, 2)
    appears, last_seen = (clips.times_of(clips.frame_of_lesion, own) for own in spans.T)
    hit, found_at = counts.hit, np.full(counts.found.shape, np.nan)
    times = clips.times_of(points.frame[hit], points.video_frames[hit])
    np.fmin.at(found_at, (points.reader[hit], matches.lesion[hit]), times)
    return Reactions(found_at - appears, appears, last_seen)
