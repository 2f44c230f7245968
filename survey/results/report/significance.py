"""The permutation tests."""

import numpy as np

from scoring.stats.levels import SIGNIFICANCE_LEVEL
from scoring.stats.permutation import RESAMPLES, SEED
from survey.results.analysis import Analysis
from survey.results.captions import metric_labels
from survey.results.group_comparisons import GroupComparison
from survey.results.report.blocks import Block, Cell, TableBlock, worded, worded_p

NOTE = (
    "Each cell gives the difference of means and, below it, p with the Holm-adjusted p in brackets. Bold marks "
    f"an adjusted p under {SIGNIFICANCE_LEVEL:g}. Tests are two-sided, with {RESAMPLES:,} resamples (seed {SEED}), "
    "or exact where there are no more splits than that. Holm's adjustment is over the pairs in one row; the rows "
    "are not independent."
)


def blocks(analysis: Analysis) -> list[Block]:
    return [_table(analysis, "experience", analysis.factor.lower()), _table(analysis, "device", "device")]


def pair_cell(pair: GroupComparison, metric: int, decimals: int) -> Cell:
    p, adjusted = float(pair.p[metric]), float(pair.p_holm[metric])
    below = "" if np.isnan(p) else f"{worded_p(p)} ({worded_p(adjusted)})"
    more = {"p": p, "Holm-adjusted p": adjusted}
    difference = float(pair.difference[metric])
    return Cell(difference, worded(difference, decimals), below, adjusted < SIGNIFICANCE_LEVEL, more)


def _table(analysis: Analysis, factor: str, label: str) -> TableBlock:
    pairs = [pair for pair in analysis.pairs if pair.factor == factor]
    labels = metric_labels(analysis.facts.noun)
    header = ("Metric", *(f"{pair.a} minus {pair.b}" for pair in pairs))
    rows = [
        (labels[name].name, *(pair_cell(pair, index, labels[name].decimals) for pair in pairs))
        for index, name in enumerate(analysis.metrics_by_name)
        if pairs
    ]
    empty = "Tests appear once two groups have a complete reading."
    return TableBlock(f"Differences by {factor}", f"Differences by {label}", header, rows, NOTE, empty=empty)
