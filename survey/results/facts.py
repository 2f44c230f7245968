"""A study's stored trials, loaded into arrays for each condition. Every result comes from one such snapshot."""

from collections.abc import Container
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
from django.utils import timezone
from numpy.typing import ArrayLike, DTypeLike, NDArray

from scoring.rules.calibration import Run
from scoring.rules.clips.reactions import Reactions, reactions
from scoring.rules.clips.tracks import Tracks
from scoring.rules.counts import Counts
from scoring.rules.frames import FrameSet
from scoring.rules.matching import Matches, match_points
from scoring.rules.points import Points
from survey.readings import screening
from survey.readings.exclusions import readings_of
from survey.readings.models import LateTrial, Reading, Trial
from survey.results.fact_cache import FactCache
from survey.results.stored_trials import StoredTrials
from survey.studies.clips import lesions_of, read_tracks
from survey.studies.fields import fields_of
from survey.studies.models import Condition, Question, Stimulus, Study
from survey.studies.texts import translated

Cells = tuple[NDArray[np.intp], NDArray[np.intp]]


@dataclass(frozen=True)
class Facts:
    """The arrays are (readings, frames). `position` is 0 for a frame not shown; `device` indexes DEVICES.

    `runs` are the calibration runs that count, and `excluded_runs` the others. `maybe_seen` marks trials
    whose frame may have been shown earlier, and `answered_twice` those with a late second answer. `disturbed`
    marks the clips that stalled or dropped too many video frames.

    `point_rating` has an entry for each point; it and `frame_rating` are NaN where none was given. `diagnosis`
    indexes the condition's diagnoses and `confident` is 1 or 0; both are -1 where there is no answer.
    So is `local_hour` where it is not known.
    """

    cache: FactCache
    study: Study
    condition: Condition
    read_at: datetime
    frames: list[Stimulus]
    frame_set: FrameSet
    readings: list[Reading]
    position: NDArray[np.int32]
    seconds: NDArray[np.float64]
    device: NDArray[np.int8]
    local_hour: NDArray[np.int8]
    points: Points
    point_rating: NDArray[np.float64]
    frame_rating: NDArray[np.float64]
    diagnosis: NDArray[np.int16]
    confident: NDArray[np.int8]
    runs: list[Run]
    excluded_runs: list[Run]
    own_runs: dict[int, Run]
    interrupted: NDArray[np.intp]
    disturbed: NDArray[np.bool_]
    maybe_seen: NDArray[np.bool_]
    answered_twice: NDArray[np.bool_]
    grouping: Question
    fields: list[Question]
    invited: int
    started_personally: int
    withdrawn: int
    # By the key of the question.
    screened_out: dict[str, int]
    screened_personally: int

    @property
    def noun(self) -> str:
        return self.study.noun

    @property
    def shown(self) -> NDArray[np.bool_]:
        return self.position > 0

    @cached_property
    def seen(self) -> NDArray[np.intp]:
        """Each reading's frames. It may have gone on, or been erased, between its listing and that of the trials."""
        return np.minimum(self.shown.sum(1), [reading.stored for reading in self.readings]).astype(np.intp)

    @property
    def finished(self) -> NDArray[np.bool_]:
        return self.seen == len(self.frames)

    @property
    def removes_outliers(self) -> bool:
        """The rule goes by the counts of points, so a task without points has no outliers."""
        return self.study.removes_outliers and self.condition.takes_points

    @property
    def is_rated(self) -> bool:
        """Whether the study asks for ratings, or an import brought some."""
        given = not (np.isnan(self.point_rating).all() and np.isnan(self.frame_rating).all())
        return bool(self.condition.rating) or (given and self.condition.needs_masks)

    @property
    def question(self) -> str:
        """The grouping question, as reports word it."""
        return translated(self.grouping.prompt, "en")

    @cached_property
    def row_of(self) -> dict[int, int]:
        """By a reading's id."""
        return {reading.id: row for row, reading in enumerate(self.readings)}

    @cached_property
    def column_of(self) -> dict[int, int]:
        """By a frame's id."""
        return {frame.id: column for column, frame in enumerate(self.frames)}

    def labels(self, frame: int) -> NDArray[np.integer]:
        return self.cache.labels(self.frames[frame])

    def tracks(self, clip: int) -> Tracks:
        return read_tracks(self.frames[clip])

    def reactions(self, points: Points, matches: Matches, counts: Counts) -> Reactions:
        """On clips, of readers or of a model."""
        lesions = [lesion for clip in self.frames for lesion in lesions_of(clip)]
        return reactions(self.frame_set, lesions, points, matches, counts)

    def match(self, points: Points) -> Matches:
        """By the rule for frames or for clips."""
        if self.study.has_clips:
            return self.cache.matches.of(self.frames, self.frame_set, self.tracks, points)
        return match_points(self.frame_set, self.labels, points)


def gather(study: Study, cache: FactCache | None = None) -> list[Facts]:
    """For each scored condition. With the cache of an earlier call, only what is new is read."""
    cache = cache or FactCache()
    read_at = timezone.now()
    study.refresh_from_db()
    frames, conditions = list(study.frames.all()), study.scored_conditions
    source = Trial.objects.filter(reading__study=study, reading__round__condition__in=conditions)
    known = cache.trials.with_newer(source)
    listed = readings_of(study).filter(round__condition__in=conditions).select_related("round")
    readings = list(listed.defer("order", "unfinished").order_by("id"))
    cache.trials = known.matching(source, {reading.id: reading.stored for reading in readings})
    late = _late(study)
    runs, personal = cache.runs_of(study), study.invitations.filter(pilot=False, channel=None)
    shared: dict[str, Any] = {
        "cache": cache,
        "study": study,
        "read_at": read_at,
        "frames": frames,
        "frame_set": _frame_set(study, conditions[0], frames),
        "grouping": study.grouping,
        "fields": fields_of(study.id),
        "invited": personal.count(),
        "started_personally": personal.exclude(participant=None, withdrawn_at=None).count(),
        "withdrawn": study.invitations.filter(pilot=False).exclude(withdrawn_at=None).count(),
        "screened_out": screening.by_question(study),
        "screened_personally": personal.exclude(screened_out_by="").count(),
        "runs": [run for _, reason, run in runs if not reason],
        "excluded_runs": [run for _, reason, run in runs if reason],
    }
    run_of = {participant: run for participant, reason, run in runs if not reason}
    gathered = []
    for condition in conditions:
        own = [reading for reading in readings if reading.round.condition_id == condition.id]
        people = enumerate(reading.participant_id for reading in own)
        own_runs = {row: run_of[participant] for row, participant in people if participant in run_of}
        arrays = _arrays(cache.trials, late, condition, own, frames)
        gathered.append(Facts(condition=condition, readings=own, own_runs=own_runs, **shared, **arrays))
    return gathered


def gather_teaching(scored: Facts, participants: Container[int]) -> Facts:
    """The teaching rounds of the participants with these ids, given the facts of another condition."""
    study = scored.study
    condition = study.conditions.get(name=Condition.Name.TEACHING)
    frames = list(condition.frames)
    listed = study.readings.filter(round__condition=condition).select_related("participant", "round")
    readings = [
        reading
        for reading in listed.defer("order", "unfinished", "participant__consent").order_by("id")
        if reading.participant_id in participants
    ]
    stored = StoredTrials.empty().matching(Trial.objects.all(), {one.id: one.stored for one in readings})
    return replace(
        scored,
        condition=condition,
        frames=frames,
        frame_set=_frame_set(study, condition, frames),
        readings=readings,
        own_runs={},
        **_arrays(stored, _late(study), condition, readings, frames),
    )


def _late(study: Study) -> list[tuple[int, int]]:
    return list(LateTrial.objects.filter(reading__study=study).values_list("reading", "stimulus"))


def _frame_set(study: Study, condition: Condition, frames: list[Stimulus]) -> FrameSet:
    lesions = [len(frame.lesions) if condition.needs_masks else 0 for frame in frames]
    timings = [frame.timing for frame in frames if frame.is_clip]
    return FrameSet.build(lesions, [frame.case for frame in frames], study.independent_frames, timings)


def _arrays(
    stored: StoredTrials,
    late: list[tuple[int, int]],
    condition: Condition,
    readings: list[Reading],
    frames: list[Stimulus],
) -> dict[str, Any]:
    """The fields of `Facts` that hold these readings' trials."""
    row_of = {reading.id: row for row, reading in enumerate(readings)}
    column_of = {frame.id: column for column, frame in enumerate(frames)}
    shape = (len(readings), len(frames))

    def own(records: NDArray[Any]) -> tuple[NDArray[Any], Cells]:
        records = records[np.isin(records["reading"], list(row_of))]
        return records, (_places(records["reading"], row_of), _places(records["stimulus"], column_of))

    def spread(cells: Cells, values: ArrayLike, missing: float, kind: DTypeLike) -> NDArray[Any]:
        table = np.full(shape, missing, kind)
        table[cells] = values
        return table

    trials, shown = own(stored.trials)
    answers, answered = own(stored.answers)
    points, (reader, column) = own(stored.points)
    position = spread(shown, trials["position"], 0, np.int32)
    order = np.lexsort((position[reader, column], reader))
    video_frame = points["video_frame"].astype(np.intp) if any(one.is_clip for one in frames) else None
    answered_twice = np.zeros(shape, bool)
    for reading, frame in late:
        if reading in row_of:
            answered_twice[row_of[reading], column_of[frame]] = True
    index = {None: -1} | {value: at for at, value in enumerate(condition.diagnosis_values)}
    return {
        "position": position,
        "seconds": spread(shown, trials["visible_ms"] / 1000, np.nan, float),
        "device": spread(shown, trials["device"], 0, np.int8),
        "local_hour": spread(shown, trials["local_hour"], -1, np.int8),
        "disturbed": spread(shown, trials["disturbed"], False, bool),
        "maybe_seen": spread(shown, trials["maybe_seen"], False, bool),
        "interrupted": np.bincount(shown[0][trials["interrupted"]], minlength=len(readings)),
        "answered_twice": answered_twice,
        "points": Points(reader, column, points["xy"], video_frame).take(order),
        "point_rating": points["rating"][order],
        "frame_rating": spread(answered, answers["rating"], np.nan, float),
        "diagnosis": spread(answered, [index[value] for value in answers["diagnosis"]], -1, np.int16),
        "confident": spread(answered, answers["confident"], -1, np.int8),
    }


def _places(ids: NDArray[np.int64], place_of: dict[int, int]) -> NDArray[np.intp]:
    """Each id's row or column. One that has none is an error."""
    distinct, which = np.unique(ids, return_inverse=True)
    return np.array([place_of[one] for one in distinct.tolist()], np.intp)[which]
