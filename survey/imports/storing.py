"""Storing readings that were collected elsewhere."""

import json
import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from django.db import connection, transaction
from django.utils import timezone

from scoring.errors import InputError, refuse
from scoring.rules.frames import Size
from scoring.rules.points import Point, live_points
from survey.readings.exclusions import effort, erase_from_log, excluded_by_rule, readings_of
from survey.readings.models import NO_GROUP, Participant, Reading, Trial
from survey.site.text import first_few, plural
from survey.studies import audit
from survey.studies.designs import first_round
from survey.studies.lifecycle import require_truth
from survey.studies.models import Stimulus, Study

# A spreadsheet may have rounded a time to a tenth of a second.
SAME_MS = 51

INSERT_TRIAL = """
    INSERT INTO readings_trial
        (reading_id, position, stimulus_id, device, events, points, visible_ms, received_at, ended, interruptions)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, 'unknown', '[]')
"""


@dataclass(slots=True)
class Answer:
    """One frame of an imported reading. `picture` is the size at which its clicks were made, in whole pixels."""

    frame: Stimulus
    position: int
    device: str
    seconds: float | None
    clicks: list[Point] = field(default_factory=list)
    picture: Size | None = None


@dataclass
class ImportedReading:
    """A reading from a file, with its answers by frame id. `experience` is its group.

    Unless `order_known`, the answers' positions only number them.
    """

    reader: str
    experience: str
    answers: dict[int, Answer] = field(default_factory=dict)
    started_at: datetime | None = None
    completed_at: datetime | None = None
    order_known: bool = True


class ImportedAlready(InputError):
    """An earlier import holds some of the readers with other answers. It can be replaced."""


@dataclass
class Outcome:
    added: int = 0
    replaced: int = 0
    removed: int = 0
    extended: int = 0
    unchanged: int = 0
    partial: int = 0
    trimmed: int = 0
    excluded: int = 0

    def __str__(self) -> str:
        parts = [f"{self.added} readings added ({self.partial} of them partial)."]
        if self.replaced:
            parts.append(f"{self.replaced} of them replace readings that were imported before.")
        if self.removed:
            parts.append(f"{self.removed} that are now left out were removed.")
        if self.extended:
            parts.append(f"{self.extended} partial readings got more frames.")
        if self.unchanged:
            parts.append(f"{self.unchanged} {'was' if self.unchanged == 1 else 'were'} there already.")
        if self.trimmed:
            parts.append(f"{self.trimmed} frames had more points than allowed; the last ones count.")
        if self.excluded:
            parts.append(f"{self.excluded} are excluded as too fast or empty; see the Readers page.")
        return " ".join(parts)


class StoredAnswer(NamedTuple):
    position: int
    device: str
    points: list[list[float]]
    visible_ms: float | None


Stored = dict[int, StoredAnswer]


def store_readings(
    study: Study,
    readings: list[ImportedReading],
    name: str,
    source: str = Participant.Source.IMPORTED,
    replacing: bool = False,
    left_out: Collection[str] = (),
) -> Outcome:
    """Add all of the readings or none. `left_out` names readers of the file who are not to be imported.

    A stored answer is never changed, but with `replacing` an imported reading that differs gives way whole.
    """
    if source == Participant.Source.SIMULATED and not study.synthetic:
        raise ValueError("Simulated readers belong only in a synthetic study.")
    with transaction.atomic():
        # Holding the study's row keeps two imports of one file from both adding it.
        study.lock()
        require_truth(study)
        max_points = study.condition.max_points
        known = {reading.participant.name: reading for reading in readings_of(study, pilots=True)}
        stored = _stored_answers(study, {known[r.reader].id for r in readings if r.reader in known})
        differing = [
            reading
            for given in readings
            if (reading := known.get(given.reader))
            and _contradicts(study, max_points, reading, stored[reading.id], given)
        ]
        unwanted = [
            reading
            for reader in left_out
            if (reading := known.get(reader)) and reading.participant.source == Participant.Source.IMPORTED
        ]
        _require_replaceable(name, differing, replacing)
        if replacing and (differing or unwanted):
            erase_from_log(study, study.participants.filter(readings__in=unwanted))
            _remove(study, [reading.participant_id for reading in (*differing, *unwanted)])
        # The researcher's decisions are about the reader, so they outlast a replacement.
        for old in (reading.participant for reading in differing):
            known[old.name] = Reading(
                participant=Participant(exclusion=old.exclusion, reinstated=old.reinstated)
            )
        outcome = _add(study, readings, source, known, stored)
    return replace(outcome, replaced=len(differing), removed=len(unwanted) if replacing else 0)


def _require_replaceable(name: str, differing: list[Reading], replacing: bool) -> None:
    refuse(
        f"Nothing was imported from {name}. If these are other people, give them other names:",
        [
            f'"{reading}" is stored already, with other answers that were given here.'
            for reading in differing
            if reading.participant.source != Participant.Source.IMPORTED
        ],
    )
    if differing and not replacing:
        raise ImportedAlready(
            f"Nothing was imported from {name}. An earlier import has other answers for "
            f"{plural(len(differing), 'reader')} in it: {first_few([str(reading) for reading in differing])}."
        )


def _add(
    study: Study,
    readings: list[ImportedReading],
    source: str,
    known: dict[str, Reading],
    stored: dict[int, Stored],
) -> Outcome:
    outcome, total, first = Outcome(), study.frames.count(), first_round(study)
    max_points = first.condition.max_points
    new: list[Reading] = []
    grown: list[Reading] = []
    additions = []
    for given in readings:
        answers = sorted(given.answers.values(), key=lambda answer: answer.position)
        reading = known.get(given.reader) or Reading(participant=Participant())
        had = stored[reading.id] if reading.id else {}
        if not (fresh := [answer for answer in answers if answer.frame.id not in had]):
            outcome.unchanged += 1
            continue
        if not reading.id:
            person = reading.participant
            person.study, person.arm_id, person.name, person.source = (
                study,
                first.arm_id,
                given.reader,
                source,
            )
            reading.study, reading.round = study, first
            person.answers = {} if given.experience == NO_GROUP else {study.group_by: given.experience}
            reading.started_at, reading.device = given.started_at, answers[0].device
        elif not given.order_known:
            last = max(answer.position for answer in had.values())
            fresh = [replace(answer, position=at) for at, answer in enumerate(fresh, last + 1)]
        reading.completed_at = given.completed_at
        reading.order_known &= given.order_known
        reading.stored += len(fresh)
        reading.order += [answer.frame.id for answer in fresh]
        if reading.stored == total:
            seen = [*had.values(), *(_as_stored(max_points, answer) for answer in fresh)]
            reading.median_ms, reading.point_count = effort([(one.visible_ms, one.points) for one in seen])
        (grown if reading.id else new).append(reading)
        additions.append((reading, fresh))
        outcome.trimmed += sum(len(answer.clicks) > max_points for answer in fresh)
    Participant.objects.bulk_create([reading.participant for reading in new], batch_size=500)
    Reading.objects.bulk_create(new, batch_size=500)
    changed = ["stored", "order", "order_known", "completed_at", "median_ms", "point_count"]
    Reading.objects.bulk_update(grown, changed, batch_size=500)
    _insert_trials(max_points, additions)
    if additions:
        study.results_changed()
    outcome.added, outcome.extended = len(new), len(grown)
    outcome.partial = sum(reading.stored < total for reading in new)
    excluded = set(excluded_by_rule(study).values_list("id", flat=True))
    outcome.excluded = sum(reading.id in excluded for reading, _ in additions)
    return outcome


def _stored_answers(study: Study, readings: set[int]) -> dict[int, Stored]:
    stored: dict[int, Stored] = defaultdict(dict)
    if readings:
        rows = Trial.objects.filter(reading__study=study)
        for reading, frame, *answer in rows.values_list(
            "reading", "stimulus", *StoredAnswer._fields
        ).iterator():
            if reading in readings:
                stored[reading][frame] = StoredAnswer(*answer)
    return stored


def _contradicts(
    study: Study, max_points: int, reading: Reading, had: Stored, given: ImportedReading
) -> bool:
    """What the file leaves open, an order or a time, contradicts nothing."""
    taken = {answer.position for answer in had.values()}
    for frame, answer in given.answers.items():
        if frame not in had:
            if reading.participant.invitation_id or (given.order_known and answer.position in taken):
                return True
            continue
        old, new = had[frame], _as_stored(max_points, answer)
        if (old.device, old.points) != (new.device, new.points):
            return True
        if given.order_known and old.position != new.position:
            return True
        if new.visible_ms is not None and (
            old.visible_ms is None or not math.isclose(old.visible_ms, new.visible_ms, abs_tol=SAME_MS)
        ):
            return True
    return reading.participant.group(study) != given.experience


def _as_stored(max_points: int, answer: Answer) -> StoredAnswer:
    points = [list(point) for point in live_points(answer.clicks, max_points)] if answer.clicks else []
    visible_ms = None if answer.seconds is None else answer.seconds * 1000
    return StoredAnswer(answer.position, answer.device, points, visible_ms)


def _insert_trials(max_points: int, additions: list[tuple[Reading, list[Answer]]]) -> None:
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
                    json.dumps(kept.points) if answer.clicks else empty,
                    kept.visible_ms,
                    now,
                )
                for answer in answers
                for kept in [_as_stored(max_points, answer)]
            ]
            cursor.executemany(INSERT_TRIAL, rows)


def _remove(study: Study, participants: list[int]) -> None:
    for start in range(0, len(participants), 500):
        Participant.objects.filter(id__in=participants[start : start + 500]).delete()
    study.data_erased()


@transaction.atomic
def remove_imported(study: Study, actor: object) -> int:
    """Undo every import, for one that turned out wrong."""
    study.lock()
    participants = study.participants.filter(source=Participant.Source.IMPORTED)
    erase_from_log(study, participants)
    imported = list(participants.values_list("id", flat=True))
    _remove(study, imported)
    audit.record(study, actor, f"Removed {plural(len(imported), 'imported reading')}")
    return len(imported)
