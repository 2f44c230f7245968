"""The tables about the people who took part, which have no condition."""

from survey.readings.answer_columns import answer_columns
from survey.results.exports.sheets import Rows
from survey.results.exports.writers import Exact
from survey.results.study_analysis import StudyAnalysis
from survey.studies.models import Question


def browsers(analysis: StudyAnalysis) -> Rows:
    sizes = ("screen_width", "screen_height", "viewport_width", "viewport_height")
    yield ("reader", "device", *sizes, "pixel_ratio", "pointer", "browser")
    names = {person.id: person.name for person in analysis.participants.values()}
    seen = analysis.study.browsers.order_by("participant", "id")
    for participant, device, used in seen.values_list("participant", "device", "equipment").iterator():
        if participant in names:
            size = map(round, (*used["screen"], *used["viewport"]))
            yield (names[participant], device, *size, used["pixel_ratio"], used["pointer"], used["browser"])


def answers(analysis: StudyAnalysis) -> Rows:
    yield ("reader", "language", "question", "answer")
    grids = answer_columns(analysis.study.questions.filter(kind=Question.Kind.GRID))
    names = {(column.question.key, column.part): column.name for column in grids}
    for person in analysis.participants.values():
        for question, given in person.answers.items():
            if isinstance(given, dict):
                yield from ((person.name, person.language, names[question, row], given[row]) for row in given)
                continue
            for answer in given if isinstance(given, list) else [given]:
                yield (
                    person.name,
                    person.language,
                    question,
                    Exact(answer) if isinstance(answer, float) else answer,
                )
