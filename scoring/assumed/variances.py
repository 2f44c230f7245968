"""The variance components that assumptions imply, as those of a pilot of 100 cases.

Each lesion lies on a frame of its own. A reader's false points on any frame are Poisson, at the rate that gives
the assumed specificity. A metric is a ratio of sums, so its variance is taken to first order.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from scoring.assumed.assumptions import Assumptions
from scoring.mrmc import Values
from scoring.paired_planning import PairedPlan
from scoring.planning import Plan
from scoring.rules.frames import FrameSet
from scoring.stats.cases import CaseCounts, Cases, by_case
from scoring.stats.components import Components
from scoring.stats.differences import case_sample

CASES = 100
# It has no factor in common with CASES, so stepping by it shuffles them.
STRIDE = 37
# Below this, every quantile rounds to 0.
LEAST_SHAPE = 0.01


def _sizes(mean: float, spread: float, cases: int) -> Values:
    """Whole numbers from 1, at even quantiles of a gamma distribution. `spread` is the coefficient of variation."""
    sizes = np.full(cases, float(mean))
    if mean > 1 and spread:
        shape = max(((mean - 1) / (spread * mean)) ** 2, LEAST_SHAPE)
        beyond = special.gammaincinv(shape, (np.arange(cases) + 0.5) / cases)
        sizes = 1 + (mean - 1) * beyond / beyond.mean()
    return np.diff(np.floor(sizes.cumsum() + 0.5), prepend=0)


def layout(assumed: Assumptions) -> FrameSet:
    """Cases in the assumed mix, where those with more lesions have more lesion-free frames too."""
    lesions = _sizes(assumed.lesions, assumed.size_spread, int(assumed.with_lesion))
    clear = _sizes(assumed.clear, assumed.size_spread, CASES)[np.arange(CASES) * STRIDE % CASES]
    clear[: len(lesions)].sort()
    lesions = np.pad(lesions, (0, CASES - len(lesions)))
    sizes = np.concatenate([lesions, clear]).astype(int)
    return FrameSet(
        np.repeat(np.repeat([1, 0], CASES), sizes), np.repeat(np.tile(np.arange(CASES), 2), sizes)
    )


@dataclass(frozen=True)
class Answers:
    """Each frame's effect on one reader's metric, in points: its mean and its standard deviation.

    `whole` is the metric's denominator, and `false_points` their rate on a frame.
    """

    mean: Values
    deviation: Values
    whole: float
    false_points: float = 0

    @classmethod
    def of(cls, frames: FrameSet, metric: str, level: float) -> "Answers":
        share, clear = level / 100, frames.lesions == 0
        if metric == "sens":
            whole = float(frames.lesions.sum())
            return cls(np.zeros(len(clear)), ~clear * math.sqrt(level * (100 - level)) / whole, whole)
        # TN / FP is the odds, where TN = lesion-free frames * exp(-rate) and FP = all frames * rate.
        rate = float(special.lambertw(clear.mean() * (1 - share) / share).real)
        passed = clear * math.exp(-rate)
        whole = float(passed.sum() + len(clear) * rate)
        # Those of (1 - share) * TN - share * FP.
        mean = (1 - share) * passed - share * rate
        variance = (1 - share) ** 2 * passed * (1 - passed) + share * rate * (
            share + 2 * (1 - share) * passed
        )
        return cls(100 * mean / whole, 100 * np.sqrt(variance) / whole, whole, rate)


def _split(frames: FrameSet, deviation: Values, agreement: float, likeness: float) -> tuple[float, float]:
    """The variance of a sum over frames: the part that all readers share, and a reader's own.

    Two readers' answers on a frame are correlated by `agreement`, and one's answers in a case by `likeness`.
    As much of the likeness as can be is taken as shared. That is the safe side, as more readers do not reduce it.
    """
    alone = float(np.square(deviation).sum())
    in_pairs = float(np.square(by_case(frames, deviation)).sum()) - alone
    shared = agreement * alone + min(agreement, likeness) * in_pairs
    return shared, max(alone + likeness * in_pairs - shared, 0)


def _by_mix(frames: FrameSet, mean: Values) -> float:
    """Cases with a lesion have more frames to draw false points, which the analysis counts as cases differing."""
    return float(np.square(by_case(frames, mean)).sum())


def one_reading(assumed: Assumptions) -> Plan:
    frames, components = layout(assumed), {}
    for metric in assumed.metrics:
        level, reader = assumed.level(metric), assumed.spread(metric) ** 2
        answers = Answers.of(frames, metric, level)
        rest = answers.deviation * math.sqrt(1 - reader / (level * (100 - level)))
        case, within = _split(frames, rest, assumed.case_spread, assumed.likeness)
        case += _by_mix(frames, answers.mean)
        expected = CaseCounts(
            frames, frames.lesions[None], np.full((1, len(frames.case)), answers.false_points)
        )
        components[metric] = Components.from_variances(
            expected, metric, answers.whole, level, reader, case, within
        )
    plan = Plan(assumed.readers, CASES, frames.lesion_cases, len(frames.case), components)
    return plan.erring_as_readers() if assumed.errs_as_readers else plan


def two_readings(assumed: Assumptions) -> PairedPlan:
    frames, metric = layout(assumed), assumed.endpoint
    level, gain = assumed.level(metric), assumed.gain
    a, b = Answers.of(frames, metric, level), Answers.of(frames, metric, level + gain)
    # Some answers must change to make the gain, which caps how alike the readings can be.
    most = math.sqrt(level * (100 - level - gain) / ((100 - level) * (level + gain)))
    shared = min(assumed.repeatability, most) * a.deviation * b.deviation
    change = np.sqrt(a.deviation**2 + b.deviation**2 - 2 * shared)
    case, within = _split(frames, change, assumed.gain_case_spread, assumed.likeness)
    cases = Cases.of(frames)
    sample = case_sample(frames, metric, cases.lesions if metric == "sens" else cases.frames)
    return PairedPlan(
        *(assumed.readers, CASES, int(sample.count), sample.effective, level, sample.span, sample.weight),
        reader=assumed.gain_spread**2,
        case=case + _by_mix(frames, b.mean - a.mean),
        reader_by_case=within,
    )
