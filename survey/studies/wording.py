"""Every phrase that a researcher has written for readers, wherever it is stored."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any

from django.db.models import Model

from survey.studies import diagnoses, teaching
from survey.studies.models import Design, Question, Study
from survey.studies.texts import DEFAULT_TITLES, LEGAL, offered_languages, own_texts
from survey.studies.versions import DIAGNOSIS, EXPLANATION

MAX_PROMPT, MAX_LABEL = 500, 200
# Each of `Study.texts`: its label, the rows of its field, and its most characters.
TEXTS = {
    "title": ("Title", 0, 200),
    "target": ("What readers look for", 0, 40),
    "targets": ("The same, in the plural", 0, 40),
    "information": ("Information", 12, 20_000),
    "consent": ("Consent", 2, 5_000),
    "instructions": ("Instructions", 9, 10_000),
    "thanks": ("Thanks", 2, 5_000),
}
FROZEN_TEXTS = {"target", "targets"}


class Role(Enum):
    """What a phrase does, which decides how far it may change."""

    INFORMS = auto()
    ASKS = auto()
    LABELS = auto()
    # One of the product's own words, in the study's translation.
    TRANSLATES = auto()


@dataclass(frozen=True)
class Phrase:
    """`key` names it in every version. The labels of one list share a `group`, and have a `value` in files."""

    key: str
    language: str
    section: str
    label: str
    text: str
    role: Role
    limit: int
    write: Callable[[str], None]
    rows: int = 0
    group: str = ""
    value: str = ""

    @property
    def place(self) -> tuple[str, str]:
        return self.key, self.language


def phrases(study: Study) -> list[Phrase]:
    """Those that readers can meet. A translation that was left empty is none: readers see another language's."""
    languages = offered_languages(study)
    found = [*_texts(study, languages), *_questions(study), *_diagnoses(study), *_explanations(study)]
    return [phrase for phrase in found if phrase.text and phrase.language in languages]


def _texts(study: Study, languages: list[str]) -> Iterator[Phrase]:
    for language in languages:
        own = own_texts(study, language)
        if language != languages[0] and own["title"] == study.title not in DEFAULT_TITLES:
            # It follows the study's, unless it is written out.
            own["title"] = study.texts.get(language, {}).get("title", "")
        for name, (label, rows, limit) in TEXTS.items():
            if name not in FROZEN_TEXTS:
                role = Role.ASKS if name == "instructions" else Role.INFORMS
                write = partial(_write_text, study, name, language)
                yield Phrase(
                    f"text:{name}", language, "Texts", label, own[name].strip(), role, limit, write, rows
                )


def _write_text(study: Study, name: str, language: str, text: str) -> None:
    offered = offered_languages(study)
    # Once a default is rewritten, a language that keeps it would be offered no more, or take on the new title.
    if name in LEGAL or (name == "title" and study.title in DEFAULT_TITLES):
        for other in offered:
            study.texts.setdefault(other, {}).setdefault(name, own_texts(study, other)[name].strip())
    study.texts.setdefault(language, {})[name] = text
    if name == "title" and language == study.languages[0]:
        study.title = text
    study.save(update_fields=["title", "texts"])


def _in_each_language(words: dict[str, str], save: Callable[[], Any], **shared: Any) -> Iterator[Phrase]:
    def write(language: str, text: str) -> None:
        words[language] = text
        save()

    for language, text in words.items():
        yield Phrase(language=language, text=text, write=partial(write, language), **shared)


def _saving(row: Model, field: str) -> Callable[[], None]:
    return partial(row.save, update_fields=[field])


def _questions(study: Study) -> Iterator[Phrase]:
    for question in study.questions.exclude(stage=Question.Stage.FIELD):
        yield from _in_each_language(
            question.prompt,
            _saving(question, "prompt"),
            key=f"question:{question.key}",
            section=question.name,
            label="Question",
            role=Role.ASKS,
            limit=MAX_PROMPT,
        )
        for field, noun in (("rows", "Row"), ("choices", "Choice")):
            for number, one in enumerate(getattr(question, field), 1):
                yield from _in_each_language(
                    one["label"],
                    _saving(question, field),
                    key=f"{field}:{question.key}:{number}",
                    section=question.name,
                    label=f"{noun} {number}",
                    role=Role.LABELS,
                    limit=MAX_LABEL,
                    group=f"{field}:{question.key}",
                    value=one["value"],
                )


def _diagnoses(study: Study) -> Iterator[Phrase]:
    offered = study.condition.diagnoses
    for number, one in enumerate(offered, 1):
        yield from _in_each_language(
            one["label"],
            lambda: study.conditions.update(diagnoses=offered),
            key=DIAGNOSIS.format(number),
            section="Diagnoses",
            label=f"Diagnosis {number}",
            role=Role.LABELS,
            limit=diagnoses.MAX_LABEL,
            group="diagnoses",
            value=one["value"],
        )


def _explanations(study: Study) -> Iterator[Phrase]:
    if study.design != Design.TRAINING:
        return
    for frame in study.teaching_frames.select_related(None).only("study", "name", "explanation"):
        yield from _in_each_language(
            frame.explanation,
            _saving(frame, "explanation"),
            key=EXPLANATION.format(frame.id),
            section="Explanations",
            label=frame.name,
            role=Role.ASKS,
            limit=teaching.MAX_EXPLANATION,
            rows=3,
        )
