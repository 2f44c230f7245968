"""What `plan` predicts, against simulated studies of the planned size, and what the intervals cost to compute."""

import itertools
from functools import partial

import numpy as np

from benchmarks.coverage import posterior
from benchmarks.measure import peak_megabytes, require, timed
from benchmarks.simulator import ALL_OR_NOTHING, CLUSTERING, PAPER, Effects, Population, layout
from scoring.planning import Plan, plan
from scoring.stats.cases import CaseCounts
from scoring.stats.intervals import Panel
from scoring.stats.verdict import DECIDING, DEFAULT_MARGIN, judge

READERS = 25
STUDIES = 1000
BATCH = 20
# Copies of the paper's cases, readers, and the model's advantage in points.
PLANS = ((1, 25, 10), (4, 25, 10), (10, 25, 0), (10, 25, 5), (20, 25, 2), (20, 6, 5))
MOST_WIDTH_ERROR = 0.1
MOST_POWER_ERROR = 0.1


def experts(clustering: str, cases: tuple[str, ...]) -> Population:
    return Population(layout(cases), CLUSTERING[clustering], 0.14, 0.16)


def one_study(people: Population, readers: int, seed: int) -> Panel:
    rng = np.random.default_rng(seed)
    panel = people.read(rng, people.draw_cases(rng, 1), readers)
    return Panel(panel.tp[0], panel.fp[0])


def pilot(clustering: str, copies: int, readers: int, seed: int = 0) -> Plan:
    people = experts(clustering, PAPER * copies)
    return plan(people.frames, one_study(people, readers, seed))


def observe(
    people: Population,
    advantage: float,
    studies: int = STUDIES,
    readers: int = READERS,
    errors: Effects | None = None,
) -> tuple[dict[str, float], float]:
    """The mean half-widths, and the share of non-inferior verdicts for an uncorrelated model.

    Its `errors` cluster as a reader's do, unless they are given.
    """
    rng, truth = np.random.default_rng(1), people.truth()
    model = people.model(truth["sens"] + advantage, truth["spec"] + advantage, errors)
    widths, passed = dict.fromkeys(DECIDING, 0.0), 0
    for seed in range(studies // BATCH):
        group = posterior(people, people.read(rng, people.draw_cases(rng, BATCH), readers), seed)
        reading = model.read(rng, model.draw_cases(rng, BATCH), 1)
        alone, own = posterior(people, reading, seed, True), CaseCounts(people.frames, reading.tp, reading.fp)
        clears = np.ones(BATCH, bool)
        for metric in DECIDING:
            draws = group.on_new_cases(metric)
            (low, high), (set_low, set_high) = draws.bounds(), group.on_these_frames(metric).bounds()
            widths[metric] += (
                float((np.maximum(high, set_high) - np.minimum(low, set_low)).sum()) / 2 / studies
            )
            clears &= (alone.on_new_cases(metric) - draws).bounds()[0] > -DEFAULT_MARGIN
            clears &= own.totals.metric(metric)[:, 0] - set_high > -DEFAULT_MARGIN
        passed += int(clears.sum())
    return widths, passed / studies


def main() -> None:
    width_errors, power_errors = [], []
    print(f"Predicted from a pilot of 500 readers and 5,000 cases / seen in {STUDIES:,} studies")
    for clustering in ("weak", "moderate", "strong"):
        planned = pilot(clustering, 200, 500)
        for copies, readers, advantage in PLANS:
            cases = copies * len(PAPER)
            people, widths = experts(clustering, PAPER * copies), planned.half_width(readers, cases)
            power = planned.erring_as_readers().power(readers, cases, advantage=advantage)
            seen, passed = observe(people, advantage, readers=readers)
            whole = planned.power(readers, cases, advantage=advantage)
            _, whole_passed = observe(people, advantage, readers=readers, errors=ALL_OR_NOTHING)
            width_errors += [abs(widths[metric] / seen[metric] - 1) for metric in DECIDING]
            power_errors += [abs(power - passed), abs(whole - whole_passed)]
            pairs = ", ".join(f"{metric} ±{widths[metric]:.1f} / {seen[metric]:.1f}" for metric in DECIDING)
            print(
                f"  {clustering}, {cases} cases, {readers} readers: {pairs}; "
                f"power at +{advantage}: {power:.0%} / {passed:.0%}, "
                f"and on whole cases {whole:.0%} / {whole_passed:.0%}"
            )
    print(
        f"  Largest errors: {max(width_errors):.0%} of a width, {100 * max(power_errors):.0f} points of power"
    )
    small = [pilot("moderate", 1, READERS, seed) for seed in range(200)]
    guesses = [
        (one.half_width(READERS, 250)["sens"], 100 * one.erring_as_readers().power(READERS, 250, advantage=5))
        for one in small
    ]
    width, power = np.percentile(guesses, [10, 50, 90], axis=0).T
    print("From 200 pilots of the paper's size, moderate, for 250 cases (10th, 50th and 90th percentiles)")
    print(f"  sens ±{width.round(1)}; power at +5: {power.round()}")
    for readers, design in ((10_000, PAPER), (150, tuple(itertools.islice(itertools.cycle("100"), 5000)))):
        people = experts("moderate", design)
        work = partial(judge, people.frames, one_study(people, readers, 0), one_study(people, 1, 1))
        size = f"{readers:,} readers of {len(people.frames.case):,} frames in {len(design):,} cases"
        print(
            f"A verdict with every metric, {size}: {timed(work, 3)[1]:.2f} s, {peak_megabytes(work):.0f} MB"
        )
    require(
        {
            f"widths within {MOST_WIDTH_ERROR:.0%}": max(width_errors) <= MOST_WIDTH_ERROR,
            f"power within {100 * MOST_POWER_ERROR:.0f} points": max(power_errors) <= MOST_POWER_ERROR,
        }
    )


if __name__ == "__main__":
    main()
