"""A Bayesian bootstrap over cases under an imprecise Dirichlet process prior, with Student's t over readers.

The prior adds one observation, as bad as can be for one bound and as good for the other. docs/uncertainty.md
has the details. Arrays may carry axes of separate studies, so that simulations run this very code.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from scoring.mrmc import Values
from scoring.rules.clips.alarms import ALARM_SECONDS
from scoring.rules.frames import FrameSet
from scoring.rules.metrics import COUNTS, Totals
from scoring.stats.cases import CaseCounts, typical_size
from scoring.stats.levels import TAIL

DRAWS, SEED = 10_000, 0
# On each frame of a model's worst case. False points have no ceiling there, so one must be assumed.
MODEL_FALSE_POINTS = 3
# On their worst clip, readers raise this many times their usual rate of false alarms, and one more.
UNSEEN_ALARMS = 3
# The metrics that rise as a reading gets worse.
ERRORS = ("fp", "fn", "fnr", "fpr")
# One more miss and one more false alarm, laid out as a case of `CaseCounts.average`.
ONE_MORE_ERROR = np.array([-1, -1, 1, 1, 0, -1, 0, 0])
# How many times as far from the mean as the worst reader seen the added one lies. Poor readers have a long tail.
WORST_READER = 1.5
CASES_AT_ONCE, MOST_REUSE = 250, 10


@dataclass(frozen=True)
class Draws:
    """A metric's posterior draws on the last axis: under the prior that lowers it, and that which raises it."""

    low: Values
    high: Values

    def __sub__(self, other: "Draws") -> "Draws":
        return Draws(self.low - other.high, self.high - other.low)

    def bounds(self) -> tuple[Values, Values]:
        """The ends of the 95% interval."""
        rank = round(TAIL * self.low.shape[-1])
        return np.partition(self.low, rank - 1)[..., rank - 1], np.partition(self.high, -rank)[..., -rank]


class Posterior:
    """The posterior of a group's mean, or of a model's value.

    Given one seed and one `order` of the cases, a group and a model get the same weights, and so are paired.
    """

    def __init__(
        self,
        counts: CaseCounts,
        is_model: bool = False,
        order: NDArray[np.intp] | slice = slice(None),
        seed: int = SEED,
        draws: int = DRAWS,
    ) -> None:
        self._counts, self._is_model, self._seed, self._draws = counts, is_model, seed, draws
        self._by_case = counts.average[..., order]
        self._observed = self._by_case.sum(-1, keepdims=True)

    def on_new_cases(self, metric: str, growth: float = 1) -> Draws:
        """`growth` gives what that many times the cases would show, if they gave the same results."""
        if growth == 1:
            counts = self._reweighted
        else:
            spread = np.sqrt(growth) * (self._resampled - self._observed)
            counts = self._with_added_case(growth * self._observed + spread)
        is_rate = metric == "fp" and self._counts.cases.seconds is not None
        down, up = self._shifts(metric, counts)
        return self._around_mean(metric, down, up, in_proportion=is_rate)

    def on_these_frames(self, metric: str) -> Draws:
        """The added observation is a reader: beyond the worst seen, or the best, by a further error."""
        values = self._counts.totals.metric(metric)
        step = ONE_MORE_ERROR.reshape(-1, *[1] * values.ndim)
        down, up = self._shifts(metric, [np.maximum(self._observed + way * step, 0) for way in (1, -1)])
        weight = added_weights(self._seed, self._draws)[0]
        return self._around_mean(metric, *_with_added_reader(values, down, up, metric in ERRORS, weight))

    @cached_property
    def _resampled(self) -> Values:
        return resampled(self._by_case, self._seed, self._draws)

    @cached_property
    def _reweighted(self) -> list[Values]:
        return self._with_added_case(self._resampled)

    def _with_added_case(self, counts: Values) -> list[Values]:
        """A model's worst case is the readers' best, so it may fail just where they succeed.

        Their worst case is not also its best: a few cases could then not show that a blind model is inferior.
        """
        worst, best = added_cases(self._counts, self._is_model)
        shared, own = added_weights(self._seed, self._draws)
        return [counts + (shared if self._is_model else own) * worst, counts + shared * best]

    def _shifts(self, metric: str, worse_and_better: list[Values]) -> list[Values]:
        """How far these counts of the average reader move the metric: downwards, then upwards."""
        observed = self._metric(metric, self._observed)
        shifts = [self._metric(metric, counts) - observed for counts in worse_and_better]
        return shifts[::-1] if metric in ERRORS else shifts

    def _around_mean(self, metric: str, down: Values, up: Values, in_proportion: bool = False) -> Draws:
        """Readers and clips multiply a rate of alarms, so there a shift is `in_proportion` to the readers' level."""
        mean, error, readers = mean_and_error(self._counts.totals.metric(metric))
        centre = mean[..., None]
        if not self._is_model:
            student = student_draws(self._seed, self._draws, int(readers.min()) - 1)
            centre = centre + error[..., None] * (-student if metric in ERRORS else student)
        if in_proportion:
            level = np.divide(
                centre.clip(0), mean[..., None], np.ones_like(centre), where=mean[..., None] > 0
            )
            down, up = level * down, level * up
        top = np.inf if metric == "fp" else _size(metric, self._observed) if metric in COUNTS else 100
        return Draws(np.clip(centre + down, 0, top), np.clip(centre + up, 0, top))

    def _metric(self, metric: str, counts: Values) -> Values:
        """A count is judged as a rate, for a set of the study's size."""
        values = Totals(*counts[:-1]).metric(metric)
        if metric not in COUNTS:
            return values
        return values * _size(metric, self._observed) / _size(metric, counts)


def resampled(by_case: Values, seed: int, draws: int) -> Values:
    """Sums over the last axis under flat Dirichlet weights. Only ratios are used, so these need not add up to 1."""
    cases = by_case.shape[-1]
    parts = np.split(by_case.reshape(-1, cases), range(CASES_AT_ONCE, cases, CASES_AT_ONCE), 1)
    # More cases vary less, so fewer distinct draws place a bound as precisely.
    distinct = draws // min(len(parts), MOST_REUSE)
    weights = np.split(_weights(seed, cases, distinct), range(CASES_AT_ONCE, cases, CASES_AT_ONCE))
    sums = sum(part @ own for part, own in zip(parts, weights, strict=True))
    return np.reshape(sums, (*by_case.shape[:-1], -1)).take(np.arange(draws) % distinct, -1)


@lru_cache(1)
def _weights(seed: int, cases: int, draws: int) -> Values:
    """Cached, since every group, model and sensitivity analysis of a study draws the same."""
    return np.random.default_rng(seed).standard_exponential((cases, draws))


def added_cases(counts: CaseCounts, is_model: bool) -> tuple[Values, Values]:
    """The worst case and the best, each laid out as one case of `counts.average`.

    In their worst case, readers leave one false point more on each frame than they usually do. On clips, a
    model raises all the false alarms that the rule can count, and readers do no better than on any case seen.
    """
    cases = counts.cases
    lesions, clear, frames = map(typical_size, (cases.lesions, cases.clear, cases.frames))
    seen = Totals(*counts.average[:-1]).fp
    exposure, most = typical_size(cases.exposure), seen.max(-1, keepdims=True)
    usual = seen.sum(-1, keepdims=True) / cases.exposure.sum()
    if cases.seconds is None:
        false = np.maximum(frames * MODEL_FALSE_POINTS, most) if is_model else frames * (usual + 1)
    elif is_model:
        false = np.maximum(exposure / ALARM_SECONDS, most)
    else:
        rate = np.maximum(UNSEEN_ALARMS * usual, (seen / cases.exposure).max(-1, keepdims=True))
        false = np.maximum(exposure * rate, most) + frames
    none, with_lesion = np.zeros_like(false), min(lesions, 1)
    worst = (none, 0, false, lesions, clear, 0, with_lesion, exposure)
    best = (lesions, clear, none, 0, clear, with_lesion, with_lesion, exposure)
    return np.stack(np.broadcast_arrays(*worst)), np.stack(np.broadcast_arrays(*best))


def worst_model_case(frames: FrameSet) -> str:
    """What a model leaves in its added case, in words."""
    if frames.timings:
        return "a false alarm every second, the most that can be counted"
    return f"{MODEL_FALSE_POINTS} false points on each frame"


def mean_of_readers(values: Values, error: float, is_error: bool) -> Draws:
    """`Posterior.on_these_frames` for any value of each reader. One mistake moves a reader's by `error`."""
    mean, spread, readers = mean_and_error(values)
    centre = mean + spread * student_draws(SEED, DRAWS, int(readers) - 1) * (-1 if is_error else 1)
    down, up = _with_added_reader(values, -error, error, is_error, added_weights(SEED, DRAWS)[0])
    return Draws(centre + down, centre + up)


def _with_added_reader(
    values: Values, down: Values | float, up: Values | float, is_error: bool, weight: Values
) -> tuple[Values, Values]:
    """How far the mean moves with a reader who lies `down` below the lowest, or `up` above the highest."""
    mean, _, readers = (part[..., None] for part in mean_and_error(values))
    below, above = (end.reduce(values, -1, keepdims=True) - mean for end in (np.fmin, np.fmax))
    below, above = (below, WORST_READER * above) if is_error else (WORST_READER * below, above)
    share = weight / (readers + weight)
    return share * (below + down), share * (above + up)


def mean_and_error(values: Values) -> tuple[Values, Values, Values]:
    """Over the readers who have a value: the mean, its standard error, and their number."""
    values = np.sort(values)  # So that rounding does not depend on the readers' order.
    readers = (~np.isnan(values)).sum(-1)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(values, -1) / readers
        variance = np.nansum((values - mean[..., None]) ** 2, -1) / (readers - 1)
        return mean, np.sqrt(variance / readers), readers


@lru_cache(1)
def added_weights(seed: int, draws: int) -> tuple[Values, Values]:
    """Two independent weights. They take the exponential's own quantiles, as its tail sets the bounds."""
    rng, quantiles = np.random.default_rng([seed, 1]), -np.log((np.arange(draws) + 0.5) / draws)
    return rng.permutation(quantiles), rng.permutation(quantiles)


@lru_cache(4)
def student_draws(seed: int, draws: int, df: int) -> Values:
    return np.random.default_rng([seed, 2]).standard_t(df, draws)


def _size(count: str, counts: Values) -> Values:
    """The exposure, lesion-free frames or lesions that a count is out of."""
    n = Totals(*counts[:-1])
    return np.asarray(counts[-1] if count == "fp" else n.clear if count == "tn" else n.tp + n.fn, float)
