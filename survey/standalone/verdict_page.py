"""The verdicts of `evaluate`, as one page and as text."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from django.template import Context, Engine
from numpy.typing import NDArray

from scoring.evaluation import mean_reaction
from scoring.files.baseline import Baseline
from scoring.rules.clips.reactions import HORIZON_SECONDS
from scoring.rules.metrics import ALARM_RATE, REACTION
from scoring.stats.intervals import Interval
from scoring.stats.levels import CONFIDENCE_LEVEL
from scoring.stats.reaction_times import mean_difference, mean_interval
from survey.results.captions import METRIC_LABELS
from survey.results.model_comparison import VERDICT_WORDS, ModelComparison
from survey.results.report import style, verdicts
from survey.results.report.blocks import Cell, TableBlock, worded
from survey.results.report.embedding import embedded, styles
from survey.site.paths import FRONTEND

CENSORING = (
    f"In the mean reaction time, a miss or a later find counts as {HORIZON_SECONDS:g} s. "
    "It and the rate of false alarms decide no verdict."
)


class MetricRow(NamedTuple):
    name: str
    model: float | None
    readers: Interval
    difference: Interval
    percentile: float | None = None
    decimals: int = 1


def metric_rows(
    baseline: Baseline, comparison: ModelComparison, seconds: NDArray[np.float64] | None
) -> list[MetricRow]:
    """On clips, `seconds` is the model's (1, lesions) reaction times."""
    verdict = comparison.verdict

    def row(name: str, *rest: Any) -> MetricRow:
        values = comparison.metrics[name], comparison.readers[name], verdict.differences[name]
        return MetricRow(METRIC_LABELS[name].name, *values, *rest)

    rows = [row(name, percentile) for name, percentile in verdict.percentiles.items()]
    if seconds is None:
        return rows
    rows.append(row(ALARM_RATE, None, 2))
    if seconds.size:
        clips, readers = baseline.frames, baseline.seconds[baseline.reference]
        intervals = mean_interval(clips, readers), mean_difference(clips, readers, seconds)
        rows.append(
            MetricRow("Mean reaction time, s", mean_reaction(seconds)[REACTION], *intervals, decimals=2)
        )
    return rows


def metrics_table(baseline: Baseline, comparison: ModelComparison, rows: list[MetricRow]) -> TableBlock:
    readers, frames = baseline.groups[baseline.reference], baseline.frames
    cells = [
        [
            row.name,
            Cell(None, worded(row.model, row.decimals)),
            *(
                verdicts.interval_cell(one, row.decimals, frames.noun)
                for one in (row.readers, row.difference)
            ),
            Cell(None, worded(row.percentile, 0)),
        ]
        for row in rows
    ]
    header = (
        "Metric (%, unless said)" if frames.timings else "Metric (%)",
        "Model",
        f"Readers {baseline.reference} (n = {len(readers.tp)})",
        "Difference",
        "Percentile among readers",
    )
    counts = ", ".join(f"{name.upper()} {comparison.metrics[name]}" for name in ("tp", "tn", "fp", "fn"))
    notes = [f"The model's counts: {counts}.", *[CENSORING] * bool(frames.timings), verdicts.method(frames)]
    return TableBlock("", "The model and the readers", header, cells, " ".join(notes))


def write_page(
    path: Path,
    baseline: Baseline,
    comparison: ModelComparison,
    rows: list[MetricRow],
    output: str,
    notes: Sequence[str],
) -> None:
    with TemporaryDirectory() as scratch, style.drawing():
        figures = [
            verdicts.forest([comparison], baseline.reference),
            verdicts.froc_figure(baseline.frames, baseline.groups, [comparison]),
        ]
        for figure in figures:
            if figure.draw:
                style.save(figure.draw, Path(scratch) / figure.key, png=False)
        pictures = embedded(Path(scratch))
    context = {
        "baseline": baseline,
        "comparison": comparison,
        "on_set": _words(comparison.verdict.set_verdict),
        "on_new": _words(comparison.verdict.verdict) if baseline.frames.cases_known else "no claim",
        "output": output,
        "notes": notes,
        "blocks": [
            metrics_table(baseline, comparison, rows).for_page(),
            *(figure.for_page() for figure in figures),
        ],
        "embedded": pictures,
        "styles": styles(),
    }
    # The template engine alone needs no settings, as long as the templates print only text.
    engine = Engine([str(FRONTEND / "templates")], builtins=["survey.site.filters"])
    path.write_text(engine.get_template("baselines/verdict.html").render(Context(context)), "utf-8")


def as_text(baseline: Baseline, comparison: ModelComparison, rows: list[MetricRow]) -> list[str]:
    verdict, these = comparison.verdict, f"these {baseline.frames.noun}s"
    table = [["", "Model", "Readers", "Difference", "Percentile"]]
    for name, model, *pair, percentile, decimals in rows:
        values = (model, *(one.estimate for one in pair))
        table.append([name, *(worded(value, decimals) for value in values), worded(percentile, 0)])
        for on_set, claim in ((True, these), (False, "new cases")):
            bounds = (verdicts.worded_bounds(one.bounds(on_set), decimals) for one in pair)
            table.append([f"  {CONFIDENCE_LEVEL}, {claim}", "", *bounds, ""])
    width = max(20, *(len(row.name) for row in rows))
    return [
        f"Verdict against {baseline.title}, on {these}: {_words(verdict.set_verdict)}",
        f"Verdict against {baseline.title}, on new cases: {_words(verdict.verdict)}",
        *comparison.sentences,
        "",
        *("  {:{width}}{:>6}{:>16}{:>18}{:>12}".format(*row, width=width).rstrip() for row in table),
        "",
        baseline.basis,
    ]


def _words(outcome: str) -> str:
    return VERDICT_WORDS[outcome].lower()
