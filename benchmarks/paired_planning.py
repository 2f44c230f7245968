"""The power that a paired plan predicts, against simulated studies of the planned size."""

import itertools

import numpy as np

from benchmarks.assumed_planning import is_shown
from benchmarks.measure import require
from benchmarks.paired import GAINS, cycled, power
from benchmarks.paired_simulator import Scenario, TwoKinds, simulate
from benchmarks.simulator import layout
from scoring.paired_planning import PairedPlan
from scoring.planning import POWER
from scoring.stats.differences import PairedMetric, scale

KINDS = ("10", "110", "0", "200")
METRICS = ("sens", "spec", "auc")
# In each, sensitivity truly gains 10 points.
SCENARIOS = {
    "even": GAINS[10],
    "cases differ": TwoKinds(0.3, 0.5, 0.2, 0.1, mean=2 / 3),
    "readers differ": TwoKinds(0.3, 0.5, 0.8, 0.6, mean=2 / 3),
}
SIZES = ((5, 40), (5, 120), (10, 60), (20, 16), (20, 28), (50, 20))  # Readers and cases.
STUDIES = 1000
MOST_ERROR = 0.1
# Gains so small and even that the standard test shows them as soon as it applies.
AT_THE_STEP = [
    TwoKinds(errors, 0.5, helped, mean=mean)
    for errors, helped, mean in ((0.15, 0.9, 0.75), (0.1, 0.9, 0.6), (0.15, 0.95, 0.8), (0.05, 0.9, 0.4))
]


def pilot(scenario: Scenario, readers: int, cases: int, seed: int = 0) -> dict[str, PairedMetric]:
    frames, rows = layout(cycled(cases, *KINDS)), np.arange(readers)
    found = simulate(np.random.default_rng(seed), frames, scenario, 1, readers, METRICS)
    return {
        name: PairedMetric(name, frames, one.of(rows), one.of(readers + rows)) for name, one in found.items()
    }


def true_differences(scenario: Scenario, studies: int = 4000) -> dict[str, float]:
    """In points. A single study's would be too far off, since all its readers share its cases."""
    found = simulate(np.random.default_rng(1), layout(cycled(200, *KINDS)), scenario, studies, 2, METRICS)
    means = {name: one.values.reshape(2, -1).mean(1) for name, one in found.items()}
    return {name: 100 * (b - a) / scale(name) for name, (a, b) in means.items()}


def power_in_drawn_cases(scenario: Scenario, readers: int, cases: int, studies: int) -> float:
    """In sensitivity. Each study's cases are drawn from the pilot's mix, as consecutive patients would be."""
    rng, rows, shown = np.random.default_rng(2), np.arange(readers), 0
    for _ in range(studies):
        frames = layout(tuple(rng.choice(KINDS, cases)))
        found = simulate(rng, frames, scenario, 1, readers, ["sens"])["sens"]
        shown += is_shown(PairedMetric("sens", frames, found.of(rows), found.of(readers + rows)))
    return shown / studies


def near_the_step(studies: int = 400) -> float:
    """The least power that a plan for 80% achieves."""
    print(f"Near the step between the two tests: power in {studies} studies planned for 80%")
    powers = []
    for scenario, readers in itertools.product(AT_THE_STEP, (20, 50)):
        gain = true_differences(scenario, 500)["sens"]
        cases = PairedPlan.of(pilot(scenario, 200, 400)["sens"]).cases_for_power(readers, gain)
        assert cases
        powers.append(power_in_drawn_cases(scenario, readers, cases, studies))
        print(f"  {gain:+.1f} points, {readers} readers, {cases} cases: {powers[-1]:.0%}")
    return min(powers)


def main() -> None:
    errors = []
    print(
        f"Power in %: predicted from a pilot of 1,000 readers and 1,000 cases / seen in {STUDIES:,} studies"
    )
    for title, scenario in SCENARIOS.items():
        plans = {name: PairedPlan.of(metric) for name, metric in pilot(scenario, 1000, 1000).items()}
        true = true_differences(scenario)
        for readers, cases in SIZES:
            seen = power(layout(cycled(cases, *KINDS)), scenario, readers, METRICS, STUDIES)
            both = {name: (plans[name].power(readers, cases, true[name]), seen[name][0]) for name in METRICS}
            errors += [abs(predicted - found) for predicted, found in both.values()]
            shown = (f"{name} {100 * one[0]:.0f} / {100 * one[1]:.0f}" for name, one in both.items())
            print(f"  {title}, {readers} readers, {cases} cases:", *shown)
    print(f"  Error in points: median {100 * np.median(errors):.0f}, largest {100 * max(errors):.0f}")
    print("Cases for 20 readers to detect +10 in sens: from 40 pilots each (10th, 50th and 90th percentiles)")
    for cases in (12, 60, 400):
        pilots = itertools.starmap(
            pilot, ((SCENARIOS["cases differ"], 20, cases, seed) for seed in range(40))
        )
        needed = [PairedPlan.of(one["sens"]).cases_for_power(20, 10) or np.inf for one in pilots]
        print(f"  pilots of {cases} cases: {np.percentile(needed, [10, 50, 90]).round()}")
    require(
        {
            f"power within {100 * MOST_ERROR:.0f} points": max(errors) <= MOST_ERROR,
            "power near the step": near_the_step() >= POWER - MOST_ERROR,
        }
    )


if __name__ == "__main__":
    main()
