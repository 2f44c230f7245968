"""What `plan_study` promises, against simulated studies of the size that it asks for.

The simulators are those of the other benchmarks, and none follows the plan's own model. Each population's true
values are measured on a large sample and given as the assumptions, so this tests the calculation and not a guess.
The correlations are measured on lesions, and stand for false points too, as they must for a user.
Every study then goes through the product's own intervals, verdict or paired test. The populations are drawn
at random, from the seed that may be given as the argument.
"""

import sys
from functools import partial
from typing import Any

import numpy as np

from benchmarks import clip_simulator
from benchmarks.measure import require
from benchmarks.paired import cycled
from benchmarks.paired_simulator import TwoKinds, simulate
from benchmarks.simulator import ALL_OR_NOTHING, PAPER, Effects, Population, layout
from scoring.assumed.sizing import StudySize, plan_study
from scoring.mrmc import Values
from scoring.stats.cases import CaseCounts, Cases
from scoring.stats.count_jackknives import count_jackknives
from scoring.stats.differences import PairedMetric
from scoring.stats.intervals import Intervals, Panel
from scoring.stats.levels import SIGNIFICANCE_LEVEL
from scoring.stats.verdict import DECIDING, judge

STUDIES, WIDTH_STUDIES, POPULATIONS = 400, 60, 8
MOST_WIDTH_ERROR, MOST_POWER_ERROR = 0.1, 10
# The readers are doubled until a plan asks for no more cases than this, where any does.
MOST_CASES = 1000
LAYOUTS = {
    "even cases": ("11100", "00"),
    "one lesion a case": ("10", "0", "0"),
    "the paper's cases": PAPER,
    "very uneven cases": ("1111111100000", "10", "110", "0", "00", "0"),
}
CLIPS = (
    clip_simulator.Scenario("one lesion a clip", 0, 20, harmed=0.02),
    clip_simulator.Scenario(
        "long clips, up to 3 lesions", 0, 30, long=True, spread=0.9, lesions=3, harmed=0.02
    ),
)


def mix(kinds: tuple[str, ...]) -> dict[str, Any]:
    cases = Cases.of(layout(kinds))
    lesions = cases.lesions[cases.lesions > 0]
    spread = np.mean([sizes.std() / sizes.mean() for sizes in (lesions, cases.clear)])
    share = round(100 * len(lesions) / len(kinds))
    return {
        "with_lesion": share,
        "lesions": lesions.mean(),
        "clear": cases.clear.mean(),
        "size_spread": spread,
    }


def planned(aim: str, readers: int, **given: Any) -> tuple[StudySize, int]:
    sizes = (plan_study(aim, readers=readers * 2**times, **given) for times in range(6))
    possible = [(size, size.cases) for size in sizes if size.cases]
    return next((one for one in possible if one[1] <= MOST_CASES), possible[0])


def spreads(answers: Values) -> tuple[float, float, float]:
    """From (readers, cases, 2 lesions): the readers' spread, and the correlations between readers and in a case."""
    halves = answers[:, ::2].mean((1, 2)), answers[:, 1::2].mean((1, 2))
    rest, readers = answers - answers.mean((1, 2), keepdims=True), len(answers)
    shared = (readers * rest.mean(0).var() / rest.var() - 1) / (readers - 1)
    alike = (rest[..., 0] * rest[..., 1]).mean() / rest.var()
    return 100 * float(np.sqrt(max(np.cov(*halves)[0, 1], 0))), max(float(shared), 0), max(float(alike), 0)


def measured(found: Values) -> dict[str, float]:
    return dict(zip(("sensitivity_spread", "case_spread", "likeness"), spreads(found), strict=True))


def measured_twice(a: Values, b: Values) -> dict[str, float]:
    rests = [(one - one.mean((1, 2), keepdims=True)).ravel() for one in (a, b)]
    own = dict(zip(("gain_spread", "gain_case_spread", "likeness"), spreads(b - a), strict=True))
    return own | {"repeatability": max(float(np.corrcoef(*rests)[0, 1]), 0)}


def draw(people: Population, rng: np.random.Generator, readers: int) -> Panel:
    panel = people.read(rng, people.draw_cases(rng, 1), readers)
    return Panel(panel.tp[0], panel.fp[0])


def half_widths(intervals: Intervals, metrics: list[str]) -> list[float]:
    return [(high - low) / 2 for low, high in filter(None, (intervals.of(one).bounds() for one in metrics))]


def report(title: str, size: StudySize, cases: int, seen: float, errors: list[float]) -> None:
    predicted = size.achieved(cases)
    is_width = size.assumed.aim == "precision"
    errors.append(seen / predicted - 1 if is_width else seen - predicted)
    both = f"±{predicted:.1f} / ±{seen:.1f}" if is_width else f"{predicted:.0f}% / {seen:.0f}%"
    print(
        f"  {size.assumed.aim}, {title}: {size.assumed.readers} readers, {cases} cases, {both}",
        flush=True,
    )


def one_reading(
    rng: np.random.Generator, name: str, widths: list[float], powers: list[float], whole_cases: str = ""
) -> None:
    kinds, readers, lead = LAYOUTS[name], int(rng.integers(10, 60)), rng.uniform(4, 8)
    effects = Effects(*rng.uniform([0.02, 0, 0.05, 0], [0.12, 0.35, 0.35, 0.15]))
    people = partial(Population, effects=effects, miss=rng.uniform(0.1, 0.35), alarm=rng.uniform(0.08, 0.22))
    truth = people(layout(kinds)).truth()
    found = draw(people(layout(("11",) * 2000)), rng, 400).tp.reshape(400, -1, 2).astype(float)
    large = people(layout(cycled(3000, *kinds)))
    panel = draw(large, rng, 400)
    spread = CaseCounts(large.frames, panel.tp, panel.fp).totals.metric("spec").std()
    given = {"sensitivity": truth["sens"], "specificity": truth["spec"], "specificity_spread": spread}
    given |= measured(found) | mix(kinds)
    title = f"{name}, {truth['sens']:.0f}% and {truth['spec']:.0f}%" + (
        whole_cases and f", whole cases {whole_cases}"
    )
    if not whole_cases:
        size, cases = planned("precision", readers, half_width=rng.uniform(5, 8), **given)
        group = people(layout(cycled(cases, *kinds)))
        panels = (draw(group, rng, size.assumed.readers) for _ in range(WIDTH_STUDIES))
        seen = [half_widths(Intervals(group.frames, one), list(DECIDING)) for one in panels]
        report(title, size, cases, np.mean(seen, 0).max(), widths)
    size, cases = planned("model", readers, advantage=lead, errs_as_readers=whole_cases != "assumed", **given)
    group = people(layout(cycled(cases, *kinds)))
    truth = group.truth()
    model = group.model(truth["sens"] + lead, truth["spec"] + lead, ALL_OR_NOTHING if whole_cases else None)
    panels = (draw(group, rng, size.assumed.readers) for _ in range(STUDIES))
    verdicts = [judge(group.frames, one, draw(model, rng, 1), metrics=DECIDING).verdict for one in panels]
    report(title, size, cases, 100 * verdicts.count("non_inferior") / STUDIES, powers)


def is_shown(metric: PairedMetric) -> bool:
    found = metric.difference(np.ones(len(metric.change), bool))
    return found.p < SIGNIFICANCE_LEVEL and found.estimate > 0


def paired(rng: np.random.Generator, name: str, second_look: bool, powers: list[float]) -> None:
    kinds, readers = LAYOUTS[name], int(rng.integers(8, 40))
    errors, harmed, helped, by_reader, mean = rng.uniform(
        [0.12, 0.2, 0.2, 0.05, 0.6], [0.3, 0.5, 0.8, 0.3, 0.8]
    )
    scenario = TwoKinds(errors, harmed, helped, by_reader, second_look, mean)
    chance = scenario.chances(rng, 1, 400, 2000)[:, 0, :, :, None]
    found = (rng.random((1 if second_look else 2, 400, 2000, 2)) > chance).astype(float)
    large = simulate(rng, layout(cycled(150, *kinds)), scenario, 4000, 1, DECIDING)
    # False points fall on every frame, so readers' gains spread more in specificity than on lesions.
    many = simulate(rng.spawn(1)[0], layout(cycled(3000, *kinds)), scenario, 1, 100, ["spec"])["spec"]
    own: dict[str, dict[str, Any]] = {
        "sens": {},
        "spec": {"gain_spread": np.diff(many.values.reshape(2, -1), axis=0).std()},
    }
    for metric, word in DECIDING.items():
        level, helped = large[metric].values.reshape(2, -1).mean(1)
        given = {word: level, "gain": helped - level, **measured_twice(*found), **mix(kinds)} | own[metric]
        size, cases = planned("paired", readers, endpoint=metric, **given)
        frames, rows = layout(cycled(cases, *kinds)), np.arange(size.assumed.readers)
        studies = (simulate(rng, frames, scenario, 1, len(rows), [metric])[metric] for _ in range(STUDIES))
        shown = [
            is_shown(PairedMetric(metric, frames, one.of(rows), one.of(len(rows) + rows))) for one in studies
        ]
        title = f"{word}, {'second look' if second_look else 'crossover'}, {name}"
        report(title, size, cases, 100 * float(np.mean(shown)), powers)


def clips(
    rng: np.random.Generator, scenario: clip_simulator.Scenario, widths: list[float], powers: list[float]
) -> None:
    world, title = clip_simulator.World(scenario, rng), f"clips, {scenario.name}"
    a, b = ((~np.isnan(times[..., :2])).astype(float) for times, _ in world.sides[:2])
    lesions = world.has.sum(1)
    given = {"clips": True, "sensitivity": 100 * a.mean(), "with_lesion": 50, "clear": 1}
    given |= {"lesions": lesions.mean(), "size_spread": lesions.std() / lesions.mean()}
    size, cases = planned("precision", scenario.readers, half_width=7, **measured(a), **given)
    studies = (world.study(cases, size.assumed.readers) for _ in range(WIDTH_STUDIES))
    seen = [half_widths(Intervals(frames, answers[0].panel), ["sens"]) for _, frames, answers in studies]
    report(title, size, cases, float(np.mean(seen)), widths)
    gain, shown = 100 * (b - a).mean(), []
    size, cases = planned("paired", scenario.readers, gain=gain, **measured_twice(a, b), **given)
    for _ in range(STUDIES):
        _, frames, answers = world.study(cases, size.assumed.readers)
        counts = (CaseCounts(frames, one.panel.tp, one.panel.fp) for one in answers[:2])
        both = (count_jackknives(one, ["sens"])["sens"] for one in counts)
        shown.append(is_shown(PairedMetric("sens", frames, *both)))
    report(title, size, cases, 100 * float(np.mean(shown)), powers)


def on_whole_cases(seed: int, powers: list[float]) -> None:
    """A model that fails on whole cases: where the plan assumes so, and where it does not."""
    for number, name in enumerate(LAYOUTS):
        one_reading(np.random.default_rng([seed, 1, number]), name, [], powers, "assumed")
    one_reading(np.random.default_rng([seed, 1, 0]), "even cases", [], powers, "not assumed")


def main(seed: int = 2) -> None:
    rng, names = np.random.default_rng(seed), cycled(POPULATIONS, *LAYOUTS)
    widths: list[float] = []
    powers: list[float] = []
    print(f"Predicted / achieved, in {STUDIES} studies for a power and {WIDTH_STUDIES} for a width")
    for name in names:
        one_reading(rng, name, widths, powers)
    for number, name in enumerate(names):
        paired(rng, name, number >= len(LAYOUTS), powers)
    for scenario in CLIPS:
        clips(rng, scenario, widths, powers)
    on_whole_cases(seed, powers)
    print(f"Widths are {min(widths):+.0%} to {max(widths):+.0%} off the prediction")
    usual = np.median(np.abs(powers))
    print(f"Power is {min(powers):+.0f} to {max(powers):+.0f} points off, and {usual:.0f} at the median")
    require(
        {
            f"widths within {MOST_WIDTH_ERROR:.0%}": max(map(abs, widths)) <= MOST_WIDTH_ERROR,
            f"power within {MOST_POWER_ERROR} points": max(map(abs, powers)) <= MOST_POWER_ERROR,
        }
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
