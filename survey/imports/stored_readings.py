"""What a study holds already of a file's readers, and where the file contradicts it."""

import math
from collections import defaultdict
from typing import Any

from scoring.errors import InputError, refuse
from survey.imports.arms import Arms
from survey.imports.imported import ImportedReading, StoredAnswer
from survey.readings.models import Participant, Reading, Trial, imported_sources
from survey.site.text import first_few, plural
from survey.studies.models import Study

# A spreadsheet may have rounded a time to a tenth of a second.
SAME_MS = 51

Stored = dict[int, StoredAnswer]


class ImportedAlready(InputError):
    """An earlier import holds some of the readers with other answers. It can be replaced."""


class StoredReadings:
    """`people` are by name, `readings` by that and the condition's, and `answers` by reading and frame."""

    def __init__(self, study: Study, given: list[ImportedReading]) -> None:
        self._study, self._given = study, {(one.reader, one.condition): one for one in given}
        self.people = {person.name: person for person in study.participants.defer("consent")}
        by_id = {person.id: person for person in self.people.values()}
        self.readings: dict[tuple[str, str], Reading] = {}
        for reading in study.readings.select_related("round__condition"):
            # A reader may have enrolled between the two queries.
            if person := by_id.get(reading.participant_id):
                reading.participant = person
                self.readings[person.name, reading.round.condition.name] = reading
        self.answers: dict[int, Stored] = defaultdict(dict)
        if wanted := {self.readings[key].id for key in self._given.keys() & self.readings.keys()}:
            rows = Trial.objects.filter(reading__study=study).values_list(
                "reading", "stimulus", *StoredAnswer._fields
            )
            for row, frame, *answer in rows.iterator():
                if row in wanted:
                    self.answers[row][frame] = StoredAnswer(*answer)

    def give_way(self, arms: Arms, name: str, replacing: bool) -> list[int]:
        """Forget the readings that the file `name` contradicts, and return their ids. Refused unless `replacing`."""
        differing, replaced, max_points = {}, [], self._study.condition.max_points
        for key, given in self._given.items():
            if not (person := self.people.get(given.reader)):
                continue
            reading, is_regrouped = self.readings.get(key), person.group(self._study) != given.experience
            if reading and (
                is_regrouped or _contradicts(max_points, reading, self.answers[reading.id], given)
            ):
                replaced.append(self.readings.pop(key).id)
                differing[person.name] = person
            elif is_regrouped or arms.contradicts(person):
                differing[person.name] = person
        _require_replaceable(self._study, name, list(differing.values()), replacing)
        return replaced


def _require_replaceable(study: Study, name: str, differing: list[Participant], replacing: bool) -> None:
    refuse(
        f"Nothing was imported from {name}. If these are other people, give them other names:",
        [
            f'"{person}" is stored already, with other answers that were given here.'
            for person in differing
            if person.source not in imported_sources(study)
        ],
    )
    if differing and not replacing:
        raise ImportedAlready(
            f"Nothing was imported from {name}. An earlier import has other answers for "
            f"{plural(len(differing), 'reader')} in it: {first_few([str(person) for person in differing])}."
        )


def _contradicts(max_points: int, reading: Reading, had: Stored, given: ImportedReading) -> bool:
    """What the file leaves open, an order, a time or an hour, contradicts nothing."""
    taken = {answer.position for answer in had.values()}
    for frame, answer in given.answers.items():
        if frame not in had:
            if reading.participant.invitation_id or (given.order_known and answer.position in taken):
                return True
            continue
        old, new = had[frame], answer.as_stored(max_points)
        if (old.device, old.points, _values(old)) != (new.device, new.points, _values(new)):
            return True
        if given.order_known and old.position != new.position:
            return True
        if new.local_hour not in (None, old.local_hour):
            return True
        if new.visible_ms is not None and (
            old.visible_ms is None or not math.isclose(old.visible_ms, new.visible_ms, abs_tol=SAME_MS)
        ):
            return True
    return False


def _values(answer: StoredAnswer) -> set[tuple[Any, ...]]:
    """Without the answers' times and time-outs, which a table does not hold."""
    given = (one for one in answer.answers or () if one["value"] is not None)
    return {(one["question"], one.get("point"), one["value"]) for one in given}
