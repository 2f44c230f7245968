"""Readers' ratings and diagnoses."""

from collections.abc import Iterable, Iterator

from survey.results.analysis import Analysis
from survey.results.answer_estimates import Areas, RateKey
from survey.results.report import diagnosis_threshold
from survey.results.report.answer_tables import shown_groups
from survey.results.report.blocks import worded
from survey.results.report.citations import cite
from survey.results.report.diagnoses import diagnosis_labels
from survey.results.report.paired.words import listed, metric_name
from survey.results.report.prose.phrases import (
    MOST_LISTED,
    each_condition,
    lacking,
    of_metric,
    readers_in,
    with_intervals,
)
from survey.results.study_analysis import StudyAnalysis


def _listed_groups(groups: Iterable[str | None]) -> list[str | None]:
    shown = shown_groups(groups)
    return shown if len(shown) <= MOST_LISTED + 1 else [None]


def ratings(study: StudyAnalysis) -> Iterator[str]:
    def areas(one: Areas) -> str:
        return listed(
            [
                f"{metric_name(name)} was {of_metric(name, area.interval, study.uses.noun)}"
                for name, area in one.by_metric.items()
            ]
        )

    def sentences(analysis: Analysis) -> Iterator[str]:
        own = {one.group: one for one in study.areas if one.condition == analysis.facts.condition}
        for group in _listed_groups(own):
            yield f"For {readers_in(group, own[group].n or 0)}, mean {areas(own[group])}."

    if study.areas:
        opening = (
            f"Ratings were summarised by the areas under their curves{cite('Area table', 'figure-roc')}."
        )
        missing = lacking(
            (name, area.interval) for one in study.areas for name, area in one.by_metric.items()
        )
        yield f"{opening} {missing}".strip()
        yield from each_condition(study, sentences)
        yield " ".join(f"For {one.model}, {areas(one)}." for one in study.areas if one.model is not None)


def diagnoses(study: StudyAnalysis) -> Iterator[str]:
    noun = study.uses.noun

    def sentences(analysis: Analysis) -> Iterator[str]:
        condition = analysis.facts.condition.name
        own = study.diagnoses[condition]
        if not (groups := _listed_groups(own)):
            return
        accuracy = {group: own[group].rates[RateKey("acc")] for group in groups}
        values = [
            f"{with_intervals(one.interval, noun)} for {readers_in(group, one.n)}"
            for group, one in accuracy.items()
        ]
        yield f"Mean accuracy of the diagnoses{cite('Diagnosis table', condition=condition)} was {listed(values)}."
        yield lacking(("diagnosis_acc", one.interval) for one in accuracy.values())
        everyone = own[groups[-1]]
        if (kappa := everyone.rates[RateKey("kappa")].interval.estimate) is not None:
            yield f"Fleiss' kappa between the readers was {worded(kappa)}."
        if True in everyone.confusion:
            threshold = analysis.facts.study.diagnosis_threshold
            yield f"High-confidence answers were held to {threshold:g}%{cite('Threshold', condition=condition)}."
            yield diagnosis_threshold.answer(analysis, everyone, diagnosis_labels(analysis))

    return each_condition(study, sentences)
