"""A study's answers as columns, for every file and page that lists them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal

from survey.readings.models import NO_GROUP, Participant
from survey.studies.models import Question
from survey.studies.texts import translated

ASKED_HERE = (Participant.Source.LIVE, Participant.Source.PILOT)


class Missing(Enum):
    """Not shown: ruled out by an earlier answer, never reached, or not asked here, as with an imported reader."""

    NOT_SHOWN = "Not shown"
    SKIPPED = "Skipped"


Value = str | float | Missing


def was_shown(question: Question, person: Participant) -> bool:
    if question.key in person.answers:
        return True
    stage = question.stage
    is_reached = stage == Question.Stage.BEFORE or (stage == Question.Stage.AFTER and person.answered_after)
    return is_reached and person.source in ASKED_HERE and question.applies(person.answers)


@dataclass(frozen=True)
class AnswerColumn:
    """`name` is the question's key, followed by ".2" for its second row or choice, or by ".other".

    A "choice" holds one of `value_labels`, by their codes. "ticked" holds 0 or 1.
    `part` is the value of the grid's row, or of the choice that is ticked or that comes with a text.
    """

    question: Question
    name: str
    label: str
    type: Literal["choice", "ticked", "number", "text"]
    value_labels: dict[int, str] = field(default_factory=dict)
    part: str = ""

    def value(self, person: Participant) -> Value:
        question = self.question
        if not was_shown(question, person):
            return Missing.NOT_SHOWN
        given = person.answers.get(question.key)
        if self.name == question.other_key:
            if self.part not in (given if isinstance(given, list) else [given]):
                return Missing.NOT_SHOWN
            given = person.answers.get(self.name)
        elif self.part and given is not None:
            # A pilot run may have answered the question while it was of another kind.
            if not isinstance(given, list if self.type == "ticked" else dict):
                return Missing.NOT_SHOWN
            given = given.get(self.part) if isinstance(given, dict) else int(self.part in given)
        return Missing.SKIPPED if given is None else given


def wording(items: list[dict[str, Any]]) -> dict[str, str]:
    """A question's choices or rows as reports word them, by value. A correction changes these, and no value."""
    return {item["value"]: translated(item["label"], "en") for item in items}


def _coded(values: list[str]) -> dict[int, str]:
    """From 1, unless the choices are numbers themselves: a mean of the codes is then the mean of the answers.

    >>> _coded(["No", "Yes"]), _coded(["0", "5", "10"])
    ({1: 'No', 2: 'Yes'}, {0: '0', 5: '5', 10: '10'})
    """
    if all(re.fullmatch(r"0|-[1-9]|[1-9][0-9]{0,5}", value) for value in values):
        return {int(value): value for value in values}
    return dict(enumerate(values, 1))


def columns_of(question: Question) -> Iterator[AnswerColumn]:
    key, label = question.key, translated(question.prompt, "en") or question.name
    scale, words = _coded(question.values), wording(question.choices)
    if question.kind == Question.Kind.GRID:
        for number, (row, statement) in enumerate(wording(question.rows).items(), 1):
            yield AnswerColumn(question, f"{key}.{number}", f"{label} - {statement}", "choice", scale, row)
    elif question.kind == Question.Kind.MULTIPLE:
        ticks = {0: "Not ticked", 1: "Ticked"}
        for number, choice in enumerate(question.values, 1):
            yield AnswerColumn(
                question, f"{key}.{number}", f"{label} - {words[choice]}", "ticked", ticks, choice
            )
    elif question.kind == Question.Kind.SINGLE:
        yield AnswerColumn(question, key, label, "choice", scale)
    else:
        yield AnswerColumn(
            question, key, label, "number" if question.kind == Question.Kind.NUMBER else "text"
        )
    if other := question.other:
        yield AnswerColumn(
            question, question.other_key, f"{label} - {words[other]} - Text", "text", part=other
        )


def answer_columns(questions: Iterable[Question]) -> list[AnswerColumn]:
    return [column for question in questions for column in columns_of(question)]


def in_words(question: Question, person: Participant) -> str:
    """A reader's whole answer, on one line."""
    values = [(column, column.value(person)) for column in columns_of(question)]
    parts = []
    for column, value in values:
        part = (question.row_names or question.names).get(column.part)
        if column.type == "ticked":
            parts += [part] if part and value == 1 else []
        elif not isinstance(value, Missing):
            words = f"{value:.15g}" if isinstance(value, float) else str(value)
            words = question.name_of(words) if column.type == "choice" else words
            parts.append(f"{part}: {words}" if part else words)
    is_asked_here = person.source in ASKED_HERE and not question.is_field
    first = values[0][1]
    return "; ".join(parts) or (first.value if is_asked_here and isinstance(first, Missing) else NO_GROUP)
