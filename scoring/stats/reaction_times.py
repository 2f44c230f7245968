"""Reaction times with their intervals: the share of lesions found by each time, its median, and the restricted mean.

A lesion that has gone for good can no longer be found, so a miss is censored at the end of the curve and not when
its lesion leaves. Every reader then has the same follow-up, Kaplan and Meier's curve is a plain share, and each
point of it is a sensitivity with a deadline. So sensitivity's intervals and tests apply.
"""

import math
from dataclasses import dataclass

import numpy as np

from scoring.mrmc import Values
from scoring.rules.clips.reactions import HORIZON_SECONDS, found_within, restricted
from scoring.rules.clips.timing import ROUNDING_SECONDS
from scoring.rules.frames import FrameSet
from scoring.stats.bootstrap import Posterior
from scoring.stats.cases import CaseCounts
from scoring.stats.count_jackknives import count_jackknives
from scoring.stats.intervals import Interval, Intervals, Panel, model_intervals, no_cases, too_few_readers
from scoring.stats.jackknife import Jackknife

STEPS_A_SECOND, LATER_STEPS = 10, 20
# From the percentage of the horizon that was left when a lesion was found, to the seconds that had passed.
TO_SECONDS = -HORIZON_SECONDS / 100


@dataclass(frozen=True)
class Curve:
    """The percentage of lesions found within each of `times`, with pointwise intervals.

    `median` is infinite where half are never found, and so is a bound of it whose band never reaches half.
    """

    times: Values
    shares: list[Interval]
    median: Interval

    @classmethod
    def of(cls, clips: FrameSet, seconds: Values, times: Values, is_model: bool = False) -> "Curve":
        """`seconds` is (readers, lesions), with NaN for a miss, and has at least one of each."""
        found = found_within(seconds, times)
        counts = CaseCounts(clips.by_lesion(), found, np.zeros(seconds.shape, int))
        share = 100 * found.mean((1, 2))
        # As in `Intervals`, no name or order of the clips may change a bound.
        posterior = Posterior(
            counts, is_model, np.lexsort(counts.average.reshape(-1, len(counts.cases.frames)))
        )
        why = "" if is_model else too_few_readers(len(seconds))
        on_set = on_cases = None
        if not (why or is_model):
            on_set = _band(posterior.on_these_frames("sens").bounds(), (share, share))
        if not (why := why or ("" if clips.cases_known else no_cases(clips))):
            on_cases = _band(posterior.on_new_cases("sens").bounds(), on_set or (share, share))
        ends = [end for band in (on_cases, on_set) for end in band or (None, None)]
        columns = ([None] * len(times) if end is None else end.tolist() for end in ends)
        shares = [
            Interval(estimate, low, high, why, set_low, set_high)
            for estimate, low, high, set_low, set_high in zip(share.tolist(), *columns, strict=True)
        ]
        (low, high), (set_low, set_high) = (_at_half(times, band) for band in (on_cases, on_set))
        middle = np.sort(np.nan_to_num(seconds, nan=math.inf), None)[(seconds.size - 1) // 2]
        return cls(times, shares, Interval(float(middle), low, high, why, set_low, set_high))

    def within(self, seconds: float) -> Interval:
        """The share at the last of `times` up to this."""
        return self.shares[self.times.searchsorted(seconds + ROUNDING_SECONDS) - 1]


def curve_times(latest: float) -> Values:
    """Every tenth of a second up to the horizon, then a few steps of whole seconds until `latest` is passed.

    >>> curve_times(7.2)[-5:].tolist()
    [4.9, 5.0, 6.0, 7.0, 8.0]
    """
    step = max(math.ceil((latest - HORIZON_SECONDS) / LATER_STEPS), 1)
    early = np.arange(HORIZON_SECONDS * STEPS_A_SECOND) / STEPS_A_SECOND
    return np.append(early, np.arange(HORIZON_SECONDS, max(latest, HORIZON_SECONDS) + step, step))


def mean_interval(clips: FrameSet, seconds: Values, is_model: bool = False) -> Interval:
    """Of a group's restricted mean, or of a model's, whose only sample is the cases."""
    lesions, panel = clips.by_lesion(), time_left(seconds)
    own = (
        model_intervals(lesions, panel, ["sens"])["sens"]
        if is_model
        else Intervals(lesions, panel).of("sens")
    )
    return own.scaled(TO_SECONDS, HORIZON_SECONDS)


def mean_difference(clips: FrameSet, readers: Values, model: Values) -> Interval:
    """A model's restricted mean minus a group's, so that it is negative where the model is sooner."""
    return Intervals(clips.by_lesion(), time_left(readers), time_left(model)).of("sens").scaled(TO_SECONDS)


def mean_jackknife(clips: FrameSet, seconds: Values) -> Jackknife:
    """Each reader's restricted mean, for the paired test."""
    panel = time_left(seconds)
    counts = CaseCounts(clips.by_lesion(), panel.tp, panel.fp)
    return count_jackknives(counts, ["sens"])["sens"].scaled(TO_SECONDS, HORIZON_SECONDS)


def time_left(seconds: Values) -> Panel:
    """Each lesion counts as found by the share of the horizon that was left, which is the area under the curve."""
    return Panel(1 - restricted(seconds) / HORIZON_SECONDS, np.zeros(seconds.shape, int))


def _band(bounds: tuple[Values, Values], inner: tuple[Values, Values]) -> tuple[Values, Values]:
    """Widened to hold `inner`, and then never to fall, since the true curve cannot."""
    low, high = np.minimum(bounds[0], inner[0]), np.maximum(bounds[1], inner[1])
    return np.minimum.accumulate(low[::-1])[::-1], np.maximum.accumulate(high)


def _at_half(times: Values, band: tuple[Values, Values] | None) -> tuple[float | None, float | None]:
    """Where a band's edges pass 50%, rounded outwards to `times`: Brookmeyer and Crowley's interval of a median."""
    if band is None:
        return None, None
    latest, earliest = (int(edge.searchsorted(50 - 1e-9)) for edge in band)
    low = math.inf if earliest == len(times) else float(times[max(earliest - 1, 0)])
    return low, math.inf if latest == len(times) else float(times[latest])
