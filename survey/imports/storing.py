"""Storing readings that were collected elsewhere."""

import json
from collections.abc import Collection
from dataclasses import dataclass, replace

from django.db import connection, transaction
from django.utils import timezone

from scoring.errors import InputError
from scoring.rules.points import point_fields
from survey.imports.arms import Arms
from survey.imports.imported import Answer, ImportedReading, StoredAnswer
from survey.imports.stored_readings import StoredReadings
from survey.readings.exclusions import counted_as, effort, erase_from_log, excluded_by_rule
from survey.readings.models import NO_GROUP, Participant, Reading, imported_sources
from survey.site.text import plural
from survey.studies import audit
from survey.studies.lifecycle import require_truth
from survey.studies.models import Study

INSERT_TRIAL = """
    INSERT INTO readings_trial (
        reading_id, position, stimulus_id, device, events, points, answers, visible_ms, local_hour,
        received_at, ended, interruptions
    )
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, 'unknown', '[]')
"""


@dataclass
class Outcome:
    noun: str
    added: int = 0
    replaced: int = 0
    removed: int = 0
    extended: int = 0
    unchanged: int = 0
    partial: int = 0
    trimmed: int = 0
    excluded: int = 0
    with_fields: int = 0

    def __str__(self) -> str:
        parts = [f"{self.added} readings added ({self.partial} of them partial)."]
        if self.replaced:
            parts.append(f"{self.replaced} of them replace readings that were imported before.")
        if self.removed:
            parts.append(f"{self.removed} that are now left out were removed.")
        if self.extended:
            parts.append(f"{self.extended} partial readings got more {self.noun}s.")
        if self.unchanged:
            parts.append(f"{self.unchanged} {'was' if self.unchanged == 1 else 'were'} there already.")
        if self.with_fields:
            parts.append(f"Fields or answers were stored for {plural(self.with_fields, 'reader')}.")
        if self.trimmed:
            parts.append(f"{self.trimmed} {self.noun}s had more points than allowed; the last ones count.")
        if self.excluded:
            parts.append(f"{self.excluded} are excluded as too fast or empty; see the Readers page.")
        return " ".join(parts)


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
        if study.lock().feedback_released_at:
            raise InputError(
                f"Nothing was imported from {name}: readers have been shown the truth, so no more answers are "
                "scored here. Import it into a copy of the study."
            )
        require_truth(study)
        arms, stored = Arms(study, readings, name), StoredReadings(study, readings)
        # The participant stays: the researcher's decisions are about the reader, and outlast a replacement.
        replaced = stored.give_way(arms, name, replacing)
        unwanted = [
            person.id
            for reader in (left_out if replacing else ())
            if (person := stored.people.get(reader)) and person.source in imported_sources(study)
        ]
        if replaced or unwanted:
            erase_from_log(study, study.participants.filter(id__in=unwanted))
            for start in range(0, len(replaced), 500):
                Reading.objects.filter(id__in=replaced[start : start + 500]).delete()
            _remove(study, unwanted)
        is_changed = _save_participants(study, readings, source, stored.people, arms)
        is_changed |= _mark_simulated(readings, stored.people)
        outcome = _add(study, readings, stored, arms)
        outcome.with_fields = _save_fields(readings, stored.people, name, replacing)
        if is_changed or outcome.with_fields or outcome.added or outcome.extended:
            study.results_changed()
    return replace(outcome, replaced=len(replaced), removed=len(unwanted))


def _save_participants(
    study: Study, readings: list[ImportedReading], source: str, people: dict[str, Participant], arms: Arms
) -> bool:
    """Add the new ones to `people`, and give the others the file's group and arm. Returns whether any changed."""
    new, is_changed = [], False
    for reader, given in {one.reader: one for one in readings if one.answers}.items():
        answers = {} if given.experience == NO_GROUP else {study.group_by: given.experience}
        if not (person := people.get(reader)):
            person = people[reader] = Participant(study=study, name=reader, source=source, answers=answers)
            arms.assign(person)
            new.append(person)
        elif arms.move(person) or person.group(study) != given.experience:
            person.answers.pop(study.group_by, None)
            person.answers |= answers
            person.save(update_fields=["answers", "arm", "arm_known"])
            is_changed = True
    Participant.objects.bulk_create(new, batch_size=500)
    return is_changed


def _mark_simulated(readings: list[ImportedReading], people: dict[str, Participant]) -> bool:
    """Also those of an earlier import that did not say so. Returns whether any changed."""
    said = (people.get(reader) for reader in {one.reader for one in readings if one.simulated})
    changed = [person for person in said if person and person.source == Participant.Source.IMPORTED]
    for person in changed:
        person.source = Participant.Source.SIMULATED
    Participant.objects.bulk_update(changed, ["source"], 200)
    return bool(changed)


def _save_fields(
    readings: list[ImportedReading], people: dict[str, Participant], name: str, replacing: bool
) -> int:
    """Returns how many readers got a value. Those who read here keep what their link gave them."""
    changed = {}
    for given in readings:
        person = people.get(given.reader)
        if not person or person.invitation_id or given.fields.items() <= person.answers.items():
            continue
        for key, value in given.fields.items():
            if person.answers.get(key, value) != value and not replacing:
                raise InputError(
                    f'Nothing was imported from {name}: "{person}" has both {person.answers[key]} and {value} as '
                    f"{key}. Correct the table or, if an earlier import was wrong, choose to replace it."
                )
        person.answers |= given.fields
        changed[person.id] = person
    Participant.objects.bulk_update(changed.values(), ["answers"], 200)
    return len(changed)


def _add(study: Study, readings: list[ImportedReading], stored: StoredReadings, arms: Arms) -> Outcome:
    outcome, total, max_points = Outcome(study.noun), study.frames.count(), study.condition.max_points
    new: list[Reading] = []
    grown: list[Reading] = []
    additions = []
    for given in readings:
        answers = sorted(given.answers.values(), key=lambda answer: answer.position)
        reading = stored.readings.get((given.reader, given.condition)) or Reading(study=study)
        had = stored.answers[reading.id] if reading.id else {}
        if not (fresh := [answer for answer in answers if answer.frame.id not in had]):
            outcome.unchanged += 1
            continue
        if not reading.id:
            reading.participant = stored.people[given.reader]
            reading.round = arms.round_of(reading.participant, given.condition)
            reading.started_at, reading.device = given.started_at, answers[0].device
        elif not given.order_known:
            last = max(answer.position for answer in had.values())
            fresh = [replace(answer, position=at) for at, answer in enumerate(fresh, last + 1)]
        reading.completed_at = given.completed_at
        reading.order_known &= given.order_known
        reading.stored += len(fresh)
        reading.order += [answer.frame.id for answer in fresh]
        kept = [answer.as_stored(max_points) for answer in fresh]
        if reading.stored == total:
            seen = [*had.values(), *kept]
            reading.median_ms, reading.point_count = effort([(one.visible_ms, one.points) for one in seen])
        (grown if reading.id else new).append(reading)
        additions.append((reading, fresh, kept))
        outcome.trimmed += sum(0 < max_points < len(answer.clicks) for answer in fresh)
    Reading.objects.bulk_create(new, batch_size=500)
    changed = ["stored", "order", "order_known", "completed_at", "median_ms", "point_count"]
    Reading.objects.bulk_update(grown, changed, batch_size=500)
    _insert_trials(additions)
    outcome.added, outcome.extended = len(new), len(grown)
    outcome.partial = sum(reading.stored < total for reading in new)
    excluded = set(excluded_by_rule(study).values_list("id", flat=True))
    outcome.excluded = sum(reading.id in excluded for reading, *_ in additions)
    return outcome


def _insert_trials(additions: list[tuple[Reading, list[Answer], list[StoredAnswer]]]) -> None:
    """Without model objects, which take many times as long. On SQLite, live readers wait meanwhile."""
    empty, now = "[]", connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        for reading, answers, stored in additions:
            rows = [
                (
                    *(reading.id, answer.position, answer.frame.id, answer.device),
                    json.dumps([{"type": "click", **point_fields(click)} for click in answer.clicks])
                    if answer.clicks
                    else empty,
                    json.dumps(kept.points) if answer.clicks else empty,
                    kept.answers and json.dumps(kept.answers),
                    kept.visible_ms,
                    kept.local_hour,
                    now,
                )
                for answer, kept in zip(answers, stored, strict=True)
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
    participants = study.participants.filter(source__in=imported_sources(study))
    erase_from_log(study, participants)
    imported = list(participants.values_list("id", flat=True))
    _remove(study, imported)
    audit.record(study, actor, f"Removed {plural(len(imported), f'imported {counted_as(study)}')}")
    return len(imported)
