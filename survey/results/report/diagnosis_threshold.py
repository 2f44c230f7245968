"""Whether high-confidence diagnoses reach the researcher's threshold."""

import math

from django.utils.text import capfirst

from scoring.stats.answer_intervals import against, flawless_cases_needed
from survey.results.analysis import Analysis
from survey.results.answer_estimates import GroupDiagnoses, RateEstimate, RateKey, threshold_keys
from survey.results.answer_metrics import positive_class
from survey.results.report.answer_tables import interval_note
from survey.results.report.blocks import Block, Cell, TableBlock, TextBlock, worded
from survey.results.report.verdicts import interval_cell
from survey.site.text import plural, reworded

VERDICTS = {"above": "Reached", "below": "Falls short", "inconclusive": "Inconclusive"}
CLAIMS = {"above": "it reaches {}", "below": "it falls short of {}", "inconclusive": "the study cannot tell"}


def blocks(analysis: Analysis, groups: list[tuple[str, GroupDiagnoses]], labels: list[str]) -> list[Block]:
    """The last group is all the readers."""
    threshold, noun = analysis.facts.study.diagnosis_threshold, analysis.facts.noun
    names = _names(analysis, labels)
    rows, intervals = [], []
    for group, own in groups:
        for key, name in names.items():
            n, interval, _ = own.rates[key]
            verdicts = [VERDICTS[against(interval.bounds(on_set), threshold)] for on_set in (True, False)]
            rows.append(
                [
                    group,
                    capfirst(name),
                    *(Cell(one, strong=True) for one in verdicts),
                    n,
                    interval_cell(interval, noun=noun),
                ]
            )
            intervals.append(interval)
    note = (
        f"Reached: the whole interval is at or above {threshold:g}%. Falls short: it is all below. Values are "
        f"means over the n readers who gave such answers. {interval_note(intervals, noun)}"
    )
    meaning = (
        "For an NPV here, choose the positive diagnosis in the study's task."
        if (positive := positive_class(analysis.facts)) is None
        else f"NPV is how often a {noun} was truly not {labels[positive]}, where a reader gave another diagnosis."
    )
    text = answer(analysis, groups[-1][1], labels)
    header = (analysis.factor, "Metric", f"On these {noun}s", "On new cases", "n", "Value, %")
    return [
        TextBlock(f"Do high-confidence answers reach {threshold:g}%?", text, meaning),
        TableBlock("Threshold", f"High-confidence answers against {threshold:g}%", header, rows, note, 4),
    ]


def _names(analysis: Analysis, labels: list[str]) -> dict[RateKey, str]:
    return {
        key: "accuracy" if key.diagnosis is None else f"NPV for {labels[key.diagnosis]}"
        for key in threshold_keys(analysis.facts)
    }


def answer(analysis: Analysis, everyone: GroupDiagnoses, labels: list[str]) -> str:
    threshold, noun = analysis.facts.study.diagnosis_threshold, analysis.facts.noun
    return " ".join(
        sentences(f"High-confidence {name}", everyone.rates[key], threshold, noun)
        for key, name in _names(analysis, labels).items()
    )


def sentences(name: str, rate: RateEstimate, threshold: float, noun: str) -> str:
    interval, bar = rate.interval, f"{threshold:g}%"
    if interval.estimate is None:
        return f"{name} has no value: no reader gave such an answer."
    opening = f"{name} was {worded(interval.estimate, 1)}% over {plural(rate.n, 'reader')}."
    if not interval.bounds(on_set=True):
        return f"{opening} That shows nothing yet. {interval.why}"
    on_set, on_new = (against(interval.bounds(own), threshold) for own in (True, False))
    first, second = (CLAIMS[outcome].format(bar) for outcome in (on_set, on_new))
    if not interval.bounds():
        return f"{opening} On these {noun}s, {first}. {reworded(interval.why, noun)}"
    cases, needed, why = round(rate.cases), flawless_cases_needed(threshold), ""
    if on_new == "inconclusive" and cases < needed < math.inf:
        why = f": it rests on about {plural(cases, 'case')}, and even a flawless result needs {needed}"
    if on_set == on_new and not why:
        return f"{opening} On these {noun}s and on new cases, {first}."
    return f"{opening} On these {noun}s, {first}. On new cases, {second}{why}."
