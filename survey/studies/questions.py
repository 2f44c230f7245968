"""Saving, moving and deleting a study's questions, and choosing the one that groups its readers."""

from django.db import transaction
from django.db.models import F, QuerySet

from scoring.errors import InputError
from survey.studies import audit, pilot_runs, question_logic
from survey.studies.design_checks import grouping_obstacle
from survey.studies.lifecycle import require_editable
from survey.studies.models import Question, Study


def asked(study: Study) -> QuerySet[Question]:
    """Without the fields."""
    return study.questions.exclude(stage=Question.Stage.FIELD)


@transaction.atomic
def save(
    question: Question, renamed: dict[str, str], reference: str, quotas: dict[str, int], actor: object
) -> str:
    """Store a new or edited question, and return what was done in words.

    `renamed` gives the new value of each reworded choice. `reference` and `quotas` are the study's from now on.
    """
    study = question.study
    require_editable(study)
    done = f"Saved the question {question.name}."
    if not question.key:
        question.take_key_and_place()
        # Someone whom it turns away then has nothing else to answer.
        if question.screens_out and not question.shown_if:
            study.questions.update(place=F("place") + 1)
            question.place, done = 0, f"{done} It is asked first."
    question.save()
    if renamed:
        _rename_answers(question, renamed)
        for one in question_logic.follow_choices(list(asked(study)), question.key, renamed):
            one.save(update_fields=["shown_for"])
            done += f" {one.name} is now shown after: {'; '.join(one.shown_for)}."
    if reference != study.reference_group:
        done += f' The reference group is now "{reference}".'
    if quotas != study.quotas:
        listed = "; ".join(f"{group}: {quota}" for group, quota in quotas.items())
        done += f" The quotas are now {listed}." if listed else " No quota is left."
    study.reference_group, study.quotas = reference, quotas
    study.save(update_fields=["reference_group", "quotas"])
    audit.record_change(study, actor, done)
    return done


def _rename_answers(question: Question, renamed: dict[str, str]) -> None:
    """Update the answers of pilot runs, which are the only ones that a study has before it is frozen."""
    pilot_runs.lock(question.study)
    for participant in question.study.participants.all():
        answers = participant.answers
        if isinstance(given := answers.get(question.key), list):
            answers[question.key] = [renamed.get(one, one) for one in given]
        elif isinstance(given, dict):
            answers[question.key] = {row: renamed.get(one, one) for row, one in given.items()}
        elif given in renamed:
            answers[question.key] = renamed[given]
        participant.save(update_fields=["answers"])


def move_up(question: Question, actor: object) -> None:
    study = question.study
    require_editable(study)
    with audit.logged(study, actor, f"Moved the question {question}"):
        order = list(asked(study))
        place = order.index(question)
        order.insert(max(place - 1, 0), order.pop(place))
        question_logic.require_sound(order, study.group_by, study.reference_group)
        for index, one in enumerate(order):
            study.questions.filter(id=one.id).update(place=index)


def delete(question: Question, actor: object) -> None:
    study = question.study
    require_editable(study)
    if question.key == study.group_by:
        raise InputError(f"{question} groups the baselines. Choose another question for that first.")
    if dependant := study.questions.filter(shown_if=question.key).first():
        raise InputError(
            f'"{dependant}" is shown only after an answer to "{question}". Edit or delete "{dependant}" first.'
        )
    with audit.logged(study, actor, f"Deleted the question {question}"):
        question.delete()


def set_grouping(study: Study, key: str, reference: str, actor: object) -> str:
    """Group readers by the question `key`. Readers do not see this, so it is never frozen.

    Returns a sentence to add if that removed the quotas, or "".
    """
    if study.is_open and (why := grouping_obstacle(study, study.questions.get(key=key))):
        raise InputError(f"{why} To group the results by it, close the study first.")
    question_logic.require_sound(list(asked(study)), key, reference)
    note = ""
    if key != study.group_by and study.quotas:
        study.quotas, note = {}, " The quotas were for the old groups, and are removed."
    study.group_by, study.reference_group = key, reference
    with audit.logged(study, actor, f"Grouped by {key}, with {reference} as the reference.{note}"):
        study.save(update_fields=["group_by", "reference_group", "quotas"])
    return note
