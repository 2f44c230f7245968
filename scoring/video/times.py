"""From a file's timestamps, which may be missing, rounded or out of order, to a clip's timing."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.timing import Timing

# Matroska rounds times to 1/1000 s and QuickTime to 1/600 s, and converted files keep those errors.
STEADY_WITHIN = 0.002
# Varying times are stored in these parts of a second, in `Timing` as in the MP4.
TICKS = 90_000
# H.264 moves a video frame by at most this many places. A longer step back is a clock that began again.
MAX_REORDER = 16


def timing_of(
    stamps: Sequence[float | None], rate: Fraction, last_seconds: float = 0, longest_step: float = np.inf
) -> Timing:
    """`stamps` are in seconds, `rate` is the file's own claim, and `last_seconds` the last video frame's length.

    >>> timing_of([5.0, 5.033, 5.067, None], Fraction(30)) == Timing(4, 4 / 30)
    True
    >>> timing_of([0.0, 0.04, 0.12], Fraction(25), 0.04)
    Timing(length=3, seconds=0.16, frame_times=(0.0, 0.04, 0.12))
    """
    starts, usual = _repaired(np.array(stamps, float), float(1 / rate), longest_step)
    length = len(starts)
    mean = Fraction((length - 1) / starts[-1]) if length > 1 else rate
    whole, ntsc = Fraction(round(mean)), Fraction(1000 * round(mean * Fraction(1001, 1000)), 1001)
    for steady in filter(None, (rate, whole, ntsc, mean.limit_denominator(1001))):
        if np.abs(starts - np.arange(length) / float(steady)).max() <= STEADY_WITHIN:
            return Timing(length, float(length / steady))
    edges = (np.append(starts, starts[-1] + (last_seconds or usual)) * TICKS).round() / TICKS
    return Timing(length, float(edges[-1]), tuple(edges[:-1].tolist()))


def ticks_of(timing: Timing) -> tuple[list[int], int]:
    """When each video frame begins and the last ends, in ticks, and the ticks in a second.

    >>> ticks_of(Timing(2, 2002 / 30000))
    ([0, 1001, 2002], 30000)
    """
    if timing.frame_times:
        return [round(time * TICKS) for time in (*timing.frame_times, timing.seconds)], TICKS
    rate = Fraction(timing.fps).limit_denominator(1001)
    scale = max(TICKS // 2 // rate.numerator, 1)
    return [n * rate.denominator * scale for n in range(timing.length + 1)], rate.numerator * scale


def _repaired(
    stamps: NDArray[np.float64], claimed: float, longest: float
) -> tuple[NDArray[np.float64], float]:
    """Times that rise from 0, and their usual step, which stands in for any that cannot be true."""
    steps = np.diff(stamps)
    usual = float(np.median(steps[steps > 0])) if (steps > 0).any() else claimed
    usual = claimed if abs(usual - claimed) <= STEADY_WITHIN / 2 else usual
    if len(known := np.flatnonzero(~np.isnan(stamps))):
        places = np.arange(len(stamps))
        steps = np.diff(np.interp(places, known, stamps[known] - known * usual) + places * usual)
    steps[~((steps >= -MAX_REORDER * usual) & (steps <= longest))] = usual
    steps = np.diff(np.sort(np.append(0, steps.cumsum())))
    steps[steps < 2 / TICKS] = usual
    return np.append(0, steps.cumsum()), usual
