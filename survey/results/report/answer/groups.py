"""Whether the groups differ. The p-values are those of the tables of comparisons, so that the two never disagree."""

from typing import NamedTuple

import numpy as np

from scoring.rules.metrics import group_means
from scoring.stats.levels import SIGNIFICANCE_LEVEL
from survey.results.report.answer.estimates import Estimates
from survey.results.report.answer.words import name_of, quoted, value
from survey.results.report.paired.words import listed


class GroupTest(NamedTuple):
    metric: str
    groups: tuple[str, str]
    gap: float
    p: float


def tests(estimates: Estimates) -> list[GroupTest]:
    """With p adjusted over the pairs on one endpoint."""
    first = estimates.first
    return [
        GroupTest(name, (pair.a, pair.b), abs(float(pair.difference[column])), float(pair.p_holm[column]))
        for column, name in enumerate(first.metrics_by_name)
        for pair in first.pairs
        if name in estimates.metrics and pair.factor == "experience" and not np.isnan(pair.p[column])
    ]


def sentence(estimates: Estimates) -> str:
    first, tested = estimates.first, tests(estimates)
    if not tested:
        return f"Comparing groups by {first.factor.lower()} needs readers in two of them." * bool(
            estimates.metrics
        )
    shown, unshown = [], []
    for name in estimates.metrics:
        if not (own := [one for one in tested if one.metric == name]):
            continue
        clearest = min(own, key=lambda one: (one.p, -one.gap))
        if clearest.p >= SIGNIFICANCE_LEVEL:
            unshown.append(name_of(name))
            continue
        means = (group_means(first.metrics_by_name[name][first.groups[group]]) for group in clearest.groups)
        a, b = (
            f"{value(name, float(mean))} for {quoted(group)}"
            for mean, group in zip(means, clearest.groups, strict=True)
        )
        shown.append(f"in {name_of(name)} ({a} against {b})")
    rest = f"did not show a difference in {listed(unshown, 'or')}, which does not rule one out"
    if not shown:
        return f"Tests between the groups {rest}."
    which = "some" if len({one.groups for one in tested}) > 1 else "the"
    return f"On these {first.facts.noun}s, {which} groups differ {listed(shown)}" + (
        f"; the tests {rest}." if unshown else "."
    )


def caveat(estimates: Estimates) -> str:
    tested = tests(estimates)
    are_several = len({one.metric for one in tested}) > 1
    if len({one.groups for one in tested}) < 2:
        return "Tests between the groups are not adjusted for the number of endpoints." * are_several
    return (
        f"Tests between groups are Holm-adjusted over the pairs{' but not over the endpoints' * are_several}, "
        "and any pair named is the clearest."
    )
