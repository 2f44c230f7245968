"""One metric of the same readers in two conditions: b minus a, and what the order of the conditions did to it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.mrmc import MrmcAnalysis, Values, analyse
from scoring.rules.clips.reactions import HORIZON_SECONDS
from scoring.rules.frames import FrameSet
from scoring.rules.metrics import ALARM_RATE, COUNTS, REACTION, group_means
from scoring.stats.bootstrap import UNSEEN_ALARMS
from scoring.stats.cases import Cases, Sizes, effective_number
from scoring.stats.intervals import NEED_CLEAR_FRAMES, NEED_LESIONS, no_cases
from scoring.stats.jackknife import Jackknife
from scoring.stats.paired import FEWEST, ROUNDING, UNSEEN_EFFECT, CaseSample, Contrast

AREAS = ("auc", "wafroc")
# As shares of the scale. Whoever marks nothing still has half of an area, and of the balanced accuracy. False points
# add to the denominators of the last three, so a case full of them counts for more than its share of the frames.
SPANS = dict.fromkeys([*AREAS, "bac"], 1 / 2) | dict.fromkeys(["spec", "fpr", "acc"], 3 / 2)
UNLIMITED = ("fp", ALARM_RATE)
STANDARD, FEW_CASES = "obuchowski-rockette", "few-cases"
Readers = NDArray[np.bool_]


@dataclass(frozen=True)
class Difference:
    """`low`, `high` and `p` hold for new readers of new cases. Where they are NaN, `why` says why in a sentence.

    `set_low`, `set_high` and `set_p` hold for new readers of these frames.
    """

    n: int
    estimate: float
    why: str = ""
    set_low: float = math.nan
    set_high: float = math.nan
    set_p: float = math.nan
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan
    test: str = ""


@dataclass(frozen=True)
class PairedMetric:
    """`a` and `b` have a row for each reader, in the same order. One without a value in either is left out."""

    name: str
    frames: FrameSet
    a: Jackknife
    b: Jackknife

    @property
    def change(self) -> Values:
        return self.b.values - self.a.values

    @property
    def cases(self) -> CaseSample:
        counted = [one.counted.sum(0) for one in (self.a, self.b) if one.counted is not None]
        if self.name in UNLIMITED and self.frames.timings:
            return self._alarm_cases(np.sum(counted, 0))
        return case_sample(self.frames, self.name, self.a.sizes, *counted)

    def _alarm_cases(self, alarms: Sizes) -> CaseSample:
        """False alarms gather in a few clips, and the cases are worth only as many as they are spread over.

        They have no natural top, so it is twice their usual level and one more a clip. A kind of clip that the
        study missed may be as bad as the readers' worst case of `bootstrap`.
        """
        one_a_clip = len(self.frames.lesions) if self.name == "fp" else 60 / float(self.frames.seconds.mean())
        usual = float(np.nansum(self.means(~np.isnan(self.change)))) / 2
        effective = min(effective_number(own) for own in (self.a.sizes, alarms) if own.any())
        span = (one_a_clip + (UNSEEN_ALARMS - 1) * usual) / UNSEEN_EFFECT
        return CaseSample(len(alarms), effective, one_a_clip + 2 * usual, span, 1, is_skewed=True)

    def means(self, readers: Readers) -> list[float]:
        """Of a and of b."""
        both = np.column_stack([self.a.values, self.b.values])
        return group_means(both[readers & ~np.isnan(self.change)]).tolist()

    def components(self, readers: Readers, sign: int = -1) -> MrmcAnalysis:
        """The analysis of b minus a or, with a sign of 1, of their sum."""
        a, b = self.a, self.b
        return analyse(
            b.values[readers] + sign * a.values[readers], b.left_out[readers] + sign * a.left_out[readers]
        )

    def difference(self, readers: Readers) -> Difference:
        return self._tested([(1, self.components(readers))], readers)

    def order_effects(self, a_first: Readers, b_first: Readers) -> dict[str, Difference]:
        """Hills and Armitage's contrasts of a crossover's two arms.

        `period` is the second round minus the first. `sequence` is the mean over both rounds of those who met b
        first, minus that of the others. `adjusted` is b minus a without the period effect.
        """
        ab, ba = self.components(a_first), self.components(b_first)
        sums = [(0.5, self.components(b_first, 1)), (-0.5, self.components(a_first, 1))]
        effects = {"period": [(0.5, ab), (-0.5, ba)], "sequence": sums, "adjusted": [(0.5, ab), (0.5, ba)]}
        return {name: self._tested(terms, a_first | b_first) for name, terms in effects.items()}

    def _tested(self, terms: Sequence[tuple[float, MrmcAnalysis]], members: Readers) -> Difference:
        readers = [int(np.nan_to_num(one.readers)) for _, one in terms]
        cases = self.cases
        contrast = Contrast.of(terms, np.asarray(np.mean(self.means(members))), cases)
        n, estimate = sum(readers), float(contrast.estimate)
        if abs(estimate) < ROUNDING:
            estimate = 0.0
        if min(readers) < FEWEST:
            where = " in each arm" if len(terms) > 1 else ""
            why = f"An interval needs at least {FEWEST} readers{where} with a value in both conditions."
            return Difference(n, estimate, why)
        on_set = (*self._bounds(estimate, contrast.set_margin()), contrast.set_p())
        if not self.frames.cases_known:
            return Difference(n, estimate, no_cases(self.frames), *on_set)
        if cases.count < FEWEST:
            why = f"A claim about new cases needs at least {FEWEST} cases that bear on the metric."
            return Difference(n, estimate, why, *on_set)
        test = STANDARD if contrast.is_standard else FEW_CASES
        on_cases = (*self._bounds(estimate, contrast.margin()), contrast.p())
        return Difference(n, estimate, "", *on_set, *on_cases, test)

    def _bounds(self, estimate: float, margin: Values) -> tuple[float, float]:
        """Within what a difference can be. Only false points have no limit."""
        most = math.inf if self.name in UNLIMITED else self.cases.top
        low, high = np.clip([estimate - margin, estimate + margin], -most, most).tolist()
        return low, high


def scale(metric: str) -> float:
    """The highest value of a metric that is not a count."""
    return 1 if metric in AREAS else HORIZON_SECONDS if metric == REACTION else 100


def case_sample(frames: FrameSet, metric: str, sizes: Sizes, *counted: Sizes) -> CaseSample:
    """A metric that needs both lesions and lesion-free frames is only as sure as the scarcer kind allows."""
    cases, kinds = Cases.of(frames), [sizes, *counted]
    if metric in (*NEED_LESIONS, *AREAS) and metric != "adr":
        kinds.append(cases.lesions)
    if metric in (*NEED_CLEAR_FRAMES, *AREAS):
        kinds.append(cases.clear)
    top, span = float(sizes.sum() if metric in COUNTS else scale(metric)), SPANS.get(metric, 1)
    # A case of right answers puts its lesion-free frames in their denominator, and one of wrong answers every frame.
    weight = cases.frames.sum() / max(cases.clear.sum(), 1) if metric in ("spec", "fpr") else min(span, 1)
    count, effective = int(min(map(np.count_nonzero, kinds))), min(map(effective_number, kinds))
    return CaseSample(count, effective, top, top * span, float(weight))
