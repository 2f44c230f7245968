"""The product's own words in one of the languages that it ships, looked up by Django."""

from functools import lru_cache
from importlib import import_module
from typing import Any, NamedTuple

from django.utils import translation

Texts = dict[str, Any]


class Counts(NamedTuple):
    """The study's numbers that decide a plural. A text that has one is a function of these."""

    points: int = 2
    days: int = 2


def _looked_up(texts: Any, counts: Counts) -> Any:
    if isinstance(texts, dict):
        return {name: _looked_up(part, counts) for name, part in texts.items()}
    return texts(counts) if callable(texts) else str(texts)


@lru_cache(500)
def catalogue(name: str, language: str, counts: Counts = Counts()) -> Texts:  # noqa: B008
    """The texts of that module of `frontend.texts`. No language stays active, so the admin keeps to English."""
    with translation.override(None if language == "en" else language):
        return _looked_up(import_module(f"frontend.texts.{name}").TEXTS, counts)
