"""A study's languages: their codes and names, and which of them a browser asks for."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from django.conf.locale import LANG_INFO
from django.http import HttpRequest
from django.utils.translation.trans_real import parse_accept_lang_header

from survey.studies.models import LANGUAGES, Study

# Language, script and region, of BCP 47. Browsers refuse to write dates in a tag that is malformed.
TAG = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|[0-9]{3}))?")


def as_tag(typed: str) -> str:
    """The code as it is usually written, or "" if it is none.

    >>> [as_tag(one) for one in ("PT_br", "zh-hant", "Arabic")]
    ['pt-BR', 'zh-Hant', '']
    """
    if not (found := TAG.fullmatch(typed.strip().lower().replace("_", "-"))):
        return ""
    language, script, region = found.groups("")
    return "-".join(filter(None, (language, script.title(), region.upper())))


def django_knows(code: str) -> dict[str, Any]:
    """Its entry in Django's list of languages, which may be empty."""
    return dict(LANG_INFO.get(code.lower()) or {})


def base_of(code: str) -> str:
    """The shipped language whose words this one starts from, as pt-BR does from pt, or "" if there is none."""
    return base if (base := code.partition("-")[0]) in LANGUAGES else ""


def is_model_translated(code: str) -> bool:
    """Every shipped language but English is, and so is one that starts from such a language."""
    return base_of(code) not in ("", "en")


def tickable_languages(study: Study) -> dict[str, str]:
    """Those that are shipped and those that were added, each by its own name."""
    return LANGUAGES | dict(study.translations.values_list("code", "name"))


def language_names(study: Study) -> dict[str, str]:
    """Of the ticked languages."""
    names = LANGUAGES if set(study.languages) <= LANGUAGES.keys() else tickable_languages(study)
    return {code: names[code] for code in study.languages}


def links_to(study: Study, offered: Collection[str], shown: str) -> dict[str, str]:
    """The names of the languages that a page can change to."""
    names = LANGUAGES | language_names(study)
    return {code: names[code] for code in offered if code != shown}


def near(tag: str, offered: Collection[str]) -> Iterator[str]:
    """The offered languages that will do for a tag, best first."""
    by_tag, parts = {code.lower(): code for code in offered}, tag.lower().split("-")
    for length in range(len(parts), 0, -1):
        shorter = "-".join(parts[:length])
        # Django knows that zh-TW is written in zh-Hant.
        fallback = django_knows(shorter).get("fallback", [])
        yield from (by_tag[one] for one in (shorter, *fallback) if one in by_tag)
    yield from (code for code in offered if code.partition("-")[0] == parts[0])


def choose_language(request: HttpRequest, offered: list[str], stored: str | None = None) -> str:
    """The address decides, then the `stored` choice, then the browser. Django would skip languages that it lacks."""
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    wishes = (request.GET.get("lang"), stored, *(tag for tag, quality in accepted if quality))
    return next((code for wish in wishes if wish for code in near(wish[:40], offered)), offered[0])
