"""How often the intervals hold the truth, and how often a model exactly at the margin is passed."""

import itertools
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.measure import require
from benchmarks.simulator import CLUSTERING, PAPER, Population, layout
from scoring.intervals import Measured, bounds
from scoring.jackknife import Jackknife
from scoring.metrics import METRICS
from scoring.mrmc import Values, half_width
from scoring.verdict import DECIDING, DEFAULT_MARGIN

LEAST_COVERAGE = 93
MOST_PASSED = 3.5
# The shares of lesions missed and of frames marked wrongly: novices, the paper's experts, and near perfect.
SKILLS = ((0.30, 0.30), (0.14, 0.16), (0.05, 0.06))
# The others' intervals are these, mirrored or rescaled.
DISTINCT = tuple(metric for metric in METRICS if metric not in ("tp", "tn", "fn", "fnr", "fpr"))
CELLS_AT_ONCE = 400_000
MOSTLY_LESIONS = "11110" * 3


@dataclass(frozen=True)
class Design:
    """Each study is read by `repeats` models of every kind, which lowers the error at little cost."""

    name: str
    cases: tuple[str, ...]
    readers: int
    studies: int
    repeats: int = 1


DESIGNS = (
    Design("paper, 25 readers", PAPER, 25, 3000),
    Design("paper, 95 readers", PAPER, 95, 1500),
    Design("ten times, 25 readers", PAPER * 10, 25, 700, 2),
    Design("ten times, 95 readers", PAPER * 10, 95, 400, 3),
    Design("at the limit, 5 short cases and 5 readers", ("1100",) * 5, 5, 2000),
    Design("at the limit, 5 long cases", ("10" * 20,) * 5, 25, 1000),
    Design("at the limit, 10 cases of mostly lesions", (MOSTLY_LESIONS,) * 10, 25, 1000),
)
# These get no interval. They are here to show why.
REFUSED = (
    Design("3 readers of 100 cases", PAPER * 4, 3, 1000),
    Design("3 long cases", ("10" * 20,) * 3, 25, 600),
    Design("5 cases of mostly lesions", (MOSTLY_LESIONS,) * 5, 25, 1000),
)


@dataclass(frozen=True, order=True)
class Rate:
    """A percentage of simulated studies, with its Monte Carlo standard error."""

    value: float
    error: float
    where: str

    def __str__(self) -> str:
        return f"{self.value:5.1f} ± {self.error:.1f}  ({self.where})"


Rates = dict[tuple[str, str], list[Rate]]


def simulate(design: Design, people: Population, seed: int, metrics: Sequence[str]) -> dict[tuple, Values]:
    """For each (measure, metric, kind of model), its outcome in every study."""
    rng, frames, truth = np.random.default_rng(seed), people.frames, people.truth()
    at_margin = people.model(truth["sens"] - DEFAULT_MARGIN, truth["spec"] - DEFAULT_MARGIN)
    better = people.model((truth["sens"] + 100) / 2, (truth["spec"] + 100) / 2)
    models = {
        "correlated at the margin": at_margin,
        "uncorrelated at the margin": at_margin,
        "correlated and better": better,
        "uncorrelated and better": better,
        "by whole cases": replace(at_margin, effects=replace(CLUSTERING["duplicates"], reader=0)),
    }
    truths = [model.truth() for model in models.values()]
    outcomes = defaultdict(list)
    batches = -(-design.studies * design.readers * len(frames.case) // CELLS_AT_ONCE)
    for _ in range(batches):
        cases = people.draw_cases(rng, -(-design.studies // batches))
        panel = people.read(rng, cases, design.readers)
        readings = [
            model.read(rng, cases if kind.startswith("correlated") else model.draw_cases(rng, len(cases)), 1)
            for _ in range(design.repeats)
            for kind, model in models.items()
        ]
        readers = Jackknife(frames, panel.tp, panel.fp)
        alone = Jackknife(frames, np.stack([r.tp for r in readings]), np.stack([r.fp for r in readings]))
        for metric in metrics:
            group = Measured.of(readers, metric)
            _, low, high = bounds(group)
            outcomes["mean", metric, ""].append((low <= truth[metric]) & (truth[metric] <= high))
            found = group.analysis
            plain = half_width(found.between / found.readers, found.readers - 1, found.covariance, np.inf)
            outcomes["plain", metric, ""].append(abs(found.estimate - truth[metric]) <= plain)
            shape = (design.repeats, len(models), -1)
            _, low, high = (values.reshape(shape) for values in bounds(group, Measured.of(alone, metric)))
            for at, kind in enumerate(models):
                gap = truths[at][metric] - truth[metric]
                # A model with no point has no PPV, and so no interval to miss with.
                held = np.where(np.isnan(low[:, at]), np.nan, (low[:, at] <= gap) & (gap <= high[:, at]))
                note = "unlike " if kind == "by whole cases" else ""
                outcomes[f"{note}difference", metric, kind].append(np.ma.masked_invalid(held).mean(0))
                if metric in DECIDING and "better" not in kind:
                    # As if the other metric always passed, which no model could improve on.
                    outcomes[f"{note}passed", metric, kind].append((low[:, at] > -DEFAULT_MARGIN).mean(0))
    return {key: np.ma.concatenate(parts).compressed().astype(float) for key, parts in outcomes.items()}


def measure(
    design: Design,
    clusterings: Iterable[str] = CLUSTERING,
    skills: Iterable[tuple[float, float]] = SKILLS,
    metrics: Sequence[str] = DISTINCT,
) -> Rates:
    """For each (measure, metric), its rate in every scenario."""
    rates: Rates = defaultdict(list)
    for seed, (clustering, skill) in enumerate(itertools.product(clusterings, skills)):
        people = Population(layout(design.cases), CLUSTERING[clustering], *skill)
        for (what, metric, kind), seen in simulate(design, people, seed, metrics).items():
            where = ", ".join(filter(None, (metric, clustering, f"readers miss {skill[0]:.0%}", kind)))
            rates[what, metric].append(Rate(100 * seen.mean(), 100 * seen.std() / len(seen) ** 0.5, where))
    return rates


def among(rates: Rates, what: str, metrics: Iterable[str] = DISTINCT) -> list[Rate]:
    return [rate for metric in metrics for rate in rates.get((what, metric), [])]


def report(rates: Rates) -> None:
    print("  Worst coverage, %   group mean    difference")
    for metric in DISTINCT:
        worst = (min(rates[what, metric]) for what in ("mean", "difference"))
        print(f"    {metric:16}", "  ".join(f"{rate.value:5.1f} ± {rate.error:.1f} " for rate in worst))
    for what in ("mean", "difference"):
        median = np.median([rate.value for rate in among(rates, what, DECIDING)])
        print(f"  Worst {what}: {min(among(rates, what))}; median of sens and spec {median:.1f}")
    for metric in DECIDING:
        print(f"  Most passed at the margin: {max(rates['passed', metric])}")
    print(f"  Uncorrected Hillis interval of a mean: {min(among(rates, 'plain', DECIDING))}")
    print("  Outside the assumptions, a model that fails by whole cases whatever the readers do:")
    print(f"    covered {min(among(rates, 'unlike difference', DECIDING))}")
    print(f"    passed  {max(among(rates, 'unlike passed'))}", flush=True)


def main() -> None:
    targets = {}
    for design in DESIGNS:
        print(
            f"{design.name}: {design.studies:,} studies in each of {len(CLUSTERING) * len(SKILLS)} scenarios"
        )
        report(rates := measure(design))
        covered = min(among(rates, "mean") + among(rates, "difference")).value
        targets[f"{design.name}: coverage of {LEAST_COVERAGE}%"] = covered >= LEAST_COVERAGE
        targets[f"{design.name}: {MOST_PASSED}% passed"] = max(among(rates, "passed")).value <= MOST_PASSED
    for design in REFUSED:
        rates = measure(design, metrics=tuple(DECIDING))
        print(f"Refused, {design.name}: {min(among(rates, 'mean') + among(rates, 'difference'))}")
    print(f"{time.process_time():.0f} s of processor time")
    require(targets)


if __name__ == "__main__":
    main()
