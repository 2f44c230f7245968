"""Where each person stands in a study with several rounds."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from survey.readings.models import Participant, Reading
from survey.readings.monitoring import OVERDUE_AFTER, awaited_round, preparing
from survey.studies.designs import rounds_by_arm
from survey.studies.models import Design, Round, Study

PART_IMPORTED = "Imported in part"
ENDED = "Ended by the release of results"


@dataclass(frozen=True)
class Standing:
    """`place` is empty for someone who has finished. `opens_at` is that of the round that they are to come back for."""

    place: str = ""
    opens_at: datetime | None = None
    is_waiting: bool = False
    is_overdue: bool = False


class Rounds:
    """A study's rounds, to tell how far a person has come in theirs."""

    def __init__(self, study: Study) -> None:
        self.study, self.by_arm = study, rounds_by_arm(study)
        self.by_id = {one.id: one for own in self.by_arm.values() for one in own}
        conditions = {one.condition for one in self.by_id.values()}
        self._frames = {condition.id: condition.frames.count() for condition in conditions}
        self._scored = sum(not condition.is_teaching for condition in conditions)
        self.awaited, self._preparing = awaited_round(study), preparing(study)
        self._waiting, self._overdue = f"Waiting for {self.awaited}", f"Overdue for {self.awaited}"
        self._open = f"{self.awaited.capitalize()} is open"

    def frames(self, reading: Reading) -> int:
        return self._frames[self.by_id[reading.round_id].condition_id]

    def by_person(self, readings: QuerySet[Reading]) -> dict[int, list[Reading]]:
        """Each participant's readings in order, with their rounds."""
        people = defaultdict(list)
        for reading in readings.defer("order", "unfinished").order_by("round__number"):
            reading.round = self.by_id[reading.round_id]
            people[reading.participant_id].append(reading)
        return people

    def name(self, one: Round) -> str:
        if self.study.design == Design.SECOND_LOOK:
            return f"Reading the {self.study.noun}s"
        return f"Round {one.number}" if len(self.by_arm) > 1 else one.condition.get_name_display()

    def standing(self, readings: list[Reading]) -> Standing:
        """Of one person, from what `by_person` gives for them."""
        first, now = readings[0], timezone.now()
        current = next((one for one in readings if one.stored < self.frames(one)), None)
        if first.participant.source in (Participant.Source.IMPORTED, Participant.Source.SIMULATED):
            return Standing(PART_IMPORTED if current or len(readings) < self._scored else "")
        if not current:
            return Standing()
        if self.study.feedback_released_at:
            return Standing(ENDED)
        if not (first.calibrated or first.stored):
            return Standing(self._preparing)
        if opens_at := current.opens_at:
            if opens_at > now:
                return Standing(self._waiting, opens_at, is_waiting=True)
            if opens_at <= now - OVERDUE_AFTER:
                return Standing(self._overdue, opens_at, is_overdue=True)
            if not current.stored:
                return Standing(self._open, opens_at)
        return Standing(self.name(current.round))

    def stopping_places(self) -> list[tuple[str, int]]:
        """How many of the unfinished people stand at each place."""
        readings = self.study.readings.without_pilots().filter(participant__exclusion="")
        light = readings.select_related("participant").defer("participant__consent", "participant__answers")
        counts = Counter(self.standing(own).place for own in self.by_person(light).values())
        names = [self.name(one) for one in next(iter(self.by_arm.values()))]
        if self.awaited:
            names[-1:] = [self._waiting, self._open, names[-1], self._overdue]
        places = dict.fromkeys([self._preparing, *names, *filter(None, counts)])
        return [(place, counts[place]) for place in places]
