"""Putting a study's own translations in place of the product's words.

They are made of whole texts, once these are put together for the study's design. A key names one by its path.
"""

from collections.abc import Collection

from survey.studies.catalogues import Texts
from survey.studies.languages import base_of
from survey.studies.models import LANGUAGES, Study, Translation
from survey.studies.used_words import used_words


def translation_of(study: Study, code: str) -> Translation:
    """An empty one, if none is stored."""
    return study.translations.filter(code=code).first() or Translation(
        study=study, code=code, name=LANGUAGES.get(code, "")
    )


def with_own_words(texts: Texts, path: str, translation: Translation) -> Texts:
    if not translation.words:
        return texts
    return {
        name: with_own_words(part, f"{path}.{name}", translation)
        if isinstance(part, dict)
        else translation.words.get(f"{path}.{name}", part)
        for name, part in texts.items()
    }


def having(study: Study, codes: Collection[str], texts: Texts, path: str) -> list[str]:
    """Those of the languages that have all that the study uses of these texts, or else English. No page mixes two."""
    added = [code for code in codes if not base_of(code)]
    keys = used_words(study, texts, path) if added else {}
    words = dict(study.translations.filter(code__in=added).values_list("code", "words")) if added else {}
    return [code for code in codes if base_of(code) or all(key in words[code] for key in keys)] or ["en"]
