"""A whole study's analysis: each scored condition by itself, and what they say together."""

from dataclasses import dataclass
from functools import cached_property

from survey.readings.models import NO_GROUP, Participant, imported_sources
from survey.results.analysis import Analysis, analyse
from survey.results.answer_estimates import Areas, GroupDiagnoses, group_diagnoses, study_areas
from survey.results.fact_cache import FactCache
from survey.results.facts import Facts, gather, gather_teaching
from survey.results.model_pairs import Pair, model_pairs
from survey.results.models import Status
from survey.results.paired.comparison import Comparison
from survey.results.paired.prompt_use import Use, prompt_use
from survey.results.reaction_times import ReactionTimes
from survey.results.reader_agreement import Agreements, reader_agreement
from survey.results.subgroups import Subgroups
from survey.results.uses import Uses
from survey.studies.models import Study

WORST_FIRST = [Status.EXCLUDED.value, Status.PARTIAL.value, Status.OUTLIER.value, Status.INCLUDED.value]


@dataclass(frozen=True)
class StudyAnalysis:
    """`conditions` has one analysis, or two: a and b. They share their frames, in the same columns."""

    conditions: list[Analysis]

    @property
    def first(self) -> Analysis:
        return self.conditions[0]

    @property
    def study(self) -> Study:
        return self.first.facts.study

    @property
    def is_paired(self) -> bool:
        return len(self.conditions) > 1

    @property
    def for_pages(self) -> "StudyAnalysis":
        """With the groups under their corrected names. Data files keep the values, which programs refer to."""
        return self._renamed or self

    @cached_property
    def _renamed(self) -> "StudyAnalysis | None":
        names = self.first.facts.grouping.names
        changed = {value: name for value, name in names.items() if name not in (value, NO_GROUP)}
        return StudyAnalysis([one.named(changed) for one in self.conditions]) if changed else None

    @cached_property
    def uses(self) -> Uses:
        return Uses.of(self.study, any(one.facts.is_rated for one in self.conditions))

    @cached_property
    def participants(self) -> dict[int, Participant]:
        """Everyone who has a reading, by id."""
        readings = (reading for one in self.conditions for reading in one.facts.readings)
        return {reading.participant_id: reading.participant for reading in readings}

    @property
    def simulated(self) -> int:
        """How many of the participants are."""
        return sum(person.source == Participant.Source.SIMULATED for person in self.participants.values())

    @property
    def imported(self) -> int:
        """How many of the participants are."""
        sources = imported_sources(self.study)
        return sum(person.source in sources for person in self.participants.values())

    @cached_property
    def statuses(self) -> dict[int, str]:
        """By participant id, the worst status of their readings. One that they lack counts as partial."""
        found = [
            dict(
                zip(
                    (reading.participant_id for reading in one.facts.readings),
                    one.status.tolist(),
                    strict=True,
                )
            )
            for one in self.conditions
        ]
        return {
            person: min((own.get(person, Status.PARTIAL.value) for own in found), key=WORST_FIRST.index)
            for person in self.participants
        }

    @cached_property
    def comparison(self) -> Comparison:
        """Of a study with two conditions."""
        return Comparison(*self.conditions)

    @cached_property
    def prompt_use(self) -> list[Use]:
        return prompt_use(self.comparison)

    @cached_property
    def reaction_times(self) -> dict[str, ReactionTimes]:
        """By condition, in a study of clips."""
        return {one.facts.condition.name: ReactionTimes(one) for one in self.conditions}

    @cached_property
    def areas(self) -> list[Areas]:
        return study_areas(self.conditions)

    @cached_property
    def diagnoses(self) -> dict[str, dict[str | None, GroupDiagnoses]]:
        """By condition and group."""
        return {one.facts.condition.name: group_diagnoses(one) for one in self.conditions}

    @cached_property
    def subgroups(self) -> Subgroups:
        return Subgroups(self.conditions)

    @cached_property
    def reader_agreement(self) -> dict[str, Agreements]:
        """By condition."""
        return {one.facts.condition.name: reader_agreement(one) for one in self.conditions}

    @cached_property
    def model_pairs(self) -> list[Pair]:
        return model_pairs(self.first)

    @cached_property
    def teaching(self) -> Facts:
        """The answers on the teaching frames of a study that has them. They are exported, and never scored."""
        return gather_teaching(self.first.facts, self.participants)


def analyse_study(study: Study, cache: FactCache | None = None) -> StudyAnalysis:
    return StudyAnalysis([analyse(facts) for facts in gather(study, cache)])
