"""The tables of subgroups."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from scoring.rules.frames import FrameSet
from scoring.rules.metrics import ALARM_RATE, METRICS, REACTION
from scoring.stats.differences import AREAS
from scoring.stats.intervals import Interval
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results import by_condition
from survey.results.analysis import Analysis
from survey.results.exports.sheets import Rows
from survey.results.study_analysis import StudyAnalysis
from survey.results.subgroups import MAIN_METRICS, Summary

ENDS = {
    "low": ("lower", "of new cases"),
    "high": ("upper", "of new cases"),
    "set_low": ("lower", "of these frames"),
    "set_high": ("upper", "of these frames"),
}
_SHARED = {
    "column": "The column of frames.csv",
    "value": "The value that the subgroup's frames have in it",
    "stimuli": "Frames in the subgroup",
    "lesions": "Lesions in them",
    "cases": "Cases that they come from. Empty unless every frame has a case",
}
MEANINGS = _SHARED | {
    f"{metric}_{end}": f"The {side} end of the {CONFIDENCE_LEVEL} interval of {metric}, for new readers {claim}"
    for metric in MAIN_METRICS
    for end, (side, claim) in ENDS.items()
}
MODEL_MEANINGS = _SHARED | {
    f"{metric}_{end}": f"The {ENDS[end][0]} end of the {CONFIDENCE_LEVEL} interval of {metric}, on new cases"
    for metric in MAIN_METRICS
    for end in ("low", "high")
}


def readers(study: StudyAnalysis) -> Rows:
    return by_condition.rows(partial(_readers, study))(study)


def _readers(study: StudyAnalysis, analysis: Analysis) -> Rows:
    metrics = list(analysis.metrics_by_name)
    yield ("column", "value", "experience", "n", *_header(study, metrics, ENDS))
    for column, subgroups in study.subgroups.of(analysis):
        for one in subgroups:
            for group, own in one.groups.items():
                yield (column.name, one.value, group, own.n, *_cells(study, one.frames, own, metrics, ENDS))


def models(study: StudyAnalysis) -> Rows:
    metrics = [name for name in study.subgroups.metrics if name in (*METRICS, ALARM_RATE, REACTION, *AREAS)]
    ends = ("low", "high")
    yield ("column", "value", "model", *_header(study, metrics, ends))
    for column, subgroups in study.subgroups.of(study.first):
        for one in subgroups:
            for model, own in one.models.items():
                yield (column.name, one.value, model, *_cells(study, one.frames, own, metrics, ends))


def _bounded(metrics: Sequence[str], ends: Iterable[str]) -> list[tuple[str, str]]:
    return [(metric, end) for metric in metrics if metric in MAIN_METRICS for end in ends]


def _header(study: StudyAnalysis, metrics: Sequence[str], ends: Iterable[str]) -> list[str]:
    return [
        *metrics,
        *map("_".join, _bounded(metrics, ends)),
        "stimuli",
        *["lesions"] * study.uses.masks,
        "cases",
    ]


def _cells(
    study: StudyAnalysis, frames: FrameSet, own: Summary, metrics: Sequence[str], ends: Iterable[str]
) -> list[Any]:
    return [
        *map(own.means.get, metrics),
        *(getattr(own.intervals.get(metric, Interval(None)), end) for metric, end in _bounded(metrics, ends)),
        len(frames.case),
        *[int(frames.lesions.sum())] * study.uses.masks,
        frames.cases if frames.cases_known else None,
    ]
