"""The product's own words in one of the languages that it ships, looked up by Django."""

from functools import lru_cache
from importlib import import_module
from typing import Any, NamedTuple

from django.utils import translation

from survey.studies.languages import base_of

Texts = dict[str, Any]


class Counts(NamedTuple):
    """The study's numbers that decide a plural. A text that has one is a function of these."""

    points: int = 2
    days: int = 2


def by_key(texts: Texts, path: str) -> dict[str, str]:
    """
    >>> by_key({"viewer": {"next": "Next"}}, "reader")
    {'reader.viewer.next': 'Next'}
    """
    found: dict[str, str] = {}
    for name, part in texts.items():
        found |= by_key(part, f"{path}.{name}") if isinstance(part, dict) else {f"{path}.{name}": part}
    return found


def _looked_up(texts: Any, counts: Counts) -> Any:
    if isinstance(texts, dict):
        return {name: _looked_up(part, counts) for name, part in texts.items()}
    return texts(counts) if callable(texts) else str(texts)


@lru_cache(500)
def catalogue(name: str, language: str, counts: Counts = Counts()) -> Texts:  # noqa: B008
    """The texts of that module of `frontend.texts`, in English for a language that is not shipped.

    No language stays active, so the admin keeps to English.
    """
    base = base_of(language)
    with translation.override(None if base in ("", "en") else base):
        return _looked_up(import_module(f"frontend.texts.{name}").TEXTS, counts)
