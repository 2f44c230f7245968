"""The page on models."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from scoring.files.baseline import BASELINE_READERS
from scoring.rules.metrics import METRICS
from survey.results.analysis import Analysis
from survey.results.report import verdicts
from survey.results.report.blocks import Block, Cell, TableBlock


def model_blocks(analysis: Analysis) -> list[Block]:
    """`analysis` is of the study's first condition. Without points, there is nothing to hold a model to."""
    condition, comparisons = analysis.facts.condition, analysis.model_comparisons
    if not condition.takes_points:
        return []
    table = verdicts.verdict_table(comparisons, analysis.facts.noun)
    if not comparisons:
        return [table]
    when = BASELINE_READERS[condition.name]
    group = analysis.reference_group + when
    froc = verdicts.froc_figure(analysis.facts.frame_set, analysis.panels, comparisons)
    held, stamp = (f"Models are held to the readers{when}. ", f"Readers{when}") if when else ("", "")
    return [
        replace(table, note=held + table.note),
        replace(verdicts.forest(comparisons, group), stamp=stamp),
        replace(froc, note=held + froc.note, stamp=stamp),
        verdicts.difference_table(analysis.facts.frame_set, comparisons, group),
        _bare_means(analysis, group),
    ]


def _bare_means(analysis: Analysis, group: str) -> TableBlock:
    columns = [METRICS.index(name) for name in ("sens", "spec", "acc")]
    members = analysis.groups[analysis.reference_group]
    blank = Cell(None, "")
    rows: list[Sequence[Any]] = []
    for one, comparison in zip(analysis.models, analysis.model_comparisons, strict=True):
        answer = {True: "Yes", False: "No", None: "Cannot tell"}[comparison.reaches_baseline]
        model = one.model
        output = model.kind if model.threshold is None else f"{model.kind}, cut at {model.threshold:g}"
        values = one.metrics[columns].tolist()
        rows.append(
            (model.name, output, *values, Cell(answer, strong=True), len(one.points.frame), model.outside)
        )
    if rows:
        readers = (f"Readers: {group}", f"mean of {members.sum()}")
        rows.append((*readers, *analysis.means(members)[columns].tolist(), blank, blank, blank))
    header = (
        "Model",
        "Output",
        "Sens",
        "Spec",
        "Acc",
        "Reaches the baseline",
        "Points",
        "Outside own region",
    )
    note = (
        "A model reaches the baseline when its sensitivity, specificity and accuracy are all at least the "
        "readers' means. Models get no tolerance. Each predicted region gives one point, its centroid, "
        "which for a curved region can fall outside it."
    )
    return TableBlock("Model check", "Models against the bare means: the paper's test", header, rows, note, 2)
