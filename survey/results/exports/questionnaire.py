"""The answers to the study's questions, with a row for each reader."""

from survey.readings.answer_columns import AnswerColumn, Missing, columns_of, was_shown
from survey.results.exports.sheets import Rows
from survey.results.exports.writers import as_given
from survey.results.study_analysis import StudyAnalysis
from survey.studies.models import Question
from survey.studies.question_logic import in_order_asked

ROW_IS = "a reader, with a column for each answer"


def _questions(study: StudyAnalysis) -> dict[Question, list[AnswerColumn]]:
    return {one: list(columns_of(one)) for one in in_order_asked(list(study.study.questions.all()))}


def _meaning(column: AnswerColumn) -> str:
    if column.type == "choice":
        return f"{column.label} | One of: {'; '.join(column.value_labels.values())}"
    return f"{column.label} | {'1 if ticked, 0 if not' if column.type == 'ticked' else f'A {column.type}'}"


def meanings(study: StudyAnalysis) -> dict[str, str]:
    """Of the columns that follow from the questions, in their order."""
    found: dict[str, str] = {}
    for question, columns in _questions(study).items():
        found |= {f"q_{column.name}": _meaning(column) for column in columns}
        if not question.is_field:
            found[f"q_{question.key}.shown"] = (
                f"Whether the reader was asked {question.name}. If so, an empty answer was skipped"
            )
    return found


def rows(study: StudyAnalysis) -> Rows:
    yield ("reader", "source", "status", *meanings(study))
    questions = _questions(study)
    for person in study.participants.values():
        cells = []
        for question, columns in questions.items():
            values = (column.value(person) for column in columns)
            cells += [None if isinstance(value, Missing) else as_given(value) for value in values]
            cells += [] if question.is_field else [was_shown(question, person)]
        yield (person.name, person.source, study.statuses[person.id], *cells)
