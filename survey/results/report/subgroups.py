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
from survey.results.report.blocks import Block, Cell, TableBlock, TextBlock
from survey.results.report.citations import cite
from survey.results.report.paired.words import listed, metric_name
from survey.results.report.prose.phrases import each_condition, of_metric, readers_in
from survey.results.report.verdicts import interval_cell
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
    left_out = [
        _why_not(column, column.name in study.study.cut_points)
        for column in study.subgroups.columns
        if not column.splits
    ]
    if left_out:
        rule = (
            f"Results are split by the columns of {study.uses.noun}s.csv that have 2 to {MOST_GROUPS} values."
        )
        found.append(TextBlock("Columns without a table", " ".join([rule, *left_out])))
    return found


def sentences(study: StudyAnalysis) -> Iterator[str]:
    if names := [column.heading for column in study.subgroups.splitting]:
        noun = study.uses.noun
        yield (
            f"Results were split by {listed(names)}. The included readers were scored again on each subgroup's "
            f"{noun}s, with the rules, exclusions and intervals of the main analysis. A {noun} without a value was "
            f"in no subgroup. {EXPLORATORY}"
        )


def results(study: StudyAnalysis) -> Iterator[str]:
    if paragraphs := list(each_condition(study, partial(_results, study))):
        yield from (*paragraphs, EXPLORATORY)


def _results(study: StudyAnalysis, analysis: Analysis) -> Iterator[str]:
    sizes, group = {name: int(own.sum()) for name, own in analysis.groups.items()}, analysis.reference_group
    if not sizes.get(group):
        group = max(sizes, key=sizes.__getitem__)
    for at, (column, subgroups) in enumerate(study.subgroups.of(analysis)[:WORDED_COLUMNS]):
        if values := _values(study, subgroups, group):
            cited = cite(_key(at), condition=analysis.facts.condition.name)
            yield f"By {column.heading}{cited}, in {readers_in(group, sizes[group])}, mean {values}."


def _values(study: StudyAnalysis, subgroups: list[Subgroup], group: str) -> str:
    """Of the first main metric that two of the subgroups have."""
    for metric in MAIN_METRICS:
        having = [(one, _interval(one.groups[group], metric)) for one in subgroups]
        having = [(one, own) for one, own in having if own.estimate is not None]
        if len(having) > 1:
            break
    else:
        return ""

    def phrase(one: Subgroup, own: Interval) -> str:
        size = " in ".join(_size(one.frames, metric))
        return f"{of_metric(metric, own, study.uses.noun)} for {one.value} ({size})"

    if len(having) <= WORDED_VALUES:
        return f"{metric_name(metric)} was {listed([phrase(*one) for one in having])}"
    having.sort(key=lambda pair: pair[1].estimate or 0)
    return f"{metric_name(metric)} ranged from {phrase(*having[0])} to {phrase(*having[-1])}"


def _key(at: int) -> str:
    """A column's own name may hold what a sheet's cannot."""
    return f"Split {at + 1}"


def _interval(own: Summary, metric: str) -> Interval:
    return own.intervals.get(metric, Interval(None))


def _size(frames: FrameSet, metric: str) -> list[str]:
    """What the metric rests on."""
    if metric == "sens":
        size, cases = plural(int(frames.lesions.sum()), "lesion"), frames.lesion_cases
    else:
        size, cases = plural(len(frames.case), frames.noun), frames.cases
    return [size, *[plural(cases, "case")] * frames.cases_known]


def _tables(study: StudyAnalysis, analysis: Analysis) -> list[Block]:
    return [_table(study, analysis, at, *split) for at, split in enumerate(study.subgroups.of(analysis))]


def _table(
    study: StudyAnalysis, analysis: Analysis, at: int, column: Column, subgroups: list[Subgroup]
) -> TableBlock:
    noun, groups = study.uses.noun, {name: own.n for name, own in subgroups[0].groups.items() if own.n}
    rows = []
    for one in subgroups:
        summaries = [*(one.groups[name] for name in groups), *one.models.values()]
        for metric in MAIN_METRICS:
            intervals = [_interval(own, metric) for own in summaries]
            if any(own.estimate is not None for own in intervals):
                cells = (interval_cell(own, DECIMALS.get(metric, 1), noun) for own in intervals)
                name = Cell(METRIC_LABELS[metric].short, below="\n".join(_size(one.frames, metric)))
                rows.append([one.value, name, *cells])
    header = (
        column.heading[0].upper() + column.heading[1:],
        "Metric",
        *(f"{name} (n = {n})" for name, n in groups.items()),
        *(f"Model: {name}" for name in subgroups[0].models),
    )
    empty = "This appears once a reading is complete." if not groups else "No subgroup has a defined metric."
    note = " ".join(
        _notes(analysis.facts.frame_set, column, subgroups, min(groups.values(), default=MIN_READERS))
    )
    return TableBlock(_key(at), f"Results by {column.heading}", header, rows, note, 2, empty)


def _notes(frames: FrameSet, column: Column, subgroups: list[Subgroup], fewest_readers: int) -> Iterator[str]:
    yield f"Means over readers, with {CONFIDENCE_LEVEL} intervals. A metric that a subgroup cannot measure has no row."
    if blank := column.cells.count(""):
        yield f"In no subgroup: {plural(blank, frames.noun)} without a value."
    if not frames.cases_known:
        yield no_cases(frames)
    elif any(0 < n < FEW_CASES for one in subgroups for n in (one.frames.cases, one.frames.lesion_cases)):
        yield f"A row that rests on under {FEW_CASES} cases says next to nothing about new ones."
    if fewest_readers < MIN_READERS:
        yield f"An interval needs {MIN_READERS} readers."


def _why_not(column: Column, has_ranges: bool) -> str:
    if len(column.values) < 2:
        return f"“{column.heading}” has only one value."
    many = f"“{column.heading}” has {len(column.values)} values"
    if column.numbers:
        return f"{many}, " + (
            "so only its ranges are shown." if has_ranges else "which are numbers and can be put in ranges."
        )
    return f"{many}, and cannot be put in ranges: {why}." if (why := column.why_no_numbers) else f"{many}."
