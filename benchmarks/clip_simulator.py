"""Simulated readers and a model on a large population of clips, from which studies are drawn.

Each case is one clip. Every answer is drawn once, so the population's true values are exact.
"""

from dataclasses import dataclass

import numpy as np

from scoring.mrmc import Values
from scoring.rules.clips.reactions import restricted
from scoring.rules.clips.timing import Timing
from scoring.rules.frames import FrameSet
from scoring.stats.intervals import Panel

CASES, READERS, MOST_LESIONS = 2000, 200, 3


@dataclass(frozen=True)
class Scenario:
    """Half of the `cases` have lesions. `spread` is that of the cases' log times and log rates of alarms.

    `mimics` is the share of clips that draw five times the alarms. The model marks something throughout, and finds
    nothing, on the share `stuck`. With AI, readers do better on most clips, and far worse on the share `harmed`.
    On the share `lured`, a false prompt stays, and a reader marks it every 10 s or so.
    """

    name: str
    cases: int
    readers: int
    long: bool = False
    spread: float = 0.5
    misses: float = 0.2
    alarms: float = 2.0
    lesions: int = 1
    mimics: float = 0
    stuck: float = 0.03
    harmed: float = 0
    lured: float = 0
    weibull: bool = False


@dataclass(frozen=True)
class Answers:
    """`seconds` is (readers, lesions) with NaN for a miss, and `panel` has the counts by clip."""

    seconds: Values
    panel: Panel


class World:
    """`sides` has the times and alarms of the readers unaided, of the same with AI, and of the model."""

    def __init__(self, scenario: Scenario, rng: np.random.Generator) -> None:
        self.scenario, self.rng, s = scenario, rng, scenario
        self.length = np.ceil(rng.lognormal(3, 0.8, CASES).clip(4, 120)) if s.long else np.full(CASES, 6.0)
        self.timings = [Timing(int(25 * seconds), seconds) for seconds in self.length.tolist()]
        self.has = np.arange(MOST_LESIONS) < rng.integers(1, s.lesions + 1, (CASES, 1))
        self._window = self.length[:, None] * rng.uniform(0.2, 0.9, self.has.shape)
        hard, skill = rng.normal(0, s.spread, (CASES, 1)), rng.normal(0, 0.3, (READERS, 1, 1))
        busy = rng.lognormal(0, s.spread, CASES) * np.where(rng.random(CASES) < s.mimics, 5, 1)
        rate = s.alarms * busy * rng.gamma(3, 1 / 3, (READERS, 1))
        harmed = rng.random(CASES) < s.harmed
        effect = np.where(harmed, 1.5, -0.3 * bool(s.harmed)) + rng.normal(0, 0.15, (READERS, 1))
        # The cases are in no order, so the first will do.
        lured = np.arange(CASES) < s.lured * CASES
        stuck = rng.random((1, CASES)) < s.stuck
        times, alarms = self._read(
            rng.normal(-0.5, s.spread, (1, CASES, 1)), s.alarms * rng.permutation(busy)[None]
        )
        self.sides = [
            self._read(hard + skill, rate),
            self._read(hard + skill + effect[..., None], rate * np.exp(effect) + 6 * lured),
            (np.where(stuck[..., None], np.nan, times), np.where(stuck, self.length, alarms).astype(int)),
        ]

    def _read(self, hard: Values, rate: Values) -> tuple[Values, Values]:
        s, rng, shape = self.scenario, self.rng, (len(hard), *self.has.shape)
        times = np.exp(hard) * (1.5 * rng.weibull(0.8, shape) if s.weibull else rng.lognormal(0, 0.5, shape))
        overlooked = rng.logistic(size=shape) < np.log(s.misses / (1 - s.misses)) + 2 * hard
        alarms = np.minimum(rng.poisson(rate * self.length / 60), self.length).astype(int)
        return np.where(overlooked | (times > self._window), np.nan, times), alarms

    def truth(self, side: int, cases: Values | None = None) -> dict[str, float]:
        """Over every reader, on every case or on those of a study."""
        times, alarms = self.sides[side]
        every = np.arange(CASES) if cases is None else cases
        with_lesions = every if cases is None else cases[: len(cases) // 2]
        seconds = times[:, with_lesions][:, self.has[with_lesions]]
        return {
            "alarms": float(60 * alarms[:, every].mean() / self.length[every].mean()),
            "mean": float(restricted(seconds).mean()),
            "within 2 s": float(100 * (seconds <= 2).mean()),
            "median": float(np.sort(np.nan_to_num(seconds, nan=np.inf), None)[(seconds.size - 1) // 2]),
        }

    def study(self, cases: int, readers: int) -> tuple[Values, FrameSet, list[Answers]]:
        drawn, who = self.rng.integers(CASES, size=cases), self.rng.integers(READERS, size=readers)
        has = self.has[drawn] & (np.arange(cases) < cases // 2)[:, None]
        clips = FrameSet(has.sum(1), np.arange(cases), True, tuple(self.timings[case] for case in drawn))
        answers = []
        for times, alarms in self.sides:
            cells = np.ix_(who if len(times) > 1 else [0], drawn)
            found = (~np.isnan(times[cells]) & has).sum(2)
            answers.append(Answers(times[cells][:, has], Panel(found, alarms[cells])))
        return drawn, clips, answers
