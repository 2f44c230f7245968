"""Differences between conditions, between groups and devices, and between models and readers."""

import math
from collections.abc import Iterator
from functools import partial

from scoring.rules.metrics import ALARM_RATE, REACTION
from scoring.stats.differences import AREAS, Difference
from scoring.stats.intervals import Interval, no_cases
from scoring.stats.levels import CONFIDENCE_LEVEL, SIGNIFICANCE_LEVEL
from survey.results.analysis import Analysis
from survey.results.group_comparisons import GroupComparison
from survey.results.group_names import EVERYONE
from survey.results.paired.comparison import Comparison
from survey.results.protocol import how_devices_were_chosen
from survey.results.report.blocks import worded_p
from survey.results.report.citations import cite
from survey.results.report.paired.answer import GIVE_CASES, caveats, conclusions
from survey.results.report.paired.words import UNITS, between, listed, metric_name, number, p_is
from survey.results.report.procedure import when
from survey.results.report.prose.phrases import MOST_LISTED, POINTS, each_condition, of_metric
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import plural, reworded

# The task fixes which metrics the text tests, so that none is picked by its result.
TESTED = ("sens", "spec", ALARM_RATE, REACTION, *AREAS, "diagnosis_acc")


def conditions(study: StudyAnalysis) -> Iterator[str]:
    comparison = study.comparison
    if not comparison.primary:
        yield "No reader has a result in both conditions, so they cannot be compared yet."
        return
    opening = (
        f"The conditions were compared in {plural(len(comparison.readings), 'reader')}"
        f"{cite('Primary endpoints', 'figure-reader-changes')}."
    )
    endpoints = (_endpoint(comparison, name) for name in comparison.primary)
    yield " ".join([opening, *endpoints, *conclusions(comparison, comparison.primary)])
    without_cases = no_cases(study.first.facts.frame_set)
    yield " ".join(
        without_cases if one == GIVE_CASES else reworded(one, comparison.noun) for one in caveats(comparison)
    )


def _endpoint(comparison: Comparison, name: str) -> str:
    one = comparison.differences[EVERYONE][name]
    a, b = (
        f"{number(name, mean)}{UNITS.get(name, '%')} {when(analysis)}"
        for mean, analysis in zip(
            comparison.metrics[name].means(comparison.everyone), (comparison.a, comparison.b), strict=True
        )
    )
    claims = "; ".join(filter(None, (_claim(comparison, name, one, on_set) for on_set in (False, True))))
    difference = number(name, one.estimate, signed=True) + UNITS.get(name, POINTS)
    return (
        f"Mean {metric_name(name)} was {a} and {b}, a difference of {difference}{claims and f' ({claims})'}."
    )


def _claim(comparison: Comparison, name: str, one: Difference, on_set: bool) -> str:
    low, high, p = (one.set_low, one.set_high, one.set_p) if on_set else (one.low, one.high, one.p)
    if math.isnan(p):
        return ""
    scope = f"new readers of these {comparison.noun}s" if on_set else "new readers and cases"
    adjusted = f", adjusted {p_is(comparison.adjusted_p(on_set)[name])}" * (len(comparison.primary) > 1)
    return f"{scope}: {CONFIDENCE_LEVEL} CI {between(name, low, high)}, {p_is(p)}{adjusted}"


def groups(study: StudyAnalysis) -> Iterator[str]:
    for factor in ("experience", "device"):
        yield from each_condition(study, partial(_factor, factor))


def _factor(factor: str, analysis: Analysis) -> Iterator[str]:
    pairs = [pair for pair in analysis.pairs if pair.factor == factor]
    if not pairs:
        return
    by = analysis.factor.lower() if factor == "experience" else factor
    adjusted = (
        ", with p-values Holm-adjusted over the pairs but not over the metrics"
        if len(pairs) > 1
        else ", with p-values not adjusted over the metrics"
    )
    cited = cite(f"Differences by {factor}", condition=analysis.facts.condition.name)
    yield f"Readers of these {analysis.facts.noun}s were compared by {by}{adjusted}{cited}."
    for column, name in enumerate(analysis.metrics_by_name):
        if name in TESTED:
            yield from _pairs([pair for pair in pairs if not math.isnan(pair.p_holm[column])], name, column)
    if factor == "device":
        yield f"{how_devices_were_chosen(analysis)}, so a difference between devices may be one between their users."


def _pairs(pairs: list[GroupComparison], name: str, column: int) -> Iterator[str]:
    def size(pair: GroupComparison) -> str:
        gap = number(name, abs(float(pair.difference[column])))
        return f"{gap}{UNITS.get(name, POINTS)}, {p_is(float(pair.p_holm[column]))}"

    def higher(pair: GroupComparison) -> str:
        high, low = (pair.a, pair.b) if pair.difference[column] > 0 else (pair.b, pair.a)
        return f"for {high} than for {low} (by {size(pair)})"

    shown = [pair for pair in pairs if pair.p_holm[column] < SIGNIFICANCE_LEVEL]
    others = [pair for pair in pairs if pair.p_holm[column] >= SIGNIFICANCE_LEVEL]
    if len(shown) > MOST_LISTED:
        yield f"Mean {metric_name(name)} differed in {len(shown)} of {len(pairs)} pairs."
    elif shown:
        yield f"Mean {metric_name(name)} was higher {listed([*map(higher, shown)])}."
    subject = f"No difference in {metric_name(name)} was shown"
    if len(others) == 1:
        yield f"{subject} between {others[0].a} and {others[0].b} (a gap of {size(others[0])})."
    elif others:
        least = worded_p(min(float(pair.p_holm[column]) for pair in others))
        yield f"{subject} in {'the other' if shown else 'any of the'} {len(others)} pairs (smallest p = {least})."


def models(study: StudyAnalysis) -> Iterator[str]:
    compared, noun = study.first.model_comparisons, study.uses.noun
    if not compared:
        return
    metrics = ("sens", "spec", *[ALARM_RATE] * study.uses.clips)
    readers = f"the group {study.first.reference_group}{f' {when(study.first)}' if study.is_paired else ''}"
    count, cited = plural(len(compared), "model"), cite("Verdicts", "figure-8-forest", "Model differences")
    has_readers = study.first.groups[study.first.reference_group].any()
    yield (
        f"The study compared {count} with {readers}{cited}."
        if has_readers
        else f"The study scored {count}, but {readers} had no readers to compare with{cited}."
    )
    for one in compared:
        own = [
            f"{metric_name(name)} {of_metric(name, Interval(one.metrics[name]), noun)}" for name in metrics
        ]
        gaps = [
            f"{of_metric(name, gap, noun, POINTS)} in {metric_name(name)}"
            for name in metrics
            if (gap := one.verdict.differences[name]).estimate is not None
        ]
        differences = f" Its difference from the readers' mean was {listed(gaps)}." if gaps else ""
        yield f"{one.name} had {listed(own)}.{differences}" + (f" {one.sentence}" if has_readers else "")
