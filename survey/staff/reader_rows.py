"""People and their trials, as the Readers pages show them."""

from dataclasses import dataclass
from typing import Any

from scoring.rules.clips.playback import playback_faults
from scoring.rules.metrics import ALARM_RATE
from scoring.rules.points import POINT_FIELDS, point_fields
from survey.readings.exclusions import readings_of
from survey.readings.frame_answers import Given
from survey.readings.models import Participant, Reading, Trial
from survey.results.models import Status
from survey.staff.reader_standing import Rounds, Standing
from survey.studies.models import Condition, Design, Stimulus, Study

# Each metric's heading and decimals.
COUNTS = {"tp": ("TP", 0), "tn": ("TN", 0), "fp": ("FP", 0), "fn": ("FN", 0)}
RATES = {"sens": ("Sens %", 1), "spec": ("Spec %", 1)}
AUC, DIAGNOSES = {"auc": ("AUC", 3)}, {"diagnosis_acc": ("Diagnoses right %", 1)}
ALARMS = {ALARM_RATE: ("Alarms/min", 2)}
MOST_STILLS = 12

Mark = dict[str, Any]


@dataclass(frozen=True)
class Row:
    """`first` is from `readers_of`. `scored` has a reading, or None, for each scored condition."""

    first: Reading
    readings: list[Reading]
    scored: list[Reading | None]
    standing: Standing
    order: str

    @property
    def telling(self) -> Reading:
        """The reading whose status stands for the person's."""
        scored = [one for one in self.scored if one]
        odd = (one for one in scored if one.reason)
        unusual = (one for one in scored if _score(one, "status") != Status.INCLUDED)
        return next(odd, None) or next(unusual, scored[0])

    @property
    def flags(self) -> str:
        given = (flag for one in self.readings for flag in (_score(one, "flags") or "").split(", "))
        return ", ".join(filter(None, dict.fromkeys(given)))


def _score(reading: Reading, field: str) -> Any:
    return getattr(getattr(reading, "score", None), field, None)


def rows(study: Study, people: list[Reading]) -> list[Row]:
    """For some of `readers_of`."""
    if study.design == Design.SINGLE:
        return [Row(one, [one], [one], Standing(), "") for one in people]
    rounds, conditions = Rounds(study), study.scored_conditions
    theirs = readings_of(study, pilots=True).filter(participant__in=[one.participant_id for one in people])
    by_person, found = rounds.by_person(theirs.select_related("score")), []
    # Someone may have withdrawn since they were listed.
    for first in (one for one in people if one.participant_id in by_person):
        own = by_person[first.participant_id]
        by_condition = {one.round.condition_id: one for one in own}
        scored = [by_condition.get(condition.id) for condition in conditions]
        found.append(Row(first, own, scored, rounds.standing(own), _order(rounds, first.participant)))
    return found


def _order(rounds: Rounds, person: Participant) -> str:
    if len(rounds.by_arm) == 1:
        return ""
    first = rounds.by_arm[person.arm_id][0].condition
    return f"{first.get_name_display()} first" if person.arm_known else "Not known"


def columns(study: Study, condition: Condition, shown: list[Row]) -> dict[str, tuple[str, int]]:
    """The metrics that the task has. An import may bring ratings that no reader here was asked for."""
    chosen: dict[str, tuple[str, int]] = {}
    if condition.takes_points:
        chosen |= COUNTS | RATES if study.design == Design.SINGLE else RATES
        chosen |= ALARMS if study.has_clips else {}
    metrics = (_score(one, "metrics") or {} for row in shown for one in row.readings)
    if condition.rating or any(own.get("auc") is not None for own in metrics):
        chosen |= AUC
    return chosen | (DIAGNOSES if condition.diagnosis_column else {})


def described(trial: Trial, condition: Condition) -> dict[str, Any]:
    """A trial's points with their ratings, those that did not stay, and its answers about the whole frame."""
    given = Given.of(trial.answers)
    placed = (event for event in trial.events if event["type"] in ("click", "kept"))
    dropped = [
        one for one in placed if [one[name] for name in POINT_FIELDS if name in one] not in trial.points
    ]
    points = [point_fields(tuple(place)) | {"rating": rating} for *place, rating in given.rated(trial.points)]
    return {
        "trial": trial,
        "points": points,
        "pictures": _pictures(trial.stimulus, points, dropped),
        "faults": playback_faults(trial.playback),
        "true_diagnosis": condition.diagnosis_column
        and trial.stimulus.metadata.get(condition.diagnosis_column),
        **given._asdict(),
    }


def _pictures(frame: Stimulus, points: list[Mark], dropped: list[Mark]) -> list[dict[str, Any]]:
    """The frame with its marks or, of a clip, the first few video frames that have any."""
    marked = sorted({one["video_frame"] for one in points + dropped}) if frame.is_clip else []
    return [
        {
            "video_frame": at,
            "seconds": None if at is None else float(frame.timing.starts[at]),
            "points": [one for one in points if one.get("video_frame") == at],
            "dropped": [one for one in dropped if one.get("video_frame") == at],
        }
        for at in marked[:MOST_STILLS] or [None]
    ]
