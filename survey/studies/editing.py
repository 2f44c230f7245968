"""Changing a study's label, limits, languages and texts."""

from collections.abc import Sequence

from django.db import transaction

from survey.studies import audit
from survey.studies.languages import tickable_languages
from survey.studies.lifecycle import require_editable
from survey.studies.models import Study
from survey.studies.texts import main_language, own_texts, word_experience


def set_label(study: Study, label: str, actor: object) -> None:
    """Set the name that tells studies apart in the admin. Readers do not see it, so it is never frozen."""
    study.label = " ".join(label.split())
    with audit.logged(study, actor, f"Set the label to {study.label or 'none'}", affects_results=False):
        study.save(update_fields=["label"])


def set_languages(study: Study, languages: list[str]) -> None:
    """Call it in a logged change."""
    for language in set(languages) - set(study.languages):
        word_experience(study, language)
    study.languages = [code for code in tickable_languages(study) if code in languages]
    study.save(update_fields=["languages"])


@transaction.atomic
def set_limits_and_texts(
    study: Study,
    actor: object,
    *,
    limits: dict[str, int],
    languages: list[str],
    texts: dict[str, dict[str, str]],
    changed: Sequence[str],
) -> None:
    """Store each language's `texts` where they differ from the defaults. `changed` names the edits for the log.

    The main language's title is the study's, and another language that has none follows it.
    """
    require_editable(study)
    study.conditions.update(**limits)
    set_languages(study, languages)
    # What the form does not show stays, as for a language that may be ticked again.
    for language, own in texts.items():
        stored = study.texts.get(language, {})
        study.texts[language] = {name: text for name, text in stored.items() if name not in own}
    if main := texts.get(main_language(study)):
        study.title = main["title"]
    for language, own in texts.items():
        default = own_texts(study, language)
        study.texts[language] |= {name: text for name, text in own.items() if text != default[name].strip()}
    study.save(update_fields=["title", "texts"])
    audit.record_change(study, actor, f"Changed: {', '.join(changed)}")
