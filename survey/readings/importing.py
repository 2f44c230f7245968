"""Storing readings that were collected elsewhere."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.db import connection, transaction
from django.utils import timezone

from scoring.errors import refuse
from scoring.points import Point, live_points
from survey.readings.models import NO_GROUP, Reading, Trial
from survey.studies.models import Frame, Study

INSERT_TRIAL = """
    INSERT INTO readings_trial
        (reading_id, position, frame_id, device, events, points, visible_ms, received_at, ended, interruptions)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, 'unknown', '[]')
"""


@dataclass(slots=True)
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
        problems, additions = [], []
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
                additions.append((reading, fresh))
                outcome.trimmed += sum(len(answer.clicks) > study.max_points for answer in fresh)
        refuse(
            f"Nothing was imported from {name}. If these are other people, give them other names:", problems
        )
        Reading.objects.bulk_create(new, batch_size=500)
        Reading.objects.bulk_update(grown, ["stored", "order"], batch_size=500)
        _insert_trials(study, additions)
        if additions:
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


def _insert_trials(study: Study, additions: list[tuple[Reading, list[Answer]]]) -> None:
    """Without model objects, which take many times as long. On SQLite, live readers wait meanwhile."""
    empty, now = "[]", connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        for reading, answers in additions:
            rows = [
                (
                    *(reading.id, answer.position, answer.frame.id, answer.device),
                    json.dumps([{"type": "click", "x": x, "y": y} for x, y in answer.clicks])
                    if answer.clicks
                    else empty,
                    json.dumps(_points(study, answer)) if answer.clicks else empty,
                    None if answer.seconds is None else answer.seconds * 1000,
                    now,
                )
                for answer in answers
            ]
            cursor.executemany(INSERT_TRIAL, rows)


def remove_imported(study: Study) -> int:
    """Undo every import, for one that turned out wrong. Call it in a transaction."""
    imported = study.readings.filter(source=Reading.Source.IMPORTED)
    study.results_changed()
    return imported.delete()[1].get(Reading._meta.label, 0)
