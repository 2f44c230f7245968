"""Whether a study's conditions and screening can work. Every change to its questions is held to this."""

from collections.abc import Iterator, Sequence

from scoring.errors import InputError
from survey.studies.models import Question

WITH_CHOICES = (Question.Kind.SINGLE, Question.Kind.MULTIPLE)
ASKED = (Question.Stage.BEFORE, Question.Stage.AFTER)


def can_control(question: Question) -> bool:
    return question.kind in WITH_CHOICES and question.stage in ASKED


def in_order_asked(questions: Sequence[Question]) -> list[Question]:
    """Of questions that are in the order of their places. Those that are never asked come last."""
    return sorted(questions, key=lambda one: Question.Stage.values.index(one.stage))


def _condition_fault(question: Question, earlier: dict[str, Question], names: dict[str, str]) -> str:
    start = f'"{question}" is shown only after an answer to "{names[question.shown_if]}"'
    if not (control := earlier.get(question.shown_if)):
        return f"{start}, so it must be asked after that question."
    if not can_control(control):
        return f"{start}, which must therefore have choices."
    for value in question.shown_for:
        if value not in control.values:
            return f'{start}: "{value}". Keep that choice, or change the condition of "{question}" first.'
        if value in control.screens_out:
            return f'{start}: "{value}". If that answer ends the study, nobody would see the question.'
    return ""


def faults(questions: Sequence[Question], group_by: str, reference: str) -> Iterator[str]:
    """Of all of a study's questions, in the order of their places."""
    names = {one.key: one.name for one in questions}
    earlier: dict[str, Question] = {}
    for question in in_order_asked(questions):
        if question.shown_if and (fault := _condition_fault(question, earlier, names)):
            yield fault
        if question.key == group_by and question.shown_if:
            yield f'The question that groups the readers must be shown to all, and "{question}" would not be.'
        if question.key == group_by and reference in question.screens_out:
            yield f'The answer "{reference}" cannot both end the study and be the reference group.'
        earlier[question.key] = question


def require_sound(questions: Sequence[Question], group_by: str, reference: str) -> None:
    if fault := next(faults(questions, group_by, reference), ""):
        raise InputError(fault)


def follow_choices(questions: Sequence[Question], key: str, renamed: dict[str, str]) -> list[Question]:
    """Reword the conditions on the question `key` as its choices were, and return the questions that changed."""
    changed = [one for one in questions if one.shown_if == key and renamed.keys() & set(one.shown_for)]
    for one in changed:
        one.shown_for = [renamed.get(value, value) for value in one.shown_for]
    return changed
