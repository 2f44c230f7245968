"""A study as the multi-reader, multi-case packages take it: every observer rates every case in every treatment.

The tools see only ids made here, because they split on commas and spaces and reserve words such as "truth".
docs/mrmc-exports.md says what a case, a rating and a treatment are.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.alarms import alarm_of
from scoring.rules.frames import FrameSet
from scoring.rules.ratings import UNMARKED, UNRATED, Ratings, Values
from survey.results.analysis import Analysis
from survey.results.answer_metrics import areas, diagnoses_of, ratings_of
from survey.results.model_ratings import model_ratings
from survey.results.study_analysis import StudyAnalysis

# A diagnosis as a rating: one step from NO_DIAGNOSIS towards its side, and a second for high confidence.
NO_DIAGNOSIS = 3


class Rated(NamedTuple):
    """One observer in one treatment: the highest rating of each lesion and frame, and the false points.

    A lesion that was not found is UNMARKED. All else is a finite number.
    """

    lesions: Values
    frames: Values
    false_frames: NDArray[np.intp]
    false_ratings: Values


class Observer(NamedTuple):
    """A reader or a model, in each of the study's conditions. A model gives the same in all."""

    id: str
    name: str
    group: str
    conditions: list[Rated]


@dataclass(frozen=True)
class Dataset:
    """`frames` says what the cases are: its lesions are the positives, and its own cases those of RJafroc.

    `paradigm` is RJafroc's word. In "ROC", every positive frame counts as one lesion.
    """

    paradigm: str
    frames: FrameSet
    conditions: list[str]
    readers: list[Observer]
    models: list[Observer]

    def by_frame(self) -> "Dataset":
        """With each frame as a case, and its highest rating as its only one."""
        positive = self.frames.lesions > 0
        frames, clear = FrameSet.build(positive.astype(int).tolist()), np.flatnonzero(~positive)

        def convert(one: Observer) -> Observer:
            own = [Rated(r.frames[positive], r.frames, clear, r.frames[clear]) for r in one.conditions]
            return one._replace(conditions=own)

        return Dataset(
            "ROC", frames, self.conditions, [*map(convert, self.readers)], [*map(convert, self.models)]
        )


class Datasets(NamedTuple):
    """`workbook` is for RJafroc, and `table` for MRMCaov and iMRMC."""

    workbook: Dataset
    table: Dataset


def datasets(study: StudyAnalysis) -> Datasets:
    """Of the lesions or, in a study without masks, of the positive diagnosis."""
    facts, conditions = study.first.facts, study.conditions
    if not facts.condition.needs_masks:
        return _diagnoses(study)
    metrics, rated = [areas(one) for one in conditions], study.uses.ratings
    usable = [
        own["auc"].applies if own else one.included for one, own in zip(conditions, metrics, strict=True)
    ]
    of_readers = [ratings_of(one) for one in conditions]
    of_models = {one.model.name: model_ratings(facts, one, scored=rated) for one in study.first.models}
    models = [
        Observer(code, name, "", _split([own])[0] * len(conditions))
        for code, (name, own) in zip(_ids("M", len(of_models)), of_models.items(), strict=True)
    ]
    marks = Dataset(
        "FROC", facts.frame_set, _names(study), _readers(study, _split(of_readers), usable), models
    )
    if not rated:
        return Datasets(marks, marks)
    frames = marks.by_frame()
    if not any("wafroc" in own for own in metrics):
        return Datasets(frames, frames)
    # A frame is the unit of both areas, so it is the case.
    return Datasets(replace(marks, frames=FrameSet.build(facts.frame_set.lesions.tolist())), frames)


def _diagnoses(study: StudyAnalysis) -> Datasets:
    positive = study.first.facts.condition.diagnosis_values.index(study.study.positive_diagnosis)
    none, rated, usable = np.zeros(0, np.intp), [], []
    for one in study.conditions:
        given = diagnoses_of(one.facts)
        steps = (
            np.where(given.given == positive, 1.0, -1.0) * given.answered * (1 + (one.facts.confident == 1))
        )
        rated.append([Rated(row[none], row, none, row[none]) for row in NO_DIAGNOSIS + steps])
        usable.append(given.readers)
    frames = FrameSet.build((given.truth == positive).astype(int).tolist())
    dataset = Dataset("ROC", frames, _names(study), _readers(study, rated, usable), []).by_frame()
    return Datasets(dataset, dataset)


def _names(study: StudyAnalysis) -> list[str]:
    return [one.facts.condition.name for one in study.conditions]


def _split(conditions: list[Ratings]) -> list[list[Rated]]:
    """Each condition's readings, on one scale. An unrated point and an unmarked frame go just below its ratings."""
    given = np.concatenate(
        [part.ravel() for one in conditions for part in (one.point_rating, one.frame_rating)]
    )
    # Without any rating, a point is 1 and its absence 0.
    unrated = unmarked = 1.0 if np.isnan(given).all() else _below(np.nanmin(given))
    if np.isnan(given).all() or any(np.isnan(one.point_rating).any() for one in conditions):
        unmarked = _below(unrated)

    def split(ratings: Ratings) -> list[Rated]:
        lesions, frames, marks = (
            np.where(part == UNRATED, unrated, part)
            for part in (ratings.by_lesion, ratings.by_frame, ratings.marks)
        )
        frames[frames == UNMARKED] = unmarked
        # Points are in the order of their readers.
        false = ratings.found < 0
        if ratings.frames.timings:
            # An alarm is one false mark, with the highest rating of its points.
            alarm = alarm_of(ratings.frames, ratings.points, false)
            np.maximum.at(marks, alarm[false], marks[false])
            false = alarm == np.arange(len(alarm))
        ends = np.searchsorted(ratings.points.reader[false], np.arange(len(frames) + 1)).tolist()
        where, marks = ratings.points.frame[false], marks[false]
        return [
            Rated(lesions[row], frames[row], where[a:b], marks[a:b])
            for row, (a, b) in enumerate(pairwise(ends))
        ]

    return [split(one) for one in conditions]


def _below(rating: float) -> float:
    return float(rating - max(1, abs(rating) * 1e-9))


def _ids(letter: str, count: int) -> list[str]:
    """Of one width, because RJafroc pairs ids sorted as text with ratings in the order of TRUTH."""
    return [f"{letter}{number:0{len(str(count))}}" for number in range(1, count + 1)]


def _readers(
    study: StudyAnalysis, rated: list[list[Rated]], usable: list[NDArray[np.bool_]]
) -> list[Observer]:
    """Those included in every condition. The reference group is first, and so last to be cut from a full workbook."""
    first = study.first
    rows = [_rows_by_participant(one, own) for one, own in zip(study.conditions, usable, strict=True)]
    chosen = [
        (person, group)
        for group in sorted(first.groups, key=lambda name: name != first.reference_group)
        for person in (first.facts.readings[row].participant for row in np.flatnonzero(first.groups[group]))
        if all(person.id in own for own in rows)
    ]
    return [
        Observer(
            code, person.name, group, [own[row[person.id]] for own, row in zip(rated, rows, strict=True)]
        )
        for code, (person, group) in zip(_ids("R", len(chosen)), chosen, strict=True)
    ]


def _rows_by_participant(analysis: Analysis, usable: NDArray[np.bool_]) -> dict[int, int]:
    rows = np.flatnonzero(analysis.included & usable).tolist()
    return {analysis.facts.readings[row].participant_id: row for row in rows}
