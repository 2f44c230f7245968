"""Checking a reader's answers against the study's questions. The page applies the same rules, in ui/forms.js."""

from typing import Any, NamedTuple

from django.db.models import QuerySet
from rest_framework import serializers

from survey.readings.models import Participant
from survey.readings.serializers import Amount
from survey.site.statements import first_or_404, prepared
from survey.studies.models import Question

Answers = dict[str, Any]

MAX_TEXT = 2000
MAX_OTHER = 200


class Checked(NamedTuple):
    """Someone who is screened out has the key of that question, and no answers."""

    answers: Answers
    screened_out_by: str = ""


class Text(serializers.CharField):
    """Characters that no database stores can be pasted and not seen, so they are no reason to refuse a text."""

    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(data).replace("\0", "").encode(errors="replace").decode()


def _grid(question: Question, given: Any) -> dict[str, str]:
    scale = serializers.ChoiceField(question.values)
    rated = serializers.DictField(child=scale, allow_empty=False).run_validation(given)
    if rated.keys() - set(question.row_values):
        raise serializers.ValidationError("That row was not asked.")
    if question.required and len(rated) < len(question.rows):
        raise serializers.ValidationError("Every row needs an answer.")
    return rated


def _number(question: Question, given: Any) -> float:
    number = Amount(min_value=-1e13).run_validation(given)
    if question.whole and not number.is_integer():
        raise serializers.ValidationError("A whole number is required.")
    limits = serializers.FloatField(min_value=question.minimum, max_value=question.maximum)
    return limits.run_validation(number)


def valid_answer(question: Question, given: Any) -> Any:
    if question.kind == Question.Kind.SINGLE:
        return serializers.ChoiceField(question.values).run_validation(given)
    if question.kind == Question.Kind.MULTIPLE:
        choice = serializers.ChoiceField(question.values)
        ticked = serializers.ListField(child=choice, allow_empty=False, max_length=len(question.values))
        return list(dict.fromkeys(ticked.run_validation(given)))
    if question.kind == Question.Kind.GRID:
        return _grid(question, given)
    if question.kind == Question.Kind.NUMBER:
        return _number(question, given)
    return Text(max_length=MAX_TEXT, allow_blank=not question.required).run_validation(given)


def _answers(question: Question, given: Answers) -> Answers:
    """The answer, with the text that belongs to it."""
    if question.key not in given and not question.required:
        return {}
    answer = valid_answer(question, given.get(question.key, serializers.empty))
    own = {question.key: answer}
    if question.other and question.other in (answer if isinstance(answer, list) else [answer]):
        text = Text(max_length=MAX_OTHER, allow_blank=True)
        own[question.other_key] = text.run_validation(given.get(question.other_key, ""))
    return {key: value for key, value in own.items() if value != ""}


@prepared
def _questions(study: int, stage: str) -> QuerySet[Question]:
    return Question.objects.filter(study=study, stage=stage)


def _check(questions: list[Question], given: Any, earlier: Answers) -> Checked:
    """A question that is unanswered, or not shown, is left out."""
    given = serializers.DictField().run_validation(given)
    answers: Answers = {}
    errors = {}
    for question in questions:
        if question.applies(earlier | answers):
            try:
                answers |= _answers(question, given)
            except serializers.ValidationError as error:
                errors[question.key] = error.detail
            if answers.get(question.key) in question.screens_out:
                return Checked({}, question.key)
    if errors:
        raise serializers.ValidationError(errors)
    return Checked(answers)


def check_before(study: int, given: Any) -> Checked:
    return _check(_questions(study, Question.Stage.BEFORE), given, {})


@prepared
def _stored(participant: int) -> QuerySet[Participant]:
    return Participant.objects.filter(id=participant)


def _after(study: int, participant: int) -> tuple[list[Question], Answers]:
    """The questions after the frames, and the answers from before them that some depend on."""
    questions = _questions(study, Question.Stage.AFTER)
    needed = {question.shown_if for question in questions} - {"", *(question.key for question in questions)}
    stored = first_or_404(_stored(participant)).answers if needed else {}
    return questions, {key: stored.get(key) for key in needed}


def check_after(study: int, participant: int, given: Any) -> Answers:
    questions, earlier = _after(study, participant)
    return _check(questions, given, earlier).answers


def ruled_out_after(study: int, participant: int) -> list[str]:
    """The keys of the questions after the frames that an answer before them hides."""
    questions, earlier = _after(study, participant)
    return [one.key for one in questions if one.shown_if in earlier and not one.applies(earlier)]
