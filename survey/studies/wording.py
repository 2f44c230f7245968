"""Every phrase that a researcher has written for readers, wherever it is stored."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any

from django.db.models import Model

from survey.studies import diagnoses
from survey.studies.catalogues import by_key
from survey.studies.default_texts import default_texts
from survey.studies.models import Design, Question, Study, Translation
from survey.studies.texts import LEGAL, has_default_title, main_language, offered_languages, own_texts
from survey.studies.versions import DIAGNOSIS, EXPLANATION

MAX_PROMPT, MAX_LABEL, MAX_WORDS = 500, 200, 1000
MAX_EXPLANATION = 2000
# Each of `Study.texts`: its label, the rows of its field, and its most characters.
TEXTS = {
    "title": ("Title", 0, 200),
    "target": ("What readers look for", 0, 40),
    "targets": ("The same, in the plural", 0, 40),
    "information": ("Information", 12, 20_000),
    "consent": ("Consent", 2, 5_000),
    "instructions": ("Instructions", 9, 10_000),
    "thanks": ("Thanks", 2, 5_000),
    "screened_out": ("For those who are screened out", 2, 5_000),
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


@dataclass(frozen=True)
class Worded:
    """One thing that has `words` in each language, such as the label of an `item`. The rest is as in its phrases."""

    words: dict[str, str]
    save: Callable[[], Any]
    key: str
    section: str
    label: str
    role: Role
    limit: int
    rows: int = 0
    group: str = ""
    value: str = ""
    item: dict[str, Any] | None = None

    def write(self, language: str, text: str) -> None:
        self.words[language] = text
        if not text:
            del self.words[language]
        self.save()

    def correct(self, language: str, text: str) -> None:
        """An item that results call by these words is called by the new ones. Its value stays."""
        if self.item and self.item.get("name", self.value) == self.words[language]:
            self.item["name"] = text
        self.write(language, text)

    def phrases(self, main: str) -> Iterator[Phrase]:
        shared = {name: part for name, part in vars(self).items() if name not in ("words", "save", "item")}
        for language, text in self.words.items():
            write = self.correct if language == main else self.write
            yield Phrase(language=language, text=text, write=partial(write, language), **shared)


def worded(study: Study) -> list[Worded]:
    return [*_questions(study), *_diagnoses(study), *_explanations(study)]


def texts_of(study: Study) -> dict[str, tuple[str, int, int]]:
    """Those of TEXTS that the study shows."""
    screens = any(study.questions.values_list("screens_out", flat=True))
    return {name: text for name, text in TEXTS.items() if screens or name != "screened_out"}


def phrases(study: Study) -> list[Phrase]:
    """Those that readers can meet. A translation that was left empty is none: readers see another language's."""
    languages = offered_languages(study)
    own = (phrase for one in worded(study) for phrase in one.phrases(main_language(study)))
    found = [*_texts(study, languages), *own, *_translations(study)]
    return [phrase for phrase in found if phrase.text and phrase.language in languages]


def _texts(study: Study, languages: list[str]) -> Iterator[Phrase]:
    shown = texts_of(study)
    for language in languages:
        own = own_texts(study, language)
        if language != languages[0] and own["title"] == study.title and not has_default_title(study):
            # It follows the study's, unless it is written out.
            own["title"] = study.texts.get(language, {}).get("title", "")
        for name, (label, rows, limit) in shown.items():
            if name not in FROZEN_TEXTS:
                role = Role.ASKS if name == "instructions" else Role.INFORMS
                write = partial(_write_text, study, name, language)
                yield Phrase(
                    f"text:{name}", language, "Texts", label, own[name].strip(), role, limit, write, rows
                )


def _write_text(study: Study, name: str, language: str, text: str) -> None:
    offered = offered_languages(study)
    # Once a default is rewritten, a language that keeps it would be offered no more, or take on the new title.
    if name in LEGAL or (name == "title" and has_default_title(study)):
        for other in offered:
            study.texts.setdefault(other, {}).setdefault(name, own_texts(study, other)[name].strip())
    study.texts.setdefault(language, {})[name] = text
    if name == "title" and language == study.languages[0]:
        study.title = text
    study.save(update_fields=["title", "texts"])


def _write_word(translation: Translation, key: str, text: str) -> None:
    translation.words[key] = text
    translation.save(update_fields=["words"])


def _translations(study: Study) -> Iterator[Phrase]:
    """The product's words on the reader's pages, where the study has its own. Those of mail are never frozen."""
    translations = list(study.translations.all())
    english = by_key(default_texts(study, study.condition, "en"), "reader") if translations else {}
    for one in translations:
        for key in (key for key in english if key in one.words):
            write, group = partial(_write_word, one, key), key.rpartition(".")[0]
            yield Phrase(
                key,
                one.code,
                "Other words",
                english[key],
                one.words[key],
                Role.TRANSLATES,
                MAX_WORDS,
                write,
                group=group,
            )


def _saving(row: Model, field: str) -> Callable[[], None]:
    return partial(row.save, update_fields=[field])


def _questions(study: Study) -> Iterator[Worded]:
    for question in study.questions.exclude(stage=Question.Stage.FIELD):
        yield Worded(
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
                yield Worded(
                    one["label"],
                    _saving(question, field),
                    key=f"{field}:{question.key}:{number}",
                    section=question.name,
                    label=f"{noun} {number}",
                    role=Role.LABELS,
                    limit=MAX_LABEL,
                    group=f"{field}:{question.key}",
                    value=one["value"],
                    item=one,
                )


def _diagnoses(study: Study) -> Iterator[Worded]:
    offered = study.condition.diagnoses
    for number, one in enumerate(offered, 1):
        yield Worded(
            one["label"],
            lambda: study.conditions.update(diagnoses=offered),
            key=DIAGNOSIS.format(number),
            section="Diagnoses",
            label=f"Diagnosis {number}",
            role=Role.LABELS,
            limit=diagnoses.MAX_LABEL,
            group="diagnoses",
            value=one["value"],
            item=one,
        )


def _explanations(study: Study) -> Iterator[Worded]:
    if study.design != Design.TRAINING:
        return
    for frame in study.teaching_frames.select_related(None).only("study", "name", "explanation"):
        yield Worded(
            frame.explanation,
            _saving(frame, "explanation"),
            key=EXPLANATION.format(frame.id),
            section="Explanations",
            label=frame.name,
            role=Role.ASKS,
            limit=MAX_EXPLANATION,
            rows=3,
        )
