"""The tables of paired differences: on the primary endpoints, on the other metrics, and by group."""

import math
from typing import Any

from scoring.rules.metrics import REACTION
from scoring.stats.differences import STANDARD
from scoring.stats.levels import CONFIDENCE_LEVEL, SIGNIFICANCE_LEVEL
from survey.results.captions import METRIC_LABELS
from survey.results.group_names import EVERYONE, file_name
from survey.results.paired.comparison import Comparison
from survey.results.report.blocks import Cell, TableBlock
from survey.results.report.paired.words import (
    RESTRICTED,
    claims_of,
    condition_names,
    estimate_cell,
    in_sentence,
    interval_cell,
    number,
)
from survey.site.text import reworded

NOBODY = "This appears once a reader has finished both conditions."
EXPLORATORY = "These are exploratory: p is not adjusted, and among so many some will be small by chance."
NARROWER = (
    "With few readers, the interval for new cases can be the narrower, since the Obuchowski-Rockette analysis gives "
    "it more degrees of freedom."
)


def primary_table(comparison: Comparison) -> TableBlock:
    a, b = map(in_sentence, condition_names(comparison))
    tests = len(comparison.primary)
    several = f"In brackets is p after Holm's adjustment for these {tests} tests, and bold marks one"
    note = (
        f"The difference is {b} minus {a}, among the readers included in both, with {CONFIDENCE_LEVEL} "
        f"intervals. {several if tests > 1 else 'Bold marks a p'} under {SIGNIFICANCE_LEVEL:g}. The study's task "
        "decides which endpoints are primary. If your protocol named others in advance, report those."
    )
    return _table(comparison, "Primary endpoints", comparison.primary, note)


def other_table(comparison: Comparison) -> TableBlock:
    others = [name for name in comparison.measured if name not in comparison.primary]
    return _table(comparison, "Other metrics", others, EXPLORATORY)


def _table(comparison: Comparison, title: str, metrics: list[str], note: str) -> TableBlock:
    claims, noun = claims_of(comparison), comparison.noun
    adjusted = {on_set: comparison.adjusted_p(on_set) for on_set in claims.values()}
    rows: list[list[Any]] = []
    whys: dict[str, None] = {}
    for name in metrics:
        one, means = (
            comparison.differences[EVERYONE][name],
            comparison.metrics[name].means(comparison.everyone),
        )
        fewer = f"n = {one.n}" if one.n < len(comparison.readings) else ""
        rows.append(
            [
                reworded(METRIC_LABELS[name].name, noun),
                *(Cell(mean, number(name, mean)) for mean in means),
                Cell(one.estimate, number(name, one.estimate, signed=True), fewer, more={"n": one.n}),
                *(interval_cell(name, one, on_set, p) for on_set, p in adjusted.items()),
            ]
        )
        if one.why and len(claims) > 1:
            whys[one.why] = None
        if one.n > 1 and math.isnan(one.set_p):
            whys[f"Where every reader's change is the same, there is no interval on these {noun}s."] = None
        if name == REACTION:
            whys[f"In the restricted mean, {RESTRICTED}."] = None
        if one.test == STANDARD and one.p < one.set_p:
            whys[NARROWER] = None
    header = ("Metric", *condition_names(comparison), "Difference", *claims)
    return TableBlock(title, title, header, rows, " ".join([note, *whys]), empty=NOBODY)


def group_table(comparison: Comparison) -> TableBlock:
    on_set = not comparison.a.facts.frame_set.cases_known
    rows = []
    for group, members in comparison.groups.items():
        own = comparison.differences[file_name(group, comparison.groups)]
        cells = (estimate_cell(name, own[name], on_set) for name in comparison.primary)
        rows += [(group, int(members.sum()), *cells)] if members.any() else []
    factor, claim = comparison.a.factor, f"of these {comparison.noun}s" if on_set else "and cases"
    header = (factor, "Readers", *(METRIC_LABELS[name].name for name in comparison.primary))
    note = (
        f"Each cell gives the difference, with its {CONFIDENCE_LEVEL} interval and p for new readers "
        f"{claim}. {EXPLORATORY} A change that is significant in one group "
        "and not in another does not show that the groups differ. conditions.csv has every metric by group."
    )
    return TableBlock("Change by group", f"Differences by {factor.lower()}", header, rows, note, empty=NOBODY)
