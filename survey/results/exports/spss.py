"""`readers.sav`: the rows of `readers.csv` with every answer, coded and labelled for SPSS."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from scoring.rules.calibration import DEVICES
from scoring.rules.metrics import COUNTS
from survey.readings.answer_columns import AnswerColumn, Missing, answer_columns
from survey.readings.models import Participant
from survey.results import by_condition
from survey.results.captions import metric_labels
from survey.results.exports import sheets
from survey.results.exports.sav_file import DATE_TIME, Variable, write_sav
from survey.results.models import Status
from survey.results.study_analysis import StudyAnalysis
from survey.studies.fields import COLUMN
from survey.studies.models import Question

NAME = "readers.sav"
FILES = {NAME: "For SPSS: each row is a reading, with its metrics and every answer, labelled"}
WHOLE = "F8.0"
LABELS = {
    "reader": "Reader",
    "condition": "Condition",
    "round": "Place of this condition among the reader's rounds",
    "device": "Device",
    "status": "Status in the results",
    "reason": "Why the reading is not included",
    "source": "Source of the reading",
    "flags": "Signs of a careless reading",
    "text_version": "Version of the wording at the start",
    "last_text_version": "Version of the wording at the end",
}
TEXTS = {"reader", "reason", "flags"}


def write(study: StudyAnalysis, folder: Path) -> None:
    notes = [
        f"Computed {study.first.facts.read_at:%Y-%m-%d %H:%M:%S} UTC.",
        "The results count the rows with included = 1: FILTER BY included.",
    ]
    title = study.study.title
    if study.study.synthetic or study.simulated:
        title = f"SIMULATED: {title}"
        what = f"Synthetic {study.uses.noun}s, simulated" if study.study.synthetic else "Simulated"
        notes.append(f"{what} readers. See the variable source.")
    write_sav(folder / NAME, list(_variables(study)), title, notes)


def _variables(study: StudyAnalysis) -> Iterator[Variable]:
    header, *rows = by_condition.rows(sheets.readers)(study)
    columns = {name: [row[at] for row in rows] for at, name in enumerate(header)}
    for name, values in columns.items():
        # Fields come with the answers.
        if not name.startswith(COLUMN):
            yield _of_readers(study, name, values)
        if name == "status":
            included = [int(status == Status.INCLUDED) for status in values]
            yield Variable(
                "included", "Counts in the results", included, WHOLE, value_labels={0: "No", 1: "Yes"}
            )
    readings = [reading for one in study.conditions for reading in one.facts.readings]
    people = [reading.participant for reading in readings]
    yield Variable("started", "Started (UTC)", [one.started_at for one in readings], DATE_TIME, "scale")
    yield Variable("finished", "Finished (UTC)", [one.completed_at for one in readings], DATE_TIME, "scale")
    yield Variable("language", "Language of the reader's pages", [one.language for one in people])
    for column in answer_columns(study.study.questions.all()):
        yield _of_answers(column, [column.value(person) for person in people])


def _codes(listed: Iterable[str], given: Iterable[Any]) -> dict[str, int]:
    """From 1, in the order listed. A value that is not listed comes last."""
    return dict(zip(dict.fromkeys([*listed, *(one for one in given if isinstance(one, str))]), count(1)))


def _of_readers(study: StudyAnalysis, name: str, values: list[Any]) -> Variable:
    if metric := metric_labels(study.uses.noun).get(name):
        shown = WHOLE if name in COUNTS else f"F8.{metric.decimals}"
        return Variable(name, f"{metric.name}: {metric.meaning}", values, shown, "scale")
    label = f"Group: {study.first.factor}" if name == "experience" else LABELS.get(name, name)
    categories: dict[str, Sequence[str]] = {
        "condition": [one.facts.condition.name for one in study.conditions],
        "experience": study.first.facts.grouping.values,
        "device": DEVICES,
        "status": Status.values,
        "source": [one for one in Participant.Source.values if one != Participant.Source.PILOT],
    }
    if name in categories:
        codes = _codes(categories[name], values)
        names = study.first.facts.grouping.names if name == "experience" else {}
        labels = {code: names.get(value, value) for value, code in codes.items()}
        return Variable(name, label, list(map(codes.get, values)), WHOLE, value_labels=labels)
    is_text = name in TEXTS or any(isinstance(one, str) for one in values)
    return Variable(name, label, values) if is_text else Variable(name, label, values, WHOLE, "ordinal")


def _of_answers(column: AnswerColumn, given: list[Any]) -> Variable:
    """The prefix keeps any question's name apart from the other variables and from SPSS's own words."""
    question = column.question
    name = (COLUMN if question.is_field else "q_") + column.name
    if column.type == "text":
        return Variable(name, column.label, [None if isinstance(one, Missing) else one for one in given])
    labels, shown, measure = column.value_labels, WHOLE, "nominal"
    numbers = {one for one in given if isinstance(one, int | float)}
    if column.type == "choice":
        # A value that is not listed comes last.
        codes = {text: code for code, text in labels.items()}
        unlisted = _codes([], (one for one in given if one not in codes))
        codes |= {text: max(labels, default=0) + code for text, code in unlisted.items()}
        given = [codes.get(one, one) for one in given]
        labels = {code: question.name_of(text) for text, code in codes.items()}
        measure = "ordinal" if question.kind == Question.Kind.GRID else measure
    elif column.type == "number":
        shown, measure = "F16.0" if all(float(one).is_integer() for one in numbers) else "F16.2", "scale"
    # -99 and -98, or more nines if a reader gave such a number.
    lowest = next(code for n in count(2) if not numbers & {code := 1 - 10**n, code + 1})
    missing = {Missing.SKIPPED: lowest, Missing.NOT_SHOWN: lowest + 1}
    why = {code: kind.value for kind, code in missing.items()}
    if question.is_field:
        why = {lowest + 1: "Not given"}
    return Variable(
        name, column.label, [missing.get(one, one) for one in given], shown, measure, labels | why, list(why)
    )
