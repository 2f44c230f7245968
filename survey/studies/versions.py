"""What the wording was in a given version, for a page that was loaded then."""

from collections.abc import Mapping

from survey.studies.frozen import cached_once_opened
from survey.studies.models import Correction, Study
from survey.studies.texts import page_texts

# By a phrase's key, its words in each language in which it has ever been corrected.
Corrected = Mapping[str, Mapping[str, str]]
DIAGNOSIS, EXPLANATION = "diagnosis:{}", "explanation:{}"


def read_corrected(study: int, version: int) -> Corrected:
    """Laid over a phrase as it was stored at any time, it gives the words of this version."""
    words: dict[str, dict[str, str]] = {}
    for number, changes in Correction.objects.filter(study=study).values_list("version", "changes"):
        for change in changes:
            own = words.setdefault(change["key"], {})
            if number <= version:
                own[change["language"]] = change["after"]
            else:
                own.setdefault(change["language"], change["before"])
    return words


@cached_once_opened
def corrected_in(study: Study, version: int) -> Corrected:
    return read_corrected(study.id, version) if study.version > 1 else {}


def consent_in(study: Study, version: int, language: str) -> str:
    """The information and the consent, as that version's page showed them."""
    if version < study.version:
        earlier = study.corrections.get(version=version + 1).consent_before
        if language in earlier:
            return str(earlier[language])
    return current_consent(study, language)


def current_consent(study: Study, language: str) -> str:
    shown = page_texts(study, language)["study"]
    return f"{shown['information'].strip()}\n\n{shown['consent']}"
