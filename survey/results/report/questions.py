"""A table for each of the study's questions, over the readers who are analysed."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from scoring.rules.metrics import percent
from survey.readings.answer_columns import AnswerColumn, Missing, Value, columns_of, wording
from survey.readings.models import Participant
from survey.results.models import Status
from survey.results.report.blocks import Block, Cell, TableBlock, worded
from survey.results.study_analysis import StudyAnalysis
from survey.studies.models import Question
from survey.studies.question_logic import in_order_asked
from survey.studies.texts import translated

# More would not fit a page.
MOST_GROUPS = 6
ALL = "All readers"

# A heading, and the readers under it.
Groups = list[tuple[str, list[Participant]]]
Row = Sequence[object]


def blocks(study: StudyAnalysis) -> list[Block]:
    people = [one for one in study.participants.values() if study.statuses[one.id] == Status.INCLUDED]
    members: dict[str, list[Participant]] = {name: [] for name in study.first.all_groups}
    for person in people:
        members[study.first.group_of(person)].append(person)
    groups = [(name, own) for name, own in members.items() if own]
    tables: list[Block] = []
    questions = in_order_asked(list(study.study.questions.all()))
    for number, question in enumerate(questions, 1):
        is_split = question.key != study.study.group_by and 1 < len(groups) <= MOST_GROUPS
        note = " ".join(_notes(study, question, questions))
        tables += _tables(
            f"Question {number}", question, people, groups if is_split else [], note, study.first.factor
        )
    return tables


def _tables(
    key: str, question: Question, people: list[Participant], groups: Groups, note: str, factor: str
) -> Iterator[TableBlock]:
    title, everyone = f"Answers: {question.name}", [(ALL, people)]
    columns = list(columns_of(question))
    if question.kind != Question.Kind.GRID:
        rows = list(_rows(question, columns, everyone + groups)) if people else []
        header = ("Answer", *(f"{name} (n\xa0=\xa0{len(own)})" for name, own in everyone + groups))
        yield TableBlock(key, title, header, rows, f"{note} Groups are by {factor}." if groups else note)
        return
    header = (*wording(question.choices).values(), "Answered", "Skipped", "Not shown")
    names = wording(question.rows)
    rows = [(names[one.part], *_rated(one, people)) for one in columns if people]
    yield TableBlock(key, title, ("Row", *header), rows, note)
    if groups:
        rows = [(names[one.part], name, *_rated(one, own)) for one in columns for name, own in groups]
        yield TableBlock(f"{key} by group", f"{title}, by group", ("Row", factor, *header), rows, note, 2)


def _share(count: int, of: int) -> Cell:
    share = float(percent(count, of))
    return Cell(count, below=f"{worded(share, 1)}%" if of else "", more={"%": share})


def _given(values: list[Value]) -> list[Value]:
    return [value for value in values if not isinstance(value, Missing)]


def _rated(column: AnswerColumn, people: list[Participant]) -> list[object]:
    values = [column.value(person) for person in people]
    counts, answered = Counter(values), len(_given(values))
    shares = [_share(counts[value], answered) for value in column.question.values]
    return [*shares, answered, counts[Missing.SKIPPED], counts[Missing.NOT_SHOWN]]


def _rows(question: Question, columns: list[AnswerColumn], groups: Groups) -> Iterator[Row]:
    def values_of(column: AnswerColumn) -> list[list[Value]]:
        return [[column.value(person) for person in own] for _, own in groups]

    values, names = values_of(columns[0]), wording(question.choices)
    given = [_given(own) for own in values]
    if question.kind == Question.Kind.NUMBER:
        yield from _numbers([np.array(own, float) for own in given])
    elif question.kind == Question.Kind.SINGLE:
        counts = [Counter(own) for own in given]
        for value in (one for one in names if one not in question.screens_out or counts[0][one]):
            yield (names[value], *(_share(own[value], own.total()) for own in counts))
    for column in columns:
        if column.type == "ticked":
            yield (names[column.part], *(_share(own.count(1), len(_given(own))) for own in values_of(column)))
        elif column.name == question.other_key:
            yield (f"{names[column.part]}, with a text", *(len(_given(own)) for own in values_of(column)))
    yield ("Given" if question.is_field else "Answered", *map(len, given))
    for missing in (Missing.SKIPPED, Missing.NOT_SHOWN):
        if missing in values[0]:
            yield (
                "Not given" if question.is_field else missing.value,
                *(own.count(missing) for own in values),
            )


def _numbers(groups: list[np.ndarray]) -> Iterator[Row]:
    summaries: dict[str, tuple[int, Callable[[np.ndarray], np.floating]]] = {
        "Mean": (1, np.mean),
        "SD": (2, lambda own: own.std(ddof=1)),
        "Median": (1, np.median),
        "Lower quartile": (1, lambda own: np.percentile(own, 25)),
        "Upper quartile": (1, lambda own: np.percentile(own, 75)),
        "Lowest": (1, np.min),
        "Highest": (1, np.max),
    }
    # Two decimals would turn answers such as 0.004 into nothing.
    decimals = 4 if 0 < np.abs(groups[0]).max(initial=0) < 1 else 2
    for name, (least, summary) in summaries.items():
        found = (float(summary(own)) if len(own) >= least else np.nan for own in groups)
        yield (name, *(Cell(value, worded(value, decimals)) for value in found))


def _notes(study: StudyAnalysis, question: Question, questions: list[Question]) -> Iterator[str]:
    if question.is_field:
        yield "Carried by the reader's link, and not asked."
    else:
        yield f'"{translated(question.prompt, "en")}" Asked {question.stage} the {study.uses.noun}s.'
    for control in (one for one in questions if one.key == question.shown_if):
        yield f"Shown only to those who answered {_listed(control, question.shown_for)} to {control.name}."
    yield f"It counts the readers analysed{' in both conditions' if study.is_paired else ''}."
    if question.choices:
        yield f"Percentages are of those {'who have a value' if question.is_field else 'who answered'}."
    if question.kind == Question.Kind.MULTIPLE:
        yield "A reader could tick several."
    if question.screens_out:
        count = study.first.facts.screened_out.get(question.key, 0)
        yield f"Screened out by the answer {_listed(question, question.screens_out)}, and not in the table: {count}."
    if question.other or question.kind == Question.Kind.TEXT:
        yield "What readers typed is in questionnaire.csv."


def _listed(question: Question, values: list[str]) -> str:
    return " or ".join(f'"{wording(question.choices)[value]}"' for value in values)
