"""The words on the reader's pages, with the study's own texts and settings filled in."""

import math
from typing import Any

from django.db.models import Avg, Sum
from django.http import HttpRequest
from django.utils.translation.trans_real import parse_accept_lang_header

from survey.studies import designs
from survey.studies.catalogues import catalogue
from survey.studies.default_texts import default_texts, fill_all
from survey.studies.duration import sittings
from survey.studies.fields import fields_of, names_of
from survey.studies.models import LANGUAGES, Design, Question, Stimulus, Study

LEGAL = {"information", "consent"}
DEFAULT_TITLE = catalogue("reader", "en")["study"]["title"]
DEFAULT_TITLES = {DEFAULT_TITLE, catalogue("designs", "en")["parts"]["title_without_points"]}


def _with_own(study: Study, language: str, defaults: dict[str, str]) -> dict[str, str]:
    title = {} if study.title in DEFAULT_TITLES else {"title": study.title}
    return {**defaults, **title, **study.texts.get(language, {})}


def own_texts(study: Study, language: str) -> dict[str, str]:
    """The texts that a researcher can edit, before the study's settings are filled in."""
    return _with_own(study, language, default_texts(study, study.condition, language)["study"])


def offered_languages(study: Study) -> list[str]:
    """The study's languages, less those that keep a default information or consent that another has rewritten."""
    rewritten = {language: LEGAL & study.texts.get(language, {}).keys() for language in study.languages}
    anywhere = set().union(*rewritten.values())
    return [language for language, own in rewritten.items() if own == anywhere] or study.languages[:1]


def browser_languages(request: HttpRequest) -> list[str]:
    """All that the browser accepts, best first. Django's own choice stops at the first that Django knows."""
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    return [tag.partition("-")[0] for tag, quality in accepted if quality]


def megabytes(study: Study) -> int:
    """What a reader downloads over all rounds. A second look uses the first's download."""
    files = Sum("video_bytes" if study.has_clips else "image_bytes")
    by_role = dict(study.shown_frames.values_list("role").annotate(files).order_by())
    again = by_role.get(Stimulus.Role.STUDY, 0) if study.design in (Design.CROSSOVER, Design.TRAINING) else 0
    return math.ceil((sum(by_role.values()) + again) / 1e6)


def page_texts(study: Study, language: str) -> dict[str, Any]:
    task, frames, days = study.condition, study.frames.count(), designs.wait_of(study)
    teaching = study.teaching_frames.count() if study.design == Design.TRAINING else 0
    minutes = sittings(study)
    texts = default_texts(study, task, language)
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
    if fields := names_of(fields_of(study.id)):
        # Below any wording of the researcher's own too, since fields can be added once that is frozen.
        own["information"] = f"{own['information'].rstrip()}\n\n{texts['welcome']['fields']}\n"
        values["fields"] = ", ".join(fields)
    return fill_all(texts | {"study": own}, values)


def translated(words: dict[str, str], language: str) -> str:
    return words.get(language) or next(filter(None, words.values()), "")


def experience_question(study: Study) -> Question:
    """The paper's one question besides the device."""
    words = {language: catalogue("reader", language)["experience"] for language in LANGUAGES}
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
