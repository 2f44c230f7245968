"""Each group's areas and rates of diagnoses with their intervals, and each model's areas."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.rules.diagnoses import Diagnoses, Rate
from scoring.stats.answer_intervals import Measure
from scoring.stats.intervals import Bounds, Interval
from survey.results.analysis import Analysis
from survey.results.answer_metrics import areas, confident_diagnoses, diagnoses_of, positive_class
from survey.results.facts import Facts
from survey.results.model_ratings import model_curves
from survey.studies.models import Condition

CLASS_RATES = {
    "sens": Diagnoses.sensitivity,
    "spec": Diagnoses.specificity,
    "ppv": Diagnoses.ppv,
    "npv": Diagnoses.npv,
}


class Area(NamedTuple):
    """`curve` is (corners, 2). `standard` is the Obuchowski-Rockette interval, where cases are many."""

    interval: Interval
    curve: NDArray[np.float64]
    standard: Bounds | None = None


class Areas(NamedTuple):
    """Those of `n` readers in a condition, or of a model. Readers without a `group` are all of them."""

    by_metric: dict[str, Area]
    condition: Condition | None = None
    group: str | None = None
    n: int | None = None
    model: str | None = None


class RateKey(NamedTuple):
    """`diagnosis` is the index of the class that the metric is of, if it is of one."""

    metric: str
    confident: bool = False
    diagnosis: int | None = None

    @property
    def order(self) -> tuple[bool, int]:
        return self.confident, -1 if self.diagnosis is None else self.diagnosis


class RateEstimate(NamedTuple):
    """`n` counts the readers who have it, and `cases` the equal cases that it rests on."""

    n: int
    interval: Interval
    cases: float = math.nan


class GroupDiagnoses(NamedTuple):
    """`confusion` is of all answers, under False, and of those with high confidence, if that was stated."""

    rates: dict[RateKey, RateEstimate]
    confusion: dict[bool, NDArray[np.intp]]


def reader_sets(analysis: Analysis) -> dict[str | None, NDArray[np.bool_]]:
    """Each group that has included readers, and then all of them together, under None."""
    sets = [*analysis.groups.items(), (None, analysis.included)]
    return {name: members for name, members in sets if members.any()}


def study_areas(conditions: list[Analysis]) -> list[Areas]:
    """Each group in each condition, then each model that gave scores, with the areas that readers have."""
    found, metrics = [], set[str]()
    for analysis in conditions:
        own = areas(analysis)
        metrics |= own.keys()
        measures = {metric: Measure.of(one.frames, one.source) for metric, one in own.items()}
        for name, members in reader_sets(analysis).items():
            theirs = {
                metric: Area(
                    one.of_readers(readers),
                    own[metric].source.mean_curve(readers),
                    one.standard_bounds(readers),
                )
                for metric, one in measures.items()
                if (readers := one.having(members & own[metric].applies)).any()
            }
            if theirs:
                found.append(Areas(theirs, analysis.facts.condition, name, int(readers.sum())))
    for scores in conditions[0].models:
        theirs = {
            metric: Area(Measure.of(roc.frames, roc).of_model(), roc.mean_curve(np.array([True])))
            for metric, roc in model_curves(conditions[0].facts, scores).items()
            if metric in metrics and roc.is_defined
        }
        if theirs:
            found.append(Areas(theirs, model=scores.model.name))
    return found


def group_diagnoses(analysis: Analysis) -> dict[str | None, GroupDiagnoses]:
    facts, every = analysis.facts, diagnoses_of(analysis.facts)
    rates = {
        RateKey("acc_answered"): every.among(every.answered).accuracy(),
        RateKey("no_answer"): every.share(~every.answered),
    }
    answers = {False: every}
    if confident := confident_diagnoses(facts, every):
        rates[RateKey("share", True)], answers[True] = confident
    for is_confident, own in answers.items():
        rates |= _rates(own, is_confident)
    sets, asked = reader_sets(analysis), every.readers
    found = {name: GroupDiagnoses({}, {}) for name, members in sets.items() if (members & asked).any()}
    for key, rate in rates.items():
        measure = Measure.of(facts.frame_set, rate)
        for name, group in found.items():
            readers = measure.having(sets[name])
            group.rates[key] = RateEstimate(
                int(readers.sum()), measure.of_readers(readers), measure.cases(readers)
            )
    for name, group in found.items():
        for is_confident, own in answers.items():
            theirs = own.among(sets[name][:, None])
            kappa, raters = theirs.kappa(), int(theirs.among(theirs.answered).readers.sum())
            estimate = Interval(None if math.isnan(kappa) else kappa)
            group.rates[RateKey("kappa", is_confident)] = RateEstimate(raters, estimate)
            group.confusion[is_confident] = theirs.confusion()
    return found


def _rates(answers: Diagnoses, is_confident: bool) -> Iterator[tuple[RateKey, Rate]]:
    yield RateKey("acc", is_confident), answers.accuracy()
    for diagnosis in range(answers.classes):
        for metric, rate in CLASS_RATES.items():
            yield RateKey(metric, is_confident, diagnosis), rate(answers, diagnosis)


def threshold_keys(facts: Facts) -> list[RateKey]:
    """The rates that are held to the study's threshold."""
    positive = positive_class(facts)
    return [RateKey("acc", True), *([] if positive is None else [RateKey("npv", True, positive)])]
