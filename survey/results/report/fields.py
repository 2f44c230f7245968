"""Results by centre, or by whatever else the readers' links carried."""

from scoring.stats.intervals import Panel, group_intervals
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results.analysis import Analysis
from survey.results.by_field import splits
from survey.results.captions import metric_labels
from survey.results.group_comparisons import Members
from survey.results.report import verdicts
from survey.results.report.blocks import Block, TableBlock
from survey.results.report.performance import mean_cells
from survey.results.report.prose.phrases import reasons
from survey.studies.models import Question

WITH_INTERVALS = ("sens", "spec")
EMPTY = "This table appears once a reading is complete."


def blocks(analysis: Analysis) -> list[Block]:
    tables = [*[_intervals] * analysis.facts.condition.takes_points, _means]
    return [
        table(analysis, field, values, f"Field {number}")
        for number, (field, values) in enumerate(splits(analysis), 1)
        for table in tables
    ]


def _intervals(analysis: Analysis, field: Question, values: Members, key: str) -> TableBlock:
    frames, counts = analysis.facts.frame_set, analysis.counts
    rows, whys = [], list[str]()
    for value, members in values.items():
        own = group_intervals(frames, Panel(counts.tp[members], counts.fp[members]), WITH_INTERVALS).values()
        rows.append(
            [value, int(members.sum()), *(verdicts.interval_cell(one, 1, frames.noun) for one in own)]
        )
        whys += [one.why for one in own if one.why]
    return TableBlock(
        f"{key} intervals",
        f"Sensitivity and specificity by {field.name.lower()}, with {CONFIDENCE_LEVEL} intervals",
        (field.name, "n", *(metric_labels(frames.noun)[name].name for name in WITH_INTERVALS)),
        rows,
        " ".join([verdicts.method(frames), *(["Where there is none:", reasons(whys)] if whys else [])]),
        empty=EMPTY,
    )


def _means(analysis: Analysis, field: Question, values: Members, key: str) -> TableBlock:
    labels = list(map(metric_labels(analysis.facts.noun).__getitem__, analysis.metrics_by_name))
    is_grouping = field.key == analysis.facts.study.group_by
    reference = {} if is_grouping else {analysis.reference_group: analysis.groups[analysis.reference_group]}
    rows = []
    for value, members in values.items():
        own = analysis.all_metrics[members]
        cells = mean_cells(own, [label.decimals for label in labels])
        rows.append([value, len(own), *(int((members & one).sum()) for one in reference.values()), *cells])
    note = "Means over the included readers, with the standard deviation below."
    if reference:
        note += f" They are not adjusted for {analysis.factor.lower()}, in which the rows may differ."
    header = (field.name, "n", *(f"Of whom {name}" for name in reference), *(label.short for label in labels))
    return TableBlock(f"{key} means", f"Metrics by {field.name.lower()}", header, rows, note, empty=EMPTY)
