"""How far the participants of each arm got."""

from collections import Counter
from collections.abc import Iterator

from survey.readings.models import Reading
from survey.results.facts import Facts
from survey.results.models import Status
from survey.results.paired.comparison import Comparison

UNKNOWN = "unknown"
# Everyone who started is at exactly one of these.
OUTCOMES = (
    "excluded",
    "incomplete_first",
    "waiting",
    "not_returned",
    "incomplete_second",
    "outlier",
    "analysed",
)
STAGES = ("started", "finished_first", "finished_second", *OUTCOMES)
Own = list[tuple[Reading, str]]


def dropout(comparison: Comparison) -> dict[str, Counter[str]]:
    """The numbers at each of STAGES, by the name of the arm's first condition."""
    first = comparison.conditions[: 2 if comparison.is_crossover else 1]
    arms: dict[str, Counter[str]] = {condition.name: Counter() for condition in first}
    for arm, stages, _ in progress(comparison):
        arms.setdefault(arm, Counter()).update(stages)
    return arms


def progress(comparison: Comparison) -> Iterator[tuple[str, list[str], list[Reading]]]:
    """Each person's arm, their STAGES, of which the last is their outcome, and their readings in order."""
    facts, people = comparison.a.facts, dict[int, Own]()
    for analysis in (comparison.a, comparison.b):
        for reading, status in zip(analysis.facts.readings, analysis.status.tolist(), strict=True):
            people.setdefault(reading.participant_id, []).append((reading, status))
    names = {condition.id: condition.name for condition in comparison.conditions}
    a, b = names.values()
    for own in people.values():
        own.sort(key=lambda one: one[0].round.number)
        earliest = own[0][0]
        # An import may hold only the second round.
        began_with_a = (names[earliest.round.condition_id] == a) == (earliest.round.number == 1)
        is_known = earliest.participant.arm_known or not comparison.is_crossover
        arm = UNKNOWN if not is_known else a if began_with_a else b
        yield arm, _stages(own, is_known, facts), [reading for reading, _ in own]


def _stages(own: Own, is_known: bool, facts: Facts) -> list[str]:
    readings: list[Reading | None] = [reading for reading, _ in own]
    if not is_known:
        readings.sort(key=lambda one: -one.stored if one else 0)
    elif own[0][0].round.number > 1:
        readings.insert(0, None)
    first, second = [*readings, None][:2]
    finished = [bool(one and one.stored >= len(facts.frames)) for one in (first, second)]
    statuses = [status for _, status in own]
    if Status.EXCLUDED in statuses:
        outcome = "excluded"
    elif not finished[0]:
        outcome = "incomplete_first"
    elif not second or not second.stored:
        is_early = second and second.opens_at and second.opens_at > facts.read_at
        outcome = "waiting" if is_early and not facts.study.feedback_released_at else "not_returned"
    elif Status.PARTIAL in statuses:
        outcome = "incomplete_second"
    else:
        outcome = "outlier" if Status.OUTLIER in statuses else "analysed"
    return ["started", *["finished_first"] * finished[0], *["finished_second"] * finished[1], outcome]
