"""The words on the reader's pages, with the study's own texts and settings filled in."""

import math
from functools import cache
from typing import Any

from django.db.models import Avg, Sum

from survey.studies import designs
from survey.studies.catalogues import catalogue
from survey.studies.default_texts import default_texts, fill_all
from survey.studies.duration import sittings_of
from survey.studies.fields import fields_of
from survey.studies.languages import base_of
from survey.studies.models import DEFAULT_LANGUAGES, LANGUAGES, Design, Question, Stimulus, Study
from survey.studies.translations import translation_of, with_own_words

LEGAL = {"information", "consent"}
DEFAULT_TITLE = catalogue("reader", "en")["study"]["title"]


@cache
def _default_titles(language: str) -> set[str]:
    return {
        catalogue("reader", language)["study"]["title"],
        catalogue("designs", language)["parts"]["title_without_points"],
    }


def has_default_title(study: Study) -> bool:
    return any(study.title in _default_titles(language) for language in ("en", *study.languages))


def _with_own(study: Study, language: str, defaults: dict[str, str]) -> dict[str, str]:
    title = {} if has_default_title(study) else {"title": study.title}
    return {**defaults, **title, **study.texts.get(language, {})}


def own_texts(study: Study, language: str) -> dict[str, str]:
    """The texts that a researcher can edit, before the study's settings are filled in."""
    return _with_own(study, language, default_texts(study, study.condition, language)["study"])


def main_language(study: Study) -> str:
    """The one in which the researcher writes, and from which others are translated."""
    return next(filter(base_of, study.languages), "en")


def offered_languages(study: Study) -> list[str]:
    """The study's languages, less those that keep a default information or consent that another has rewritten.

    One with no shipped words has no default to keep: the study opens only once it is translated.
    """
    rewritten = {code: LEGAL & study.texts.get(code, {}).keys() for code in filter(base_of, study.languages)}
    anywhere = set().union(*rewritten.values())
    return [code for code in study.languages if rewritten.get(code, anywhere) == anywhere] or study.languages[
        :1
    ]


def megabytes(study: Study) -> int:
    """What a reader downloads over all rounds. A second look uses the first's download."""
    files = Sum("video_bytes" if study.has_clips else "image_bytes")
    by_role = dict(study.shown_frames.values_list("role").annotate(files).order_by())
    again = by_role.get(Stimulus.Role.STUDY, 0) if study.design in (Design.CROSSOVER, Design.TRAINING) else 0
    return math.ceil((sum(by_role.values()) + again) / 1e6)


def page_texts(study: Study, language: str) -> dict[str, Any]:
    task, frames, days = study.condition, study.frames.count(), designs.wait_of(study)
    teaching = study.teaching_frames.count() if study.design == Design.TRAINING else 0
    minutes = sittings_of(study, study.design, days, frames, teaching)
    translation = translation_of(study, language)
    texts = with_own_words(default_texts(study, task, language), "reader", translation)
    own = _with_own(study, language, texts["study"])
    values = {
        "frames": frames,
        "seconds": task.seconds,
        "points": task.max_points,
        "diagnosis_seconds": task.diagnosis_seconds,
        "minutes": minutes[0],
        "target": own["target"],
        "targets": own["targets"],
    }
    if study.has_clips:
        mean = study.frames.aggregate(mean=Avg("seconds", default=0))["mean"]
        values |= {"seconds": max(round(mean), 1), "megabytes": megabytes(study)}
    if study.design != Design.SINGLE:
        values |= {
            "teaching": teaching,
            "shown": 2 * frames + teaching,
            "days": days,
            "later_minutes": minutes[-1],
        }
    if fields := [translated(field.prompt, language) for field in fields_of(study.id)]:
        # Below any wording of the researcher's own too, since fields can be added once that is frozen.
        own["information"] = f"{own['information'].rstrip()}\n\n{texts['welcome']['fields']}\n"
        values["fields"] = ", ".join(fields)
    return fill_all(texts | {"study": own, "direction": translation.direction}, values)


def translated(words: dict[str, str], language: str) -> str:
    """Or else in another language. PostgreSQL does not keep the order of `words`."""
    return next(filter(None, map(words.get, (language, base_of(language), *LANGUAGES, *sorted(words)))), "")


def experience_question(study: Study) -> Question:
    """The paper's one question besides the device."""
    words = {language: catalogue("reader", language)["experience"] for language in DEFAULT_LANGUAGES}
    return Question(
        study=study,
        key="experience",
        name="Experience",
        prompt={language: own["prompt"] for language, own in words.items()},
        choices=[
            {"value": value, "label": {language: own["choices"][value] for language, own in words.items()}}
            for value in words["en"]["choices"]
        ],
    )


def word_experience(study: Study, language: str) -> None:
    """Give the paper's question its shipped words in this language, wherever the researcher has kept its wording."""
    if not (base_of(language) and (question := study.questions.filter(key="experience").first())):
        return
    shipped = {code: catalogue("reader", code)["experience"] for code in (*LANGUAGES, language)}
    main = main_language(study)

    def word(words: dict[str, str], standard: dict[str, str | None]) -> None:
        if not words.get(language) and translated(words, main) in standard.values():
            words[language] = standard[language] or ""

    word(question.prompt, {code: own["prompt"] for code, own in shipped.items()})
    for choice in question.choices:
        word(choice["label"], {code: own["choices"].get(choice["value"]) for code, own in shipped.items()})
    question.save(update_fields=["prompt", "choices"])
