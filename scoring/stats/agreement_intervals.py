"""95% intervals for the readers' agreement, made as those of `bootstrap` are.

Readers vary by a jackknife, with one added extreme reader. Cases vary by a Bayesian bootstrap, with one added case.
"""

import math

import numpy as np

from scoring.rules.frames import FrameSet
from scoring.rules.reader_agreement import COEFFICIENTS, Values, Votes
from scoring.stats.bootstrap import (
    DRAWS,
    SEED,
    Draws,
    added_weights,
    mean_and_error,
    mean_of_readers,
    resampled,
    student_draws,
)
from scoring.stats.cases import by_case, typical_size
from scoring.stats.intervals import Interval, holding, no_cases, too_few_readers

# Each coefficient's lowest value, and the factor by which it is reported.
RANGES = {"percent": (0, 100), "kappa": (-1, 1), "ac1": (-1, 1)}


def agreement_intervals(items: FrameSet, votes: Votes) -> dict[str, Interval]:
    """By coefficient. `items` has an entry for each column of the votes: a frame or a lesion, in its case."""
    estimates = {name: float(value) for name, value in votes.coefficients().items()}
    if math.isnan(estimates["percent"]):
        return dict.fromkeys(COEFFICIENTS, Interval(None, why="Agreement needs two answers to one item."))
    readers, found = len(votes.given), {}
    too_few = too_few_readers(readers)
    without, chance = votes.coefficients(votes.without_each_reader()), votes.chance(votes.terms.sum(1))
    on_cases = _on_new_cases(items, votes) if items.cases_known and not too_few else None
    for name, estimate in estimates.items():
        if math.isnan(estimate):
            found[name] = Interval(None, why="Kappa is not defined where all answers are the same.")
            continue
        if too_few:
            found[name] = Interval(estimate, why=too_few)
            continue
        # Tukey's pseudo-values stand for each reader's own value. One changed answer moves that by `one_answer`.
        own = estimate + (readers - 1) * np.nan_to_num(estimate - without[name])
        one_answer = 2 / float(votes.terms[1].sum() * (1 - chance[name]))
        on_set = holding(_in_range(name, mean_of_readers(own, one_answer, False)), (estimate, estimate))
        if on_cases is None:
            found[name] = Interval(estimate, None, None, no_cases(items), *on_set)
            continue
        by_reader = mean_and_error(own)[1] * student_draws(SEED, DRAWS, readers - 1)
        draws = Draws(on_cases[name].low + by_reader, on_cases[name].high + by_reader)
        found[name] = Interval(estimate, *holding(_in_range(name, draws), on_set), "", *on_set)
    return {name: one.scaled(RANGES[name][1]) for name, one in found.items()}


def _on_new_cases(items: FrameSet, votes: Votes) -> dict[str, Draws]:
    """In the added case, readers are as divided as can be, or all give one answer: whichever moves a bound most."""
    cases = by_case(items, votes.terms)
    sums = resampled(cases[:, np.lexsort(cases.round(9))], SEED, DRAWS)
    weight = typical_size(cases[1]) * added_weights(SEED, DRAWS)[1]
    each = [votes.coefficients(sums + terms[:, None] * weight) for terms in _extreme_items(votes).T]
    by_name = {name: [one[name] for one in each] for name in COEFFICIENTS}
    return {name: Draws(np.fmin.reduce(own), np.fmax.reduce(own)) for name, own in by_name.items()}


def _extreme_items(votes: Votes) -> Values:
    """The terms of an item with each unanimous answer, and of one whose answers are split."""
    readers, unanimous = len(votes.given), np.eye(votes.categories)
    split = unanimous[[0, -1]].mean(0) if votes.ordered else unanimous.mean(0)
    terms = votes.terms_of(readers * np.column_stack([unanimous, split]))
    # Fewer readers than categories cannot agree less than not at all.
    return np.maximum(terms, 0)


def _in_range(name: str, draws: Draws) -> Draws:
    return Draws(*(np.clip(own, RANGES[name][0], 1) for own in (draws.low, draws.high)))
