"""How soon each reader found each lesion of the clips."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.timing import ROUNDING_SECONDS
from scoring.rules.clips.tracks import ClipLesion
from scoring.rules.counts import Counts
from scoring.rules.frames import FrameSet
from scoring.rules.matching import Matches
from scoring.rules.points import Points

# Where the mean is restricted. It is fixed, so that no result decides it and any two studies can be compared.
HORIZON_SECONDS = 5.0


@dataclass(frozen=True)
class Reactions:
    """`seconds` is (readers, lesions), from a lesion's first visible video frame to the first point that found it.

    It is NaN for a miss.
    """

    seconds: NDArray[np.float64]


def restricted(seconds: NDArray[np.float64]) -> NDArray[np.float64]:
    """A miss is censored at the horizon, as a later find is, so missing a lesion never shortens a mean.

    >>> restricted(np.array([0.4, np.nan, 7.0])).tolist()
    [0.4, 5.0, 5.0]
    """
    return np.fmin(seconds, HORIZON_SECONDS)


def found_within(seconds: NDArray[np.float64], times: NDArray[np.float64]) -> NDArray[np.bool_]:
    """As (times, readers, lesions). A miss stays not found at every time, even once its lesion has gone."""
    return seconds <= times[:, None, None] + ROUNDING_SECONDS


def reactions(
    clips: FrameSet, lesions: Sequence[ClipLesion], points: Points, matches: Matches, counts: Counts
) -> Reactions:
    """`lesions` are those of all the clips, in order."""
    appears = clips.times_of(clips.frame_of_lesion, np.array([lesion.first for lesion in lesions], np.intp))
    hit, found_at = counts.hit, np.full(counts.found.shape, np.nan)
    times = clips.times_of(points.frame[hit], points.video_frames[hit])
    np.fmin.at(found_at, (points.reader[hit], matches.lesion[hit]), times)
    return Reactions(found_at - appears)
