"""Storing readings that were collected elsewhere."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction

from scoring.errors import refuse
from scoring.points import Point, live_points
from survey.readings.models import NO_GROUP, Reading, Trial
from survey.studies.models import Frame, Study


@dataclass
class Answer:
    """One frame of an outside reading."""

    frame: Frame
    position: int
    device: str
    seconds: float | None
    clicks: list[Point] = field(default_factory=list)


@dataclass
class Outside:
    """One outside reading, with its answers by frame id. `experience` is its group."""

    reader: str
    experience: str
    answers: dict[int, Answer] = field(default_factory=dict)
    started_at: datetime | None = None
    completed_at: datetime | None = None


@dataclass
class Outcome:
    added: int = 0
    extended: int = 0
    unchanged: int = 0
    partial: int = 0
    trimmed: int = 0

    def __str__(self) -> str:
        parts = [f"{self.added} readings added ({self.partial} of them partial)."]
        if self.extended:
            parts.append(f"{self.extended} partial readings got more frames.")
        if self.unchanged:
            parts.append(f"{self.unchanged} were there already.")
        if self.trimmed:
            parts.append(f"{self.trimmed} frames had more points than allowed; the last ones count.")
        return " ".join(parts)


def store_readings(
    study: Study, readings: list[Outside], name: str, source: str = Reading.Source.IMPORTED
) -> Outcome:
    """Add all of the readings or none. A stored answer is never changed."""
    if source == Reading.Source.SIMULATED and not study.synthetic:
        raise ValueError("Simulated readers belong only in a synthetic study.")
    outcome = Outcome()
    with transaction.atomic():
        # Holding the study's row keeps two imports of one file from both adding it.
        Study.objects.select_for_update(no_key=True).get(id=study.id)
        known = {reading.reader: reading for reading in study.readings.defer("consent")}
        stored = _stored_answers(study, {known[r.reader].id for r in readings if r.reader in known})
        total = study.frames.count()
        new: list[Reading] = []
        grown: list[Reading] = []
        problems, trials = [], []
        for outside in readings:
            answers = sorted(outside.answers.values(), key=lambda answer: answer.position)
            reading = known.get(outside.reader) or Reading(
                study=study,
                reader=outside.reader,
                source=source,
                answers={} if outside.experience == NO_GROUP else {study.group_by: outside.experience},
                started_at=outside.started_at,
                completed_at=outside.completed_at,
                device=answers[0].device,
            )
            had = stored[reading.id] if reading.id else {}
            fresh = [answer for answer in answers if answer.frame.id not in had]
            if reading.id and _contradicts(study, reading, had, outside):
                problems.append(f'"{outside.reader}" is stored already, with other answers.')
            elif not fresh:
                outcome.unchanged += 1
            else:
                reading.stored += len(fresh)
                reading.order += [answer.frame.id for answer in fresh]
                (grown if reading.id else new).append(reading)
                trials += [_trial(study, reading, answer) for answer in fresh]
                outcome.trimmed += sum(len(answer.clicks) > study.max_points for answer in fresh)
        refuse(
            f"Nothing was imported from {name}. If these are other people, give them other names:", problems
        )
        Reading.objects.bulk_create(new, batch_size=500)
        Reading.objects.bulk_update(grown, ["stored", "order"], batch_size=500)
        Trial.objects.bulk_create(trials, batch_size=2000)
        if trials:
            study.results_changed()
    outcome.added, outcome.extended = len(new), len(grown)
    outcome.partial = sum(reading.stored < total for reading in new)
    return outcome


Stored = dict[int, tuple[int, str, list[list[float]]]]


def _stored_answers(study: Study, readings: set[int]) -> dict[int, Stored]:
    stored: dict[int, Stored] = defaultdict(dict)
    if readings:
        rows = Trial.objects.filter(reading__study=study)
        columns = ("reading", "frame", "position", "device", "points")
        for reading, frame, position, device, points in rows.values_list(*columns).iterator():
            if reading in readings:
                stored[reading][frame] = (position, device, points)
    return stored


def _contradicts(study: Study, reading: Reading, had: Stored, outside: Outside) -> bool:
    taken = {position for position, _, _ in had.values()}
    for frame, answer in outside.answers.items():
        if frame in had:
            if had[frame] != (answer.position, answer.device, _points(study, answer)):
                return True
        elif answer.position in taken or reading.invitation_id:
            return True
    return reading.group(study) != outside.experience


def _points(study: Study, answer: Answer) -> list[list[float]]:
    return [list(point) for point in live_points(answer.clicks, study.max_points)]


def _trial(study: Study, reading: Reading, answer: Answer) -> Trial:
    return Trial(
        reading=reading,
        position=answer.position,
        frame=answer.frame,
        device=answer.device,
        events=[{"type": "click", "x": x, "y": y} for x, y in answer.clicks],
        points=_points(study, answer),
        visible_ms=None if answer.seconds is None else answer.seconds * 1000,
    )
