"""The files that are exported, and which studies have each."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from survey.ai.prompt_export import PROMPT_COLUMNS, prompt_rows
from survey.results import by_condition, by_field
from survey.results.exports import (
    answers,
    calibration,
    clip_lesions,
    fatigue,
    late,
    model_pairs,
    mrmc,
    paired,
    participants,
    points,
    qualtrics,
    questionnaire,
    raw,
    reaction_times,
    reader_agreement,
    readings,
    sheets,
    spss,
    subgroups,
)
from survey.results.exports.sheets import Rows
from survey.results.models import Layer
from survey.results.study_analysis import StudyAnalysis
from survey.results.uses import Uses
from survey.site.text import reworded


class Export(NamedTuple):
    """A table. `own` explains the columns that the dictionary lacks, or that mean something else here.

    `api` is the layer from which the API serves it as a table. Every export is also a file there.
    `described` explains the columns that follow from the researcher's own words.
    """

    rows: Callable[[StudyAnalysis], Rows]
    row_is: str
    own: dict[str, str] = {}
    in_workbook: bool = True
    applies: Callable[[Uses], bool] = lambda uses: True
    api: Layer | None = None
    described: Callable[[StudyAnalysis], dict[str, str]] = lambda study: {}


class FileSet(NamedTuple):
    """Files in another program's layout. `names` says what each is for."""

    write: Callable[[StudyAnalysis, Path], None]
    names: dict[str, str]
    applies: Callable[[Uses], bool]


def _has_points(uses: Uses) -> bool:
    return uses.points


def _has_points_on_clips(uses: Uses) -> bool:
    return uses.points and uses.clips


def _paired(rows: Callable[[StudyAnalysis], Rows], row_is: str) -> Export:
    return Export(rows, row_is, paired.MEANINGS, applies=lambda uses: uses.conditions, api=Layer.STATISTICS)


def _prompts(study: StudyAnalysis) -> Rows:
    scores = next((one for one in study.first.models if one.model.shown_as_prompts), None)
    return prompt_rows(study.conditions[1].facts.condition, study.first.facts.frames, scores)


_MEANS = {name: f"Mean {name.upper()} per included reader" for name in ("tp", "tn", "fp", "fn")}

EXPORTS = {
    "conditions": _paired(
        paired.conditions, "the difference between the conditions, for a group and a metric"
    ),
    "reader_changes": _paired(paired.reader_changes, "a reader's change in a metric")._replace(api=None),
    "answer_changes": _paired(
        paired.answer_changes, "a kind of answer that changed, with or without a prompt"
    ),
    "order_effects": _paired(paired.order_effects, "an effect of the order on a metric")._replace(
        applies=lambda uses: uses.arms
    ),
    "dropout": _paired(paired.arms, "an arm, with how far its participants got"),
    "groups": Export(
        by_condition.rows(sheets.groups), "a group, with the means of its included readers", api=Layer.SCORES
    ),
    "readers": Export(by_condition.rows(sheets.readers), "a reading", api=Layer.SCORES),
    "answers": Export(participants.answers, "a question answered, or a choice ticked"),
    "questionnaire": Export(
        questionnaire.rows,
        questionnaire.ROW_IS,
        {"status": "That of the reader's worst reading: included, outlier, partial or excluded"},
        applies=lambda uses: uses.questionnaire,
        api=Layer.STATISTICS,
        described=questionnaire.meanings,
    ),
    "fields": Export(
        by_condition.rows(by_field.rows),
        by_field.ROW_IS,
        by_field.MEANINGS,
        applies=lambda uses: uses.fields,
        api=Layer.STATISTICS,
    ),
    "comparisons": Export(
        by_condition.rows(sheets.comparisons), "a pair of groups and a metric", api=Layer.STATISTICS
    ),
    "models": Export(
        by_condition.rows(sheets.models),
        "a model",
        {"condition": "The condition of the readers that the model is held to"},
        applies=_has_points,
        api=Layer.STATISTICS,
    ),
    "intervals": Export(
        by_condition.rows(sheets.intervals),
        "a group's mean, or a model's difference from it, on a metric",
        {"metric": "The metric", "model": "If given, the row is this model minus the group's mean"},
        applies=_has_points,
    ),
    "model_pairs": Export(
        model_pairs.rows,
        "a pair of the study's own models and a metric",
        model_pairs.MEANINGS,
        applies=_has_points,
        api=Layer.STATISTICS,
    ),
    "subgroups": Export(
        subgroups.readers,
        "a group, scored again on the frames with one value in a column of frames.csv",
        subgroups.MEANINGS,
        api=Layer.STATISTICS,
    ),
    "model_subgroups": Export(
        subgroups.models,
        "a model, scored again on the frames with one value in a column of frames.csv",
        subgroups.MODEL_MEANINGS,
        applies=lambda uses: uses.masks,
        api=Layer.STATISTICS,
    ),
    "reader_agreement": Export(
        reader_agreement.rows,
        "a measure of how far a group's readers agreed on one kind of answer",
        reader_agreement.MEANINGS,
        api=Layer.STATISTICS,
    ),
    "reaction_times": Export(
        reaction_times.summaries,
        "a summary of how soon a group or a model found the lesions",
        reaction_times.MEANINGS,
        applies=_has_points_on_clips,
        api=Layer.STATISTICS,
    ),
    "reaction_curves": Export(
        reaction_times.curves,
        "a time on a group's or a model's curve of lesions found",
        reaction_times.MEANINGS,
        applies=_has_points_on_clips,
        api=Layer.STATISTICS,
    ),
    "fatigue": Export(
        by_condition.rows(fatigue.fatigue), fatigue.ROW_IS, fatigue.MEANINGS, api=Layer.STATISTICS
    ),
    "areas": Export(
        answers.areas,
        "a group's or a model's area under the ROC or wAFROC curve",
        answers.AREA_COLUMNS,
        applies=lambda uses: uses.ratings,
        api=Layer.STATISTICS,
    ),
    "curves": Export(
        answers.curves,
        "a corner of a group's or a model's ROC or wAFROC curve, in order",
        answers.CURVE_COLUMNS,
        applies=lambda uses: uses.ratings,
    ),
    "diagnoses": Export(
        answers.diagnoses,
        "a group's value on a metric of the diagnoses",
        answers.DIAGNOSIS_COLUMNS,
        applies=lambda uses: uses.diagnoses,
        api=Layer.STATISTICS,
    ),
    "confusion": Export(
        answers.confusion,
        "a cell of a group's confusion matrix",
        answers.CONFUSION_COLUMNS,
        applies=lambda uses: uses.diagnoses,
        api=Layer.STATISTICS,
    ),
    "calibration": Export(
        lambda study: calibration.errors(study.first),
        "a device and frame size",
        {"source": "Where the error used comes from: study or paper"},
        applies=_has_points,
    ),
    # Not frames.csv, which an export into the source's folder would overwrite.
    "per_frame": Export(
        by_condition.rows(sheets.frames),
        "a frame",
        _MEANS | {"points": "Mean points per included reader", "seconds": "Mean seconds per included reader"},
    ),
    "lesions": Export(
        by_condition.rows(sheets.lesions),
        "a lesion",
        {"lesion": "The lesion's number in its frame"},
        applies=_has_points,
    ),
    "lesion_groups": Export(
        by_condition.rows(clip_lesions.by_group),
        "a lesion and a group",
        clip_lesions.LESION_COLUMNS,
        applies=_has_points_on_clips,
    ),
    "reactions": Export(
        by_condition.rows(clip_lesions.reactions),
        "a lesion that a reader was shown, whatever their status in readers.csv",
        clip_lesions.REACTION_COLUMNS,
        applies=_has_points_on_clips,
    ),
    "spots": Export(
        by_condition.rows(sheets.spots), "a place that many readers marked wrongly", applies=_has_points
    ),
    "readings": Export(
        by_condition.rows(lambda analysis: readings.readings(analysis.facts)),
        "a point, or a frame without one",
        in_workbook=False,
    ),
    "teaching": Export(
        lambda study: readings.readings(study.teaching),
        "as in readings.csv, for the teaching frames. It is not scored",
        in_workbook=False,
        applies=lambda uses: uses.teaching,
    ),
    "trials": Export(
        by_condition.rows(lambda analysis: raw.trials(analysis.facts, analysis.counts), raw.trials),
        "a frame shown to a reader",
        in_workbook=False,
    ),
    "frame_answers": Export(
        by_condition.trial_rows(raw.frame_answers),
        "an answer to a question on a frame or point",
        {
            "question": "rating, diagnosis or confidence",
            "answer": "The rating, the diagnosis, or high or low. Empty after a time-out",
            "seconds": "Time taken to answer, with the frame covered. Empty if imported",
            "x": "Of a rated point: frame pixels from the left edge",
            "y": "Of a rated point: frame pixels from the top edge",
        },
        in_workbook=False,
        applies=lambda uses: uses.questions,
    ),
    "prompts": Export(
        _prompts,
        "a prompt, or a frame without one",
        PROMPT_COLUMNS,
        in_workbook=False,
        applies=lambda uses: uses.prompts,
    ),
    "late_answers": Export(
        by_condition.trial_rows(late.answers),
        "a point of a second look at a frame, or such a look without one. It is not scored",
        {"ended": "next, timeout, or unfinished if the reader left the frame partway"},
        in_workbook=False,
    ),
    "points": Export(
        points.points, "a scored point of a reader or model", in_workbook=False, applies=_has_points
    ),
    "clicks": Export(
        by_condition.trial_rows(raw.clicks),
        "a click or take-back, replaced ones too",
        in_workbook=False,
        applies=_has_points,
    ),
    "calibration_clicks": Export(
        lambda study: calibration.clicks(study.first),
        "a calibration click",
        in_workbook=False,
        applies=_has_points,
    ),
    "browsers": Export(participants.browsers, "a browser in which a reading was taken", in_workbook=False),
}

# The fields that differ in a study of clips, by more than the word.
_FOR_CLIPS: dict[str, dict[str, Any]] = {
    "lesions": {"rows": by_condition.rows(clip_lesions.lesions), "own": clip_lesions.LESION_COLUMNS},
    "spots": {"row_is": "a place and moment that many readers marked wrongly"},
    "calibration": {"row_is": "a device and picture size"},
}

OTHER_FILES = [
    FileSet(spss.write, spss.FILES, lambda uses: True),
    # That layout has no place for a video frame, a condition, a rating or a diagnosis.
    FileSet(
        lambda study, folder: qualtrics.write(study.first, folder),
        qualtrics.FILES,
        lambda uses: uses.is_default,
    ),
    FileSet(mrmc.write_mrmc, mrmc.FILES, lambda uses: uses.masks or uses.positive_diagnosis),
    FileSet(mrmc.write_roc_workbook, mrmc.ROC_FILES, lambda uses: uses.ratings and uses.points),
]


def exports_of(uses: Uses) -> dict[str, Export]:
    exports = {name: export for name, export in EXPORTS.items() if export.applies(uses)}
    for name, row_is in _other_rows(uses).items():
        exports[name] = exports[name]._replace(row_is=row_is)
    if not uses.clips:
        return exports
    return {
        name.replace("frame", "clip"): _of_clips(export._replace(**_FOR_CLIPS.get(name, {})))
        for name, export in exports.items()
    }


def _of_clips(export: Export) -> Export:
    def rows(study: StudyAnalysis) -> Rows:
        own = export.rows(study)
        return chain([["clip" if column == "frame" else column for column in next(own)]], own)

    return export._replace(rows=rows, row_is=reworded(export.row_is, "clip"))


def _other_rows(uses: Uses) -> dict[str, str]:
    """What a row is, where the words for the paper's study would be wrong."""
    rows = {}
    if not uses.is_default:
        rows["late_answers"] = "as in readings.csv, for an answer that arrived too late. It is not scored"
    if not uses.points:
        rows["readings"] = "a frame that a reader answered"
    elif uses.ratings:
        rows["readings"] = "a point, a frame without one, or a frame's own rating"
    return rows


def file_sets_of(uses: Uses) -> list[FileSet]:
    return [files for files in OTHER_FILES if files.applies(uses)]
