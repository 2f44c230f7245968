"""Coverage and type I error of the intervals for subgroups, readers' agreement and pairs of models.

Run `python -m benchmarks.breakdowns [subgroups] [agreement] [pairs]`. Every study is simulated, with errors that
cluster by case. It ends by naming each cell that misses a limit, and then fails.
"""

import sys
from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy.special import ndtr, ndtri

from benchmarks.simulator import (
    ALL_OR_NOTHING,
    ALWAYS_THREE,
    CLUSTERING,
    NODES,
    REPEATS,
    WEIGHTS,
    Effects,
    Population,
    layout,
)
from scoring.mrmc import Values
from scoring.rules.frames import FrameSet
from scoring.rules.reader_agreement import COEFFICIENTS, Votes
from scoring.stats.agreement_intervals import RANGES, agreement_intervals
from scoring.stats.intervals import Bounds, Intervals, Panel, model_intervals
from scoring.stats.levels import SIGNIFICANCE_LEVEL
from scoring.stats.model_pairs import ModelPair

STUDIES, LEAST_COVERED, MOST_REJECTED = 400, 93.0, 6.5
CASES = ("10", "110", "0110", "2100", "11100", "111110", "1111100")
SCENARIOS = ("weak", "strong", "duplicates")
# The share of answers in each category, and whether these are ordered.
ANSWERS = {
    "found": ((0.14, 0.86), False),
    "rarely missed": ((0.03, 0.97), False),
    "diagnoses": ((0.6, 0.3, 0.1), False),
    "ratings": ((0.5, 0.1, 0.1, 0.1, 0.2), True),
}
PAIR_METRICS = ("sens", "spec", "acc", "bac", "ppv", "npv", "adr", "image_spec")
# How the second model's errors cluster, and how many false points it leaves on a frame.
FAILURES = {
    "own hard cases": (None, REPEATS),
    "whole cases": (ALL_OR_NOTHING, REPEATS),
    "whole cases with 3 points": (ALL_OR_NOTHING, ALWAYS_THREE),
}
# A setting, and percentages by name.
Row = tuple[str, dict[str, float]]


def frames_of(cases: int) -> FrameSet:
    return layout(tuple(CASES[-1 - case % len(CASES)] for case in range(cases)))


def covers(bounds: Bounds | None, truth: float) -> float:
    """NaN without an interval, since nothing is then claimed."""
    return np.nan if bounds is None else 100.0 * (bounds[0] <= truth <= bounds[1])


def each_study(panel: Panel) -> list[Panel]:
    return list(map(Panel, panel.tp, panel.fp))


def subgroups() -> Iterator[Row]:
    for cases, scenario in product((1, 2, 7, 20, 70), SCENARIOS):
        rng, frames = np.random.default_rng([1, cases]), frames_of(cases)
        readers = Population(frames, CLUSTERING[scenario], 0.14, 0.15)
        model = readers.model(80, 80, ALL_OR_NOTHING if scenario == "duplicates" else None)
        truths, seen = (readers.truth(), model.truth()), []
        panels = (one.read(rng, one.draw_cases(rng, STUDIES), n) for one, n in ((readers, 25), (model, 1)))
        for group, own in zip(*map(each_study, panels), strict=True):
            of_group, of_model = Intervals(frames, group), model_intervals(frames, own, ("sens", "spec"))
            seen.append(
                [
                    [covers(of_group.of(name).bounds(), truths[0][name]) for name in of_model],
                    [covers(one.bounds(), truths[1][name]) for name, one in of_model.items()],
                ]
            )
        covered = np.nanmean(seen, 0).min(1)
        yield f"{cases} cases, {scenario}", {"readers covered": covered[0], "model covered": covered[1]}


def true_agreement(difficulty: Values, weights: Values, limits: Values, own: float, votes: Votes) -> Values:
    """Of endless readers, whose own part of the difficulty has the variance `own`, on items with these weights."""
    chances = np.diff(ndtr((limits[:, None] - difficulty) / np.sqrt(own)), axis=0)
    agree, shares, count = votes.weights, chances @ weights, votes.categories
    observed = (chances * (agree @ chances)).sum(0) @ weights
    chance = np.array([0, shares @ agree @ shares, agree.sum() / count / (count - 1) * shares @ (1 - shares)])
    return (observed - chance) / (1 - chance) * [RANGES[name][1] for name in COEFFICIENTS]


def agreement_study(
    rng: np.random.Generator, items: FrameSet, readers: int, effects: Effects, answers: str
) -> list[list[float]]:
    """Whether each coefficient is covered: on new cases, and on these items."""
    shares, ordered = ANSWERS[answers]
    limits, shared = ndtri(np.append(0, np.cumsum(shares)).clip(max=1)), effects.case + effects.item

    def normal(variance: float, *shape: int) -> Values:
        return np.sqrt(variance) * rng.standard_normal(shape)

    difficulty = normal(effects.case, items.cases)[items.case] + normal(effects.item, len(items.case))
    own = normal(effects.reader, readers, 1) + normal(effects.reader_by_case, readers, items.cases)
    noise = normal(1 - shared - effects.reader - effects.reader_by_case, readers, len(items.case))
    given = limits[1:-1].searchsorted(difficulty + own[:, items.case] + noise)
    votes = Votes(given, len(shares), ordered)
    populations = (
        (np.sqrt(shared) * NODES, WEIGHTS),
        (difficulty, np.full(len(difficulty), 1 / len(difficulty))),
    )
    found = agreement_intervals(items, votes).values()
    return [
        [
            covers(one.bounds(bool(on_set)), truth)
            for one, truth in zip(found, true_agreement(*population, limits, 1 - shared, votes), strict=True)
        ]
        for on_set, population in enumerate(populations)
    ]


def agreement() -> Iterator[Row]:
    for cases, readers, scenario, answers in product((7, 20, 70), (5, 25), SCENARIOS, ANSWERS):
        rng, items = np.random.default_rng([2, cases, readers]), frames_of(cases).by_lesion()
        seen = [agreement_study(rng, items, readers, CLUSTERING[scenario], answers) for _ in range(STUDIES)]
        names = [f"{name} covered{where}" for where in ("", " on these") for name in COEFFICIENTS]
        setting = f"{cases} cases, {readers} readers, {scenario}, {answers}"
        yield setting, dict(zip(names, np.nanmean(seen, 0).ravel(), strict=True))


def pairs() -> Iterator[Row]:
    """The first model scores 85 on both metrics. The second has its own hard cases, and may fail on whole ones."""
    for cases, scenario, failure, worse in product((7, 20, 70), SCENARIOS, FAILURES, (0, 20)):
        rng, frames = np.random.default_rng([3, cases]), frames_of(cases)
        like = Population(frames, CLUSTERING[scenario], 0.14, 0.15)
        models = like.model(85, 85), like.model(85 - worse, 85 - worse, *FAILURES[failure])
        first, second = (one.truth() for one in models)
        panels = (each_study(one.read(rng, one.draw_cases(rng, STUDIES), 1)) for one in models)
        found = [list(map(ModelPair(frames, *two).of, PAIR_METRICS)) for two in zip(*panels, strict=True)]
        truths = [first[name] - second[name] for name in PAIR_METRICS]
        covered = [list(map(covers, (one.interval.bounds() for one in own), truths)) for own in found]
        rejected = 100 * np.mean([[one.p < SIGNIFICANCE_LEVEL for one in own] for own in found], 0)
        row = {"covered": np.nanmean(covered, 0).min()}
        if worse:
            row |= {
                f"power on {name}": rejected[PAIR_METRICS.index(name)]
                for name in ("sens", "spec", "image_spec")
            }
        else:
            row["rejected"] = rejected[np.abs(truths) < 1e-6].max()
        yield f"{cases} cases, {scenario}, {failure}, {worse} points apart", row


def main() -> None:
    parts, missed = {part.__name__: part for part in (subgroups, agreement, pairs)}, []
    for part in sys.argv[1:] or parts:
        for setting, row in parts[part]():
            print(
                f"{part}: {setting}:",
                "; ".join(f"{name} {value:.1f}" for name, value in row.items()),
                flush=True,
            )
            missed += [
                f"{part}: {setting}: {name} {value:.1f}"
                for name, value in row.items()
                if ("covered" in name and value < LEAST_COVERED)
                or (name == "rejected" and value > MOST_REJECTED)
            ]
    if missed:
        sys.exit("\n".join(["Missed:", *missed]))


if __name__ == "__main__":
    main()
