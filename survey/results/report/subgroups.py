"""The page on subgroups: a table for each column of frames.csv."""

from collections.abc import Iterator
from functools import partial

from scoring.files.details import MOST_GROUPS
from scoring.rules.frames import FrameSet
from scoring.rules.metrics import ALARM_RATE
from scoring.stats.differences import AREAS
from scoring.stats.intervals import MIN_READERS, Interval, no_cases
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results import by_condition
from survey.results.analysis import Analysis
from survey.results.captions import METRIC_LABELS
from survey.results.report import procedure
from survey.results.report.blocks import Block, Cell, TableBlock, TextBlock, worded
from survey.results.report.citations import cite
from survey.results.report.paired.words import listed, metric_name
from survey.results.report.verdicts import interval_cell, worded_bounds
from survey.results.study_analysis import StudyAnalysis
from survey.results.subgroups import MAIN_METRICS, Subgroup, Summary
from survey.site.text import plural
from survey.studies.frame_columns import Column

DECIMALS = dict.fromkeys(AREAS, 3) | {ALARM_RATE: 2}
# The results text words this many columns, and every value of those that have this few.
WORDED_COLUMNS, WORDED_VALUES = 6, 4
FEW_CASES = 5
EXPLORATORY = (
    "Subgroups are exploratory: they are not tested against each other, nor adjusted for their number."
)


def blocks(study: StudyAnalysis) -> list[Block]:
    found = by_condition.blocks(partial(_tables, study))(study)
    left_out = [_why_not(column) for column in study.subgroups.columns if not column.splits]
    if left_out:
        rule = (
            f"Results are split by the columns of {study.uses.noun}s.csv that have 2 to {MOST_GROUPS} values."
        )
        found.append(TextBlock("Columns without a table", " ".join([rule, *left_out])))
    return found


def sentences(study: StudyAnalysis) -> Iterator[str]:
    if names := [column.name for column in study.subgroups.splitting]:
        noun = study.uses.noun
        yield (
            f"Results were split by {listed(names)}. The included readers were scored again on each subgroup's "
            f"{noun}s, with the rules, exclusions and intervals of the main analysis. A {noun} without a value was "
            f"in no subgroup. {EXPLORATORY}"
        )


def results(study: StudyAnalysis) -> Iterator[str]:
    for analysis in study.conditions:
        sizes = {name: int(members.sum()) for name, members in analysis.groups.items() if members.any()}
        if not sizes:
            continue
        group = (
            analysis.reference_group
            if analysis.reference_group in sizes
            else max(sizes, key=sizes.__getitem__)
        )
        splits = study.subgroups.of(analysis)[:WORDED_COLUMNS]
        each = [_sentence(study, at, column, own, group) for at, (column, own) in enumerate(splits)]
        if any(each):
            when = f" {procedure.when(analysis)}" if study.is_paired else ""
            claim = "new cases" if analysis.facts.frame_set.cases_known else f"these {study.uses.noun}s"
            lead = (
                f"Subgroups are given here for the {plural(sizes[group], 'reader')} in the group {group}{when}, "
                f"with {CONFIDENCE_LEVEL} intervals for new readers of {claim}."
            )
            yield " ".join(filter(None, [lead, *each]))


def _sentence(study: StudyAnalysis, at: int, column: Column, subgroups: list[Subgroup], group: str) -> str:
    """On the first of the main metrics that two of the subgroups have."""
    for metric in MAIN_METRICS:
        having = [(one, _interval(one.groups[group], metric)) for one in subgroups]
        having = [(one, own) for one, own in having if own.estimate is not None]
        if len(having) > 1:
            break
    else:
        return ""
    decimals, unit = DECIMALS.get(metric, 1), "" if metric in DECIMALS else "%"

    def phrase(one: Subgroup, own: Interval) -> str:
        bounds = worded_bounds(own.bounds(on_set=not one.frames.cases_known), decimals)
        return (
            f"{worded(own.estimate, decimals)}{unit} for {one.value} ({bounds}; {_size(study, one.frames)})"
        )

    if len(having) <= WORDED_VALUES:
        values = "was " + listed([phrase(*one) for one in having])
    else:
        having.sort(key=lambda pair: pair[1].estimate or 0)
        values = f"ranged from {phrase(*having[0])} to {phrase(*having[-1])}"
    return f"By {column.name}{cite(_key(at))}, mean {metric_name(metric)} {values}."


def _key(at: int) -> str:
    """A column's own name may hold what a sheet's cannot."""
    return f"Split {at + 1}"


def _interval(own: Summary, metric: str) -> Interval:
    return own.intervals.get(metric, Interval(None))


def _size(study: StudyAnalysis, frames: FrameSet) -> str:
    sizes = [plural(len(frames.case), study.uses.noun)]
    sizes += [plural(int(frames.lesions.sum()), "lesion")] * study.uses.masks
    return ", ".join(sizes + [plural(frames.cases, "case")] * frames.cases_known)


def _tables(study: StudyAnalysis, analysis: Analysis) -> list[Block]:
    return [_table(study, analysis, at, *split) for at, split in enumerate(study.subgroups.of(analysis))]


def _table(
    study: StudyAnalysis, analysis: Analysis, at: int, column: Column, subgroups: list[Subgroup]
) -> TableBlock:
    noun, groups = study.uses.noun, {name: own.n for name, own in subgroups[0].groups.items() if own.n}
    rows = []
    for one in subgroups:
        summaries = [*(one.groups[name] for name in groups), *one.models.values()]
        label = Cell(one.value, below=_size(study, one.frames))
        for metric in MAIN_METRICS:
            intervals = [_interval(own, metric) for own in summaries]
            if any(own.estimate is not None for own in intervals):
                cells = (interval_cell(own, DECIMALS.get(metric, 1), noun) for own in intervals)
                rows.append([label, METRIC_LABELS[metric].short, *cells])
                label = Cell(one.value)
    header = (
        column.name[0].upper() + column.name[1:],
        "Metric",
        *(f"{name} (n = {n})" for name, n in groups.items()),
        *(f"Model: {name}" for name in subgroups[0].models),
    )
    empty = "This appears once a reading is complete." if not groups else "No subgroup has a defined metric."
    note = " ".join(
        _notes(analysis.facts.frame_set, column, subgroups, min(groups.values(), default=MIN_READERS))
    )
    return TableBlock(_key(at), f"Results by {column.name}", header, rows, note, 2, empty)


def _notes(frames: FrameSet, column: Column, subgroups: list[Subgroup], fewest_readers: int) -> Iterator[str]:
    yield f"Means over readers, with {CONFIDENCE_LEVEL} intervals. A metric that a subgroup cannot measure has no row."
    if blank := column.cells.count(""):
        yield f"In no subgroup: {plural(blank, frames.noun)} without a value."
    if not frames.cases_known:
        yield no_cases(frames)
    elif any(0 < n < FEW_CASES for one in subgroups for n in (one.frames.cases, one.frames.lesion_cases)):
        yield f"Under {FEW_CASES} cases, or cases with a lesion, say next to nothing about new ones."
    if fewest_readers < MIN_READERS:
        yield f"An interval needs {MIN_READERS} readers."


def _why_not(column: Column) -> str:
    if len(column.values) < 2:
        return f"“{column.name}” has only one value."
    many = f"“{column.name}” has {len(column.values)} values"
    if column.numbers:
        return f"{many}, which are numbers and can be put in ranges."
    return f"{many}, and cannot be put in ranges: {why}." if (why := column.why_no_numbers) else f"{many}."
