"""The verdict of `evaluate`, as one page and as text."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from django.template.loader import render_to_string

from scoring.baseline import Baseline
from survey.results.judging import FEW_CASES, VERDICT_WORDS, Judged
from survey.results.labels import METRIC_LABELS
from survey.results.report import style, verdicts
from survey.results.report.assembly import embedded, styles
from survey.results.report.blocks import Cell, Table, worded


def comparison(baseline: Baseline, judged: Judged) -> Table:
    readers = baseline.groups[baseline.reference]
    verdict = judged.verdict
    rows = [
        [
            METRIC_LABELS[name].name,
            Cell(None, worded(judged.metrics[name], 1)),
            verdicts.interval_cell(judged.readers[name]),
            verdicts.interval_cell(verdict.differences[name]),
            Cell(None, worded(percentile, 0)),
        ]
        for name, percentile in verdict.percentiles.items()
    ]
    header = (
        "Metric (%)",
        "Model",
        f"Readers {baseline.reference} (n = {len(readers.tp)})",
        "Difference",
        "Percentile among readers",
    )
    counts = ", ".join(f"{name.upper()} {judged.metrics[name]}" for name in ("tp", "tn", "fp", "fn"))
    return Table(
        "", "The model and the readers", header, rows, f"The model's counts: {counts}. {verdicts.METHOD}"
    )


def write_page(path: Path, baseline: Baseline, judged: Judged, output: str, notes: Sequence[str]) -> None:
    with TemporaryDirectory() as scratch, style.drawing():
        figures = [
            verdicts.forest([judged], baseline.reference),
            verdicts.froc_figure(baseline.frames, baseline.groups, [judged]),
        ]
        for figure in figures:
            if figure.drawing:
                style.save(figure.drawing, Path(scratch) / figure.key, png=False)
        pictures = embedded(Path(scratch))
    context = {
        "baseline": baseline,
        "judged": judged,
        "word": VERDICT_WORDS[judged.verdict.verdict],
        "output": output,
        "notes": notes,
        "blocks": [comparison(baseline, judged).for_page(), *(figure.for_page() for figure in figures)],
        "embedded": pictures,
        "styles": styles(),
    }
    path.write_text(render_to_string("baselines/verdict.html", context), "utf-8")


def as_text(baseline: Baseline, judged: Judged) -> list[str]:
    outcome, table = judged.verdict.verdict, comparison(baseline, judged).for_page()
    rows = [["", "Model", "Readers (95% interval)", "Difference (95% interval)", "Percentile"]]
    rows += [[f"{text} ({below})" if below else text for text, below, _ in row] for row in table["rows"]]
    return [
        f"Verdict against {baseline.title}: {outcome}",
        judged.sentence,
        "",
        *("  {:12}{:>6}{:>24}{:>27}{:>12}".format(*row) for row in rows),
        "",
        baseline.basis,
        *([FEW_CASES] if outcome == "non_inferior" else []),
    ]
