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
    stamps: Sequence[float | None],
    rate: Fraction,
    last_seconds: float = 0,
    longest_step: float = np.inf,
    frames_off: float = 0,
) -> Timing:
    """`stamps` are in seconds, `rate` is the file's own claim, and `last_seconds` the last video frame's length.

    The other two say how far this format's stamps can be trusted: the longest true step between two, and by how
    many video frames one may be off although the rate is steady.

    >>> timing_of([5.0, 5.033, 5.067, None], Fraction(30)) == Timing(4, 4 / 30)
    True
    >>> timing_of([0.0, 0.04, 0.12], Fraction(25), 0.04)
    Timing(length=3, seconds=0.16, frame_times=(0.0, 0.04, 0.12))
    >>> timing_of([0.0, 0.04, 0.04, 0.12, 0.16], Fraction(25)) == Timing(5, 0.2)
    True
    """
    starts, usual = _repaired(np.array(stamps, float), float(1 / rate), longest_step)
    length = len(starts)
    mean = Fraction((length - 1) / starts[-1]) if length > 1 else rate
    whole, ntsc = Fraction(round(mean)), Fraction(1000 * round(mean * Fraction(1001, 1000)), 1001)

    def error(steady: Fraction) -> float:
        return float(np.abs(starts - np.arange(length) / float(steady)).max())

    for steady in (rate, *sorted(filter(None, (whole, ntsc)), key=error), mean.limit_denominator(1001)):
        if steady and error(steady) <= STEADY_WITHIN + frames_off * usual:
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
    steps = np.diff(_filled(stamps, usual))
    steps[(steps < -MAX_REORDER * usual) | (steps > longest)] = usual
    starts = np.sort(np.append(0, steps.cumsum()))
    starts[1:][np.diff(starts) < 2 / TICKS] = np.nan
    return _filled(starts - starts[0], usual), usual


def _filled(times: NDArray[np.float64], usual: float) -> NDArray[np.float64]:
    """Those that are missing lie evenly between their neighbours, or at the `usual` step beyond the last."""
    places, known = np.arange(len(times)), np.flatnonzero(~np.isnan(times))
    return places * usual + (np.interp(places, known, times[known] - known * usual) if len(known) else 0)
