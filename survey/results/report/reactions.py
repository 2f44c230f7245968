"""The page on reaction times: who found the lesions, and how soon."""

import math
from collections.abc import Iterator

from scoring.files.baseline import BASELINE_READERS
from scoring.rules.clips.reactions import HORIZON_SECONDS
from scoring.rules.metrics import ALARM_RATE, REACTION
from scoring.stats.intervals import Interval
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results import by_condition
from survey.results.analysis import Analysis
from survey.results.group_names import EVERYONE
from survey.results.reaction_times import DEADLINES, ReactionTimes, Summary
from survey.results.report import reaction_figure
from survey.results.report.blocks import Block, Cell, TableBlock, TextBlock, worded
from survey.results.report.paired.answer import SEEN_BEFORE, conclusions
from survey.results.report.paired.words import (
    RESTRICTED,
    claims_of,
    condition_names,
    estimate_cell,
    in_sentence,
    number,
)
from survey.results.report.significance import pair_cell
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import plural

QUESTION = "How soon were lesions found?"
RULE = (
    "Time runs from a lesion's first visible video frame to the first point that finds it, even if it left and "
    f"came back. Misses are never dropped: they stay in every share, and in the restricted mean {RESTRICTED}."
)
MODELS = (
    "A model has no hand to move, and its computing time is not counted. One that marks much is soon by chance, so "
    "read its time beside its false alarms."
)


def blocks(study: StudyAnalysis) -> list[Block]:
    found = study.reaction_times
    if not study.first.facts.frame_set.lesions.any():
        return [TextBlock(QUESTION, "No clip has a lesion, so there is no reaction time.")]
    if not any(one.groups or one.models for one in found.values()):
        return [TextBlock(QUESTION, "The answer appears once a reader has finished.")]

    def of_condition(analysis: Analysis) -> list[Block]:
        own = found[analysis.facts.condition.name]
        tables = [table for table in (_summaries(own), _comparisons(own)) if table.rows]
        return [reaction_figure.by_group(own), *tables] if tables else []

    is_compared = study.is_paired and REACTION in study.comparison.measured
    paired: list[Block] = [reaction_figure.by_condition(study), _change(study)] if is_compared else []
    return [_answer(study, is_compared), *paired, *by_condition.blocks(of_condition)(study)]


def sentences(study: StudyAnalysis) -> Iterator[str]:
    if any(one.groups for one in study.reaction_times.values()):
        yield (
            "Reaction time ran from a lesion's first visible video frame to the first point that found it. Misses "
            "were censored at the end of follow-up, so curves give the cumulative share of all lesions found, with "
            "pointwise intervals as for sensitivity. Times were compared by the mean restricted to "
            f"{HORIZON_SECONDS:g} s, in which a miss or a later find counted as that."
        )
        if study.conditions[-1].is_second_look:
            yield SEEN_BEFORE


def _answer(study: StudyAnalysis, is_compared: bool) -> TextBlock:
    text, first = [], study.reaction_times[study.first.facts.condition.name]
    for own in study.reaction_times.values():
        if everyone := own.groups.get(None):
            who = "the one reader" if everyone.n == 1 else f"the {everyone.n} readers"
            opening = f"{own.analysis.facts.condition.get_name_display()}, {who}"
            text.append(f"{opening if study.is_paired else who.capitalize()} {_how_soon(everyone)}.")
    if is_compared:
        a, b = (
            number(REACTION, own)
            for own in study.comparison.metrics[REACTION].means(study.comparison.everyone)
        )
        text.append(f"Among those who read in both, the restricted mean went from {a} s to {b} s.")
        text += conclusions(study.comparison, [REACTION])
    rates = {one.name: one.metrics[ALARM_RATE] for one in first.analysis.model_comparisons}
    for name, one in first.models.items():
        text.append(f"{name} {_how_soon(one)}, with {worded(rates[name])} false alarms a minute.")
        if name in first.differences:
            group = first.analysis.reference_group + BASELINE_READERS[first.analysis.facts.condition.name]
            text.append(against_readers(first.differences[name], group))
    second_look = study.conditions[-1].is_second_look
    notes = [RULE, *[SEEN_BEFORE] * second_look, *[MODELS] * bool(first.models)]
    return TextBlock(QUESTION, " ".join(text), " ".join(notes))


def _how_soon(one: Summary) -> str:
    median, found = one.curve.median.estimate, f"{worded(one.found.estimate, 1)}%"
    if median == math.inf:
        return f"found {found} of the lesions, which is under half, so the median time is not reached"
    return f"found half of the lesions within {worded(median)} s of their appearing, and {found} in the end"


def against_readers(one: Interval, group: str) -> str:
    gap = one.estimate or 0
    way = "later" if gap > 0 else "sooner"
    opening = f"By the restricted mean it is {worded(abs(gap))} s {way} than the group {group}"
    on_cases, on_set = (
        bool(ends and ends[0] * ends[1] > 0) for ends in (one.bounds(), one.bounds(on_set=True))
    )
    if on_cases:
        return f"{opening}, which holds for new readers and new cases."
    if on_set:
        return f"{opening}, which holds for new readers of these clips, but is not shown for new cases."
    if one.bounds(on_set=True):
        return f"{opening}, which may be chance."
    return f"{opening}, whose readers are too few for an interval."


def _cell(one: Interval, decimals: int) -> Cell:
    def text(value: float | None) -> str:
        return "not reached" if value == math.inf else worded(value, decimals)

    def finite(value: float | None) -> float | str | None:
        return text(value) if value == math.inf else value

    lines, more = [], dict[str, float | str | None]()
    for claim, ends in (("these clips", one.bounds(on_set=True)), ("new cases", one.bounds())):
        if ends:
            to = f" to {text(ends[1])}" if ends[1] < math.inf else " or more" * (ends[0] < math.inf)
            lines.append(f"{claim}: {text(ends[0])}{to}")
            more |= {f"low on {claim}": finite(ends[0]), f"high on {claim}": finite(ends[1])}
    return Cell(finite(one.estimate), text(one.estimate), "\n".join(lines), more=more)


def _summaries(found: ReactionTimes) -> TableBlock:
    groups = {name: one for name, one in found.groups.items() if name is not None or len(found.groups) > 2}
    owners = [(f"{'Everyone' if name is None else name} (n = {one.n})", one) for name, one in groups.items()]
    owners += [(f"Model: {name}", one) for name, one in found.models.items()]
    each = [one for _, one in owners]
    rows = [
        ("Median (s)", *(_cell(one.curve.median, 2) for one in each)),
        ("Restricted mean (s)", *(_cell(one.mean, 2) for one in each)),
        *(
            (f"Found within {time:g} s (%)", *(_cell(one.curve.within(time), 1) for one in each))
            for time in DEADLINES
        ),
        ("Ever found (%)", *(_cell(one.found, 1) for one in each)),
    ]
    frames = found.analysis.facts.frame_set
    among = f" in {plural(frames.lesion_cases, 'case')}" if frames.cases_known else ""
    note = (
        f"Of {plural(int(frames.lesions.sum()), 'lesion')}{among}, with {CONFIDENCE_LEVEL} intervals for new readers "
        f"of these clips and of new cases. The median is the time by which half are found, and has no upper bound "
        f"where that may never happen. In the mean, {RESTRICTED}."
    )
    whys = dict.fromkeys(one.mean.why for one in each if one.mean.why)
    header = ("Metric", *(name for name, _ in owners))
    return TableBlock(
        "Reaction times", "Reaction times", header, rows if each else [], " ".join([note, *whys])
    )


def _comparisons(found: ReactionTimes) -> TableBlock:
    analysis = found.analysis
    column = list(analysis.metrics_by_name).index(REACTION)
    pairs = [pair for pair in analysis.pairs if pair.factor == "experience"]
    rows = [(f"{pair.a} minus {pair.b}", pair_cell(pair, column, 2)) for pair in pairs]
    for name, one in found.differences.items():
        rows.append((f"{name} minus {analysis.reference_group}", _cell(one, 2)))
    note = "A negative difference means that the first is sooner."
    if pairs:
        note += (
            " Groups are compared on these clips by the permutation test: below is p, with p after Holm's "
            "adjustment in brackets."
        )
    header = ("Comparison", "Difference in the restricted mean (s)")
    return TableBlock("Reaction differences", "Differences in reaction time", header, rows, note)


def _change(study: StudyAnalysis) -> TableBlock:
    comparison = study.comparison
    claims, rows = claims_of(comparison), []
    names = ["Everyone", *comparison.groups]
    for name, (group, members) in zip(names, comparison.file_groups.items(), strict=True):
        if members.any() and (group == EVERYONE or not members.all()):
            one, means = comparison.differences[group][REACTION], comparison.metrics[REACTION].means(members)
            rows.append(
                (name, one.n, *means, *(estimate_cell(REACTION, one, on_set) for on_set in claims.values()))
            )
    a, b = condition_names(comparison)
    note = (
        f"Restricted means in seconds, and {in_sentence(b)} minus {in_sentence(a)} with its {CONFIDENCE_LEVEL} "
        "interval and unadjusted p, by the test of the Conditions page."
    )
    header = (study.first.factor, "Readers", a, b, *claims)
    return TableBlock("Reaction by condition", "Change in reaction time", header, rows, note)
