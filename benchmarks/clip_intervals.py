"""How often the intervals of reaction times and false alarms hold the truth, for groups, models and conditions.

Usage: python -m benchmarks.clip_intervals [STUDIES]. A paired interval misses the true difference as often as the
test errs where there is none.
"""

import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat

import numpy as np

from benchmarks.clip_simulator import Answers, Scenario, World
from benchmarks.coverage import LEAST_COVERAGE
from benchmarks.measure import require
from scoring.rules.frames import FrameSet
from scoring.rules.metrics import ALARM_RATE, REACTION
from scoring.stats.cases import CaseCounts
from scoring.stats.count_jackknives import count_jackknives
from scoring.stats.differences import Difference, PairedMetric
from scoring.stats.intervals import Interval, Intervals
from scoring.stats.reaction_times import Curve, mean_difference, mean_interval, mean_jackknife

STUDIES = 200
# The paired test is quick, and nearest its limit, so it gets this many times the studies.
MORE_PAIRED = 4
TIMES = np.array([0, 0.5, 1, 1.5, 2, 3, 5, 120])
# The allowances for false alarms were chosen on these. Those for times are sensitivity's, as they were.
SCENARIOS = (
    Scenario("6 lesions in 12 short clips", 12, 18),
    Scenario("the same, 5 readers", 12, 5),
    Scenario("the same, AI harms a fifth", 12, 60, spread=1, harmed=0.2),
    Scenario("rare alarms and misses", 24, 10, misses=0.03, alarms=0.2),
    Scenario("long clips, Weibull times", 30, 20, long=True, weibull=True, lesions=3, harmed=0.1),
    Scenario("long clips with mimics", 40, 40, long=True, mimics=0.05, spread=1, stuck=0.1, harmed=0.1),
    Scenario("100 long clips", 100, 20, long=True, lesions=2),
    Scenario("100 long clips, AI harms a tenth", 100, 20, long=True, mimics=0.05, harmed=0.1),
    Scenario("a false prompt lures on a tenth", 12, 30, lured=0.1, misses=0.5, stuck=0.2),
    Scenario("few long clips, far apart", 8, 8, long=True, spread=1.2, lured=0.2, lesions=3, weibull=True),
    Scenario("a rare lure", 36, 25, long=True, lured=0.05, alarms=0.7, spread=0.2),
    Scenario("many short clips and a lure", 70, 6, lured=0.1, alarms=5, misses=0.05, stuck=0.01),
)
HELD_OUT = (
    Scenario("short clips with mimics", 16, 12, mimics=0.1, spread=0.9, lured=0.15, alarms=1, weibull=True),
    Scenario("busy readers of long clips", 20, 30, long=True, alarms=6, spread=0.8, harmed=0.15, misses=0.4),
    Scenario("a lure and a harm", 60, 10, long=True, lured=0.03, harmed=0.05, lesions=3, stuck=0.05),
)


def intervals(clips: FrameSet, readers: Answers, model: Answers) -> dict[tuple[str, str], Interval]:
    curve = Curve.of(clips, readers.seconds, TIMES)
    return {
        ("group", "alarms"): Intervals(clips, readers.panel).of(ALARM_RATE),
        ("group", "mean"): mean_interval(clips, readers.seconds),
        ("group", "within 2 s"): curve.within(2),
        ("group", "median"): curve.median,
        ("model minus group", "alarms"): Intervals(clips, readers.panel, model.panel).of(ALARM_RATE),
        ("model minus group", "mean"): mean_difference(clips, readers.seconds, model.seconds),
    }


def paired(clips: FrameSet, *sides: Answers) -> dict[tuple[str, str], Difference]:
    counts = (CaseCounts(clips, one.panel.tp, one.panel.fp) for one in sides)
    alarms = PairedMetric(
        ALARM_RATE, clips, *(count_jackknives(one, [ALARM_RATE])[ALARM_RATE] for one in counts)
    )
    mean = PairedMetric(REACTION, clips, *(mean_jackknife(clips, one.seconds) for one in sides))
    everyone = np.ones(len(sides[0].seconds), bool)
    return {("paired", "alarms"): alarms.difference(everyone), ("paired", "mean"): mean.difference(everyone)}


def _true(truths: list[dict[str, float]], who: str, what: str) -> float:
    unaided, aided, model = (own[what] for own in truths)
    return {"group": unaided, "model minus group": model - unaided, "paired": aided - unaided}[who]


def measure(scenario: Scenario, studies: int = STUDIES) -> dict[str, tuple[float, float]]:
    """The percentage of intervals that hold the truth: on new cases, and on the study's own clips."""
    world, held = World(scenario, np.random.default_rng(2027)), defaultdict(list)
    everywhere = [world.truth(side) for side in range(3)]
    for number in range(MORE_PAIRED * studies):
        cases, clips, (unaided, aided, model) = world.study(scenario.cases, scenario.readers)
        here = [world.truth(side, cases) for side in range(3)]
        found = paired(clips, unaided, aided) | (intervals(clips, unaided, model) if number < studies else {})
        for (who, what), one in found.items():
            ends = ((one.low, one.high, everywhere), (one.set_low, one.set_high, here))
            # No interval is no claim.
            held[f"{who}, {what}"].append(
                [
                    not (low > _true(truths, who, what) or high < _true(truths, who, what))
                    for low, high, truths in ends
                ]
            )
    return {name: tuple(100 * np.mean(own, 0)) for name, own in held.items()}


def main() -> None:
    studies, targets = int(sys.argv[1]) if sys.argv[1:] else STUDIES, {}
    print(
        f"Coverage in % on new cases / these clips, of {studies} studies ({MORE_PAIRED * studies} if paired)"
    )
    scenarios = (*SCENARIOS, *HELD_OUT)
    with ProcessPoolExecutor(2) as pool:
        for one, found in zip(scenarios, pool.map(measure, scenarios, repeat(studies)), strict=True):
            print(f"{one.name}: {one.cases} cases, {one.readers} readers{' (held out)' * (one in HELD_OUT)}")
            for name, (on_cases, on_set) in found.items():
                print(f"  {name}: {on_cases:.1f} / {on_set:.1f}", flush=True)
                targets[f"{one.name}: {name}"] = min(on_cases, on_set) >= LEAST_COVERAGE
    require(targets)


if __name__ == "__main__":
    main()
