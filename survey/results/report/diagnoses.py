"""The page on diagnoses: how often they were right, how they were confused, and how far readers agreed."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from survey.results import by_condition
from survey.results.analysis import Analysis
from survey.results.answer_estimates import CLASS_RATES, GroupDiagnoses, RateKey
from survey.results.answer_metrics import positive_class
from survey.results.report import diagnosis_threshold
from survey.results.report.answer_tables import METHOD, PAIRED, group_label, interval_note, shown_groups
from survey.results.report.blocks import Block, Cell, TableBlock, worded
from survey.results.report.verdicts import interval_cell
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import reworded
from survey.studies.texts import translated

EMPTY = "This appears once a reading with diagnoses is complete."
OVERALL = {
    RateKey("acc"): "Accuracy",
    RateKey("no_answer"): "No answer",
    RateKey("acc_answered"): "Accuracy of the answers given",
    RateKey("kappa"): "Fleiss' kappa",
    RateKey("share", True): "Share with high confidence",
    RateKey("acc", True): "Accuracy with high confidence",
    RateKey("kappa", True): "Fleiss' kappa with high confidence",
}
CLASS_HEADER = ("Sensitivity", "Specificity", "PPV", "NPV")

Groups = list[tuple[str, GroupDiagnoses]]


def blocks(study: StudyAnalysis) -> list[Block]:
    return by_condition.blocks(partial(_condition_blocks, study))(study)


def sentences(study: StudyAnalysis) -> Iterator[str]:
    yield (
        f"A {study.uses.noun} left without a diagnosis counts against accuracy, sensitivity and specificity, and is "
        "in no predictive value. Fleiss' kappa is over the answers given, in Gwet's form for missing ratings."
    )
    yield f"Rates of diagnoses are means over readers. {reworded(METHOD, study.uses.noun)}"
    if any("confident_acc" in one.metrics_by_name for one in study.conditions):
        facts = study.first.facts
        npv = (
            ""
            if (positive := positive_class(facts)) is None
            else f" and NPV for {diagnosis_labels(study.first)[positive]}"
        )
        yield (
            f"High-confidence accuracy{npv} counted as reaching {facts.study.diagnosis_threshold:g}% where the "
            "interval's lower end did."
        )


def diagnosis_labels(analysis: Analysis) -> list[str]:
    return [translated(one["label"], "en") or one["value"] for one in analysis.facts.condition.diagnoses]


def _condition_blocks(study: StudyAnalysis, analysis: Analysis) -> list[Block]:
    own = study.diagnoses[analysis.facts.condition.name]
    groups = [(group_label(name), own[name]) for name in shown_groups(own)]
    found: list[Block] = [
        _overall(groups, study.is_paired, study.uses.noun),
        _by_class(analysis, groups, False),
        _confusion(analysis, groups, False),
    ]
    if groups and True in groups[0][1].confusion:
        first = diagnosis_threshold.blocks(analysis, groups, diagnosis_labels(analysis))
        return [*first, *found, _by_class(analysis, groups, True), _confusion(analysis, groups, True)]
    return found


def _overall(groups: Groups, is_paired: bool, noun: str) -> TableBlock:
    def cell(key: RateKey, own: GroupDiagnoses) -> Cell:
        interval = own.rates[key].interval
        return Cell(interval.estimate) if key.metric == "kappa" else interval_cell(interval, noun=noun)

    keys = [key for key in OVERALL if groups and key in groups[0][1].rates]
    rows = [[OVERALL[key], *(cell(key, own) for _, own in groups)] for key in keys]
    header = ["Metric", *(f"{name} (n = {own.rates[RateKey('acc')].n})" for name, own in groups)]
    note = (
        f"Means over readers, in percent. Accuracy and the shares are of all {noun}s, "
        "answered or not. Kappa is the readers' agreement with each other beyond chance, right or wrong, over the "
        "answers given: 1 is complete, and 0 is chance. "
    ) + interval_note((own.rates[key].interval for key in keys for _, own in groups), noun)
    note += f" {PAIRED}" * is_paired
    return TableBlock("Diagnosis table", "Accuracy and agreement", header, rows, note, empty=EMPTY)


def _by_class(analysis: Analysis, groups: Groups, confident: bool) -> TableBlock:
    def cell(own: GroupDiagnoses, key: RateKey) -> Cell:
        n, interval, _ = own.rates[key]
        fewer = 0 < n < own.rates[RateKey("acc")].n
        return Cell(
            interval.estimate, worded(interval.estimate, 1), f"n = {n}" if fewer else "", more={"n": n}
        )

    rows = [
        [name, label, *(cell(own, RateKey(metric, confident, at)) for metric in CLASS_RATES)]
        for name, own in groups
        for at, label in enumerate(diagnosis_labels(analysis))
    ]
    counted = (
        "Only high-confidence answers count."
        if confident
        else "A missing answer counts against sensitivity and specificity, and is in neither predictive value."
    )
    note = (
        f"Each diagnosis against all the others, as means over readers, in percent. {counted} Where some readers "
        "have no value, n counts the rest. The intervals are in diagnoses.csv."
    )
    key, title = (
        ("Confident classes", "Each diagnosis, with high confidence")
        if confident
        else ("Classes", "Each diagnosis")
    )
    return TableBlock(key, title, (analysis.factor, "Diagnosis", *CLASS_HEADER), rows, note, 2, EMPTY)


def _confusion(analysis: Analysis, groups: Groups, confident: bool) -> TableBlock:
    labels, rows = diagnosis_labels(analysis), []
    given = labels if confident else [*labels, "No answer"]
    for name, own in groups:
        for true, counts in enumerate(own.confusion[confident][:, : len(given)].tolist()):
            cells: list[Any] = [Cell(count, strong=at == true) for at, count in enumerate(counts)]
            rows.append([name, labels[true], *cells])
    key, title = "Confusion matrix", "Confusion matrix"
    if confident:
        key, title = "Confident confusion", "Confusion matrix, with high confidence"
    note = "Answers summed over readers. A row is the true diagnosis, and a column the one given. Right ones are bold."
    return TableBlock(key, title, (analysis.factor, "True diagnosis", *given), rows, note, 2, EMPTY)
