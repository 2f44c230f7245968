"""Answers to the study's own questions, from the columns of an export that are worded as they are.

No other column is read here, so nothing is kept that the study would not have asked itself.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import Any

from rest_framework.serializers import ValidationError

from scoring.files.characters import normalise_label
from scoring.files.numbers import parse_number
from scoring.files.tables import Row
from survey.imports.qualtrics import fields
from survey.imports.qualtrics.header import Column
from survey.imports.qualtrics.qsf import SurveyDefinition
from survey.imports.qualtrics.records import Response
from survey.readings.answer_columns import AnswerColumn
from survey.readings.answers import MAX_OTHER, Answers, valid_answer
from survey.results.exports.qualtrics import qualtrics_columns
from survey.site.text import plural
from survey.studies.models import Question, Study
from survey.studies.questions import asked

# What Qualtrics adds to the heading of a question that has a choice with a text.
SELECTED = " - Selected Choice"
CODES = re.compile(r"\d+(,\d+)*")


class Questionnaire:
    """Unless the export is `labelled`, a number in place of a choice is a code."""

    def __init__(
        self,
        questions: Iterable[Question],
        columns: Sequence[Column],
        definition: SurveyDefinition,
        labelled: bool,
    ) -> None:
        theirs, ours = defaultdict(list), defaultdict(list)
        for column in columns:
            theirs[normalise_label(column.text.removesuffix(SELECTED))].append(column)
        for own in (own for question in questions for _, own in qualtrics_columns(question)):
            ours[normalise_label(own.label)].append(own)
        self._pairs = [
            pair
            for words in ours
            if len(ours[words]) == len(theirs[words])
            for pair in zip(ours[words], theirs[words], strict=True)
        ]
        self._definition, self._labelled = definition, labelled

    def cells(self, row: Row) -> dict[str, str | None]:
        given = ((own, column, fields.text(row, column)) for own, column in self._pairs)
        return {
            own.name: self._in_words(own, column, text)
            for own, column, text in given
            if text not in ("", str(fields.UNANSWERED))
        }

    def _in_words(self, own: AnswerColumn, column: Column, text: str) -> str | None:
        if self._labelled or own.type != "choice" or not CODES.fullmatch(text):
            return text
        found, codes = self._definition.find(column.id, column.tag), text.split(",")
        if not found or own.question.kind == Question.Kind.GRID or not found.labels.keys() >= set(codes):
            return None
        return ",".join(found.labels[code] for code in codes)


def answers_of(study: Study, responses: list[Response]) -> tuple[dict[str, Answers], list[str]]:
    """By reader and key, with notes on what was not kept. The grouping has a mapping of its own."""
    answers: dict[str, Answers] = {response.reader: {} for response in responses}
    lost: Counter[str] = Counter()
    for question in map(copy, asked(study)):
        # Whether they had to rate every row was that survey's rule.
        question.required = False
        columns = [own for _, own in qualtrics_columns(question) if own.name != study.group_by]
        spellings = _spellings(question)
        for response in responses:
            cells = [(own, response.asked[own.name]) for own in columns if own.name in response.asked]
            try:
                answers[response.reader] |= _answer(question, cells, spellings)
            except ValidationError:
                lost[question.name] += 1
    return answers, [
        f"{name} was left empty for {plural(count, 'response')} with a code, or an answer that it does not allow."
        for name, count in lost.items()
    ]


def _spellings(question: Question) -> dict[str, str]:
    """Its values, by what `normalise_label` makes of them or of their labels."""
    labels = {text: one["value"] for one in question.choices for text in one["label"].values()}
    listed = (*labels.items(), *((value, value) for value in question.values))
    return {normalise_label(text): value for text, value in listed}


def _answer(
    question: Question, cells: list[tuple[AnswerColumn, str | None]], spellings: Mapping[str, str]
) -> Answers:
    found: dict[str, Any] = {}
    for own, text in cells:
        if text is None:
            raise ValidationError
        if own.name == question.other_key:
            found[own.name] = text[:MAX_OTHER]
        elif question.kind == Question.Kind.GRID:
            found.setdefault(question.key, {})[own.part] = spellings.get(normalise_label(text))
        elif question.kind == Question.Kind.MULTIPLE:
            found[question.key] = list(_ticked(text, spellings))
        elif question.kind == Question.Kind.SINGLE:
            found[question.key] = spellings.get(normalise_label(text))
        else:
            found[question.key] = parse_number(text) if own.type == "number" else text
    if question.key in found:
        found[question.key] = valid_answer(question, found[question.key])
    return found


def _ticked(text: str, spellings: Mapping[str, str]) -> Iterator[str]:
    """Commas join the choices, and may be within one too, so the longest that fits is taken.

    >>> list(_ticked("Yes, often,No", {"yes": "Yes", "yes,often": "Yes, often", "no": "No"}))
    ['Yes, often', 'No']
    """
    pieces = text.split(",")
    while pieces:
        longest = min(len(pieces), max(one.count(",") for one in spellings) + 1)
        runs = ((n, spellings.get(normalise_label(",".join(pieces[:n])))) for n in range(longest, 0, -1))
        taken, value = next((run for run in runs if run[1]), (0, None))
        if not value:
            raise ValidationError
        yield value
        del pieces[:taken]
