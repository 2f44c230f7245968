"""How often a trend over the round is stated where there is none, and how often the intervals hold the truth.

Usage: python -m benchmarks.fatigue [STUDIES]. The readers are simulated.
"""

import sys
import time
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from benchmarks.coverage import LEAST_COVERAGE
from benchmarks.measure import require
from scoring.mrmc import Values
from scoring.stats.fatigue import Performance
from scoring.stats.levels import SIGNIFICANCE_LEVEL
from scoring.stats.permutation import holm

STUDIES, MOST_FALSE, POOL = 1000, 7, 400
# Of so many studies, one also has its means checked, which takes longer.
EVERY = 4


@dataclass(frozen=True)
class Scenario:
    """`varies` is how far readers' own trends differ around 0. With `quit`, those who began hardest stop."""

    name: str
    frames: int
    lesions: int
    readers: int
    misses: float = 0.2
    spread: float = 1.5
    varies: float = 0
    quit: bool = False
    long: bool = False


SCENARIOS = (
    Scenario("the paper's size", 65, 21, 150),
    Scenario("the same, 5 readers", 65, 21, 5),
    Scenario("6 lesions in 12 clips", 12, 6, 18),
    Scenario("the same, 5 readers, far apart in difficulty", 12, 6, 5, spread=3),
    Scenario("near the ceiling", 30, 10, 10, misses=0.02),
    Scenario("some tire and some learn", 40, 20, 12, varies=0.8),
    Scenario("hard beginnings make readers quit", 20, 10, 40, spread=3, quit=True),
    Scenario("clips of 4 to 120 s", 30, 15, 8, long=True),
)


def study(
    one: Scenario, rng: np.random.Generator, loss: float = 0
) -> tuple[Values, list[tuple[Performance, float]]]:
    """The orders, and each metric with its true mean on these frames. `loss` is of sensitivity, as a share of it."""
    hard, skill = rng.normal(0, one.spread, one.frames), rng.normal(0, 0.6, (POOL, 1))
    size = rng.lognormal(0, 0.8, one.frames).clip(0.2, 6) if one.long else np.ones(one.frames)
    place = rng.random((one.readers * (1 + one.quit), one.frames)).argsort(1)
    place = place[np.argsort(-place @ hard)[: one.readers]]
    who, along = rng.integers(POOL, size=one.readers), place / (one.frames - 1)
    drift = 1 + one.varies * rng.uniform(-2, 2, (one.readers, 1)) * (along - 0.5)
    miss = expit(np.log(one.misses) + hard + skill) / (1 + one.varies)
    false, seconds = 0.15 * np.exp(hard / 2 + skill), 4 * np.exp(hard / 5 + skill)
    found = rng.random(place.shape) < (1 - miss[who] * drift) * (1 - loss * along)
    every, lesions = np.arange(one.frames), np.arange(one.lesions)
    alarms = rng.poisson(false[who] * drift * size) / size
    times = seconds[who] * drift * rng.lognormal(-0.18, 0.6, place.shape)
    return place, [
        (
            Performance(100.0 * found[:, lesions], lesions, np.ones(one.lesions), 100, False, 100),
            100 - 100 * miss[:, lesions].mean(),
        ),
        (Performance(alarms, every, size, 1, True), np.average(false.mean(0), weights=size)),
        (Performance(times, every, np.ones(one.frames), 0, True), seconds.mean()),
    ]


def measure(one: Scenario, studies: int = STUDIES) -> dict[str, float]:
    """In percent. Each coverage is the lowest of the three metrics'."""
    rng, everyone = np.random.default_rng(2027), np.ones(one.readers, bool)
    p, by_part, by_hour, shown = [], [], [], []
    for number in range(studies):
        place, metrics = study(one, rng)
        p.append([own.trend(everyone, place).p for own, _ in metrics])
        if number % EVERY == 0:
            for own, true in metrics:
                by_part.append(
                    np.mean([not (e.low > true or e.high < true) for e in own.by_part(everyone, place)])
                )
                by_hour.append(own.mean(everyone).low <= true <= own.mean(everyone).high)
            place, metrics = study(one, rng, loss=0.15)
            shown.append(holm([own.trend(everyone, place).p for own, _ in metrics])[0] < SIGNIFICANCE_LEVEL)
    return {
        "a trend stated": 100 * np.mean([(holm(own) < SIGNIFICANCE_LEVEL).any() for own in p]),
        "trend covered": 100 - 100 * np.mean(np.array(p) < SIGNIFICANCE_LEVEL, 0).max(),
        "quarter covered": 100 * np.reshape(by_part, (-1, 3)).mean(0).min(),
        "hour covered": 100 * np.reshape(by_hour, (-1, 3)).mean(0).min(),
        "power for 15% fewer found": 100 * np.mean(shown),
    }


def main() -> None:
    studies, targets = int(sys.argv[1]) if sys.argv[1:] else STUDIES, {}
    for scenario in SCENARIOS:
        found = measure(scenario, studies)
        print(
            f"{scenario.name}:", ", ".join(f"{name} {rate:.1f}%" for name, rate in found.items()), flush=True
        )
        targets[f"{scenario.name}: false trends"] = found["a trend stated"] <= MOST_FALSE
        for name in ("trend covered", "quarter covered", "hour covered"):
            targets[f"{scenario.name}: {name}"] = found[name] >= LEAST_COVERAGE
    print(f"{time.process_time():.0f} s of processor time")
    require(targets)


if __name__ == "__main__":
    main()
