"""How well readers and models did."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.alarms import alarms_per_minute
from scoring.rules.counts import Counts
from scoring.rules.metrics import METRICS, group_deviations, group_means, named, reader_metrics
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results.analysis import Analysis
from survey.results.captions import point_labels
from survey.results.protocol import how_devices_were_chosen
from survey.results.report import figures, verdicts
from survey.results.report.blocks import Block, Cell, FigureBlock, TableBlock, worded
from survey.results.report.citations import cite

MEANS = (
    "Means over readers, with the standard deviation below. TP to FN are counts, and the rest percentages."
)


def blocks(analysis: Analysis) -> list[Block]:
    factor, anyone = analysis.factor.lower(), analysis.included.any()
    return [
        _by_group(analysis),
        _intervals(analysis),
        FigureBlock(
            "figure-2-distributions",
            f"Distribution of TP, TN, FP and FN by {factor}",
            partial(figures.distributions, analysis) if anyone else None,
            "Bars give the share of a group's readers with each count, on one scale within a panel. "
            "Diamonds mark the means.",
        ),
        _by_device(analysis),
        FigureBlock(
            "figure-5-confusion",
            f"Confusion matrices by {factor} and device",
            partial(figures.confusion, analysis) if anyone else None,
            "Mean counts per reader. The shade is a cell's share of its row: TP and FN above, FP and TN below.",
        ),
        _adr(analysis),
        *_by_modality(analysis),
    ]


def mean_tables(analysis: Analysis) -> list[Block]:
    """Those of the page's tables that hold only means, and so are kept current as readers finish."""
    return [_by_group(analysis), _by_device(analysis), _adr(analysis), *_by_modality(analysis)]


def _columns(analysis: Analysis) -> list[str]:
    return [label.short for label in point_labels(analysis.facts.noun)]


def _note(analysis: Analysis) -> str:
    return MEANS + " Alarms/min is the false alarms in a minute of clips." * analysis.facts.study.has_clips


def _metrics(
    analysis: Analysis, counts: Counts, only: NDArray[np.bool_] | None = None
) -> NDArray[np.float64]:
    """The table's columns for each row of these counts, over all frames or over those that `only` marks."""
    frames = analysis.facts.frame_set
    metrics = reader_metrics(frames, counts, only)
    if not frames.timings:
        return metrics
    return np.column_stack([metrics, alarms_per_minute(frames, counts.fp, only)])


def _summarised(values: NDArray[np.float64]) -> list[Any]:
    """The number of readers, then each metric's mean over its deviation."""
    return [len(values), *mean_cells(values, [2] * values.shape[1])]


def mean_cells(values: NDArray[np.float64], decimals: Sequence[int]) -> list[Cell]:
    """Each column's mean over its deviation."""
    cells = zip(group_means(values).tolist(), group_deviations(values).tolist(), decimals, strict=True)
    return [
        Cell(mean, worded(mean, n), "" if math.isnan(sd) else worded(sd, n), more={"SD": sd})
        for mean, sd, n in cells
    ]


def _model_row(metrics: NDArray[np.float64]) -> Sequence[Any]:
    return [Cell(None, ""), *named(metrics[: len(METRICS)]).values(), *metrics[len(METRICS) :].tolist()]


def _by_group(analysis: Analysis) -> TableBlock:
    metrics = _metrics(analysis, analysis.counts)
    of_models = {one.model.name: _metrics(analysis, one.counts)[0] for one in analysis.models}
    rows = [[name, *_summarised(metrics[members])] for name, members in analysis.groups.items()]
    rows += [[f"Model: {name}", *_model_row(own)] for name, own in of_models.items()]
    if len(analysis.models) > 1:
        rows.append(["All models", *_summarised(np.array(list(of_models.values())))])
    title = f"Metrics by {analysis.factor.lower()}" + (", with the models" if analysis.models else "")
    return TableBlock("Table 3", title, (analysis.factor, "n", *_columns(analysis)), rows, _note(analysis))


def _intervals(analysis: Analysis) -> TableBlock:
    columns = {f"{name} (n = {analysis.groups[name].sum()})": own for name, own in analysis.intervals.items()}
    title = f"Group means with {CONFIDENCE_LEVEL} intervals"
    return verdicts.interval_table("Group intervals", title, analysis.facts.frame_set, columns)


def _by_device(analysis: Analysis) -> TableBlock:
    metrics = _metrics(analysis, analysis.counts)
    rows = [[name.title(), *_summarised(metrics[members])] for name, members in analysis.devices.items()]
    note = (
        f"{_note(analysis)} {how_devices_were_chosen(analysis)}, so devices may also differ in who used "
        f"them{cite('Table 6')}."
    )
    return TableBlock("Table 5", "Metrics by device", ("Device", "n", *_columns(analysis)), rows, note)


def _adr(analysis: Analysis) -> TableBlock:
    columns = {name.title(): members for name, members in analysis.devices.items()} | {
        "All": analysis.included
    }

    def cell(members: NDArray[np.bool_]) -> Cell:
        n = int(members.sum())
        return Cell(float(analysis.means(members)[METRICS.index("adr")]), below=f"n = {n}", more={"n": n})

    rows = [
        (name, *(cell(members & column) for column in columns.values()))
        for name, members in [*analysis.groups.items(), ("All", analysis.included)]
    ]
    cases = analysis.facts.frame_set.lesion_cases
    among = f"the {cases} cases" if analysis.facts.frame_set.cases_known else "the cases"
    note = f"Of {among} with a lesion, the percentage in which the reader found one; means over readers."
    if not analysis.facts.frame_set.cases_known:
        note += f" A {analysis.facts.noun} without a case counts here as a case of its own."
    return TableBlock(
        "Table 7", "Simulated adenoma detection rate (ADR)", (analysis.factor, *columns), rows, note
    )


def _by_modality(analysis: Analysis) -> list[TableBlock]:
    frames = analysis.facts.frame_set
    modality = np.array([frame.modality or "Not given" for frame in analysis.facts.frames])
    if set(modality) <= {"Not given"}:
        return []
    rows, sizes = [], []
    for name in sorted(set(modality.tolist())):
        only = modality == name
        metrics = _metrics(analysis, analysis.counts, only)
        rows += [[name, group, *_summarised(metrics[members])] for group, members in analysis.groups.items()]
        for one in analysis.models:
            rows.append(
                [name, f"Model: {one.model.name}", *_model_row(_metrics(analysis, one.counts, only)[0])]
            )
        sizes.append(f"{name}: {only.sum()} {frames.noun}s, {frames.lesions[only].sum()} lesions.")
    header = ("Modality", analysis.factor, "n", *_columns(analysis))
    return [
        TableBlock(
            "Modality", "Metrics by modality", header, rows, " ".join([_note(analysis), *sizes]), labels=2
        )
    ]
