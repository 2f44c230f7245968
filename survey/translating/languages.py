"""Adding a language to a study, and removing it."""

from django.conf.locale import LANG_INFO

from scoring.errors import InputError
from survey.studies import audit
from survey.studies.editing import set_languages
from survey.studies.languages import as_tag
from survey.studies.models import LANGUAGES, Study, Translation
from survey.studies.translatable import reader_entries
from survey.studies.wording import worded

MAX_ADDED = 20
# Django's list, by code.
KNOWN = {as_tag(code): info for code, info in LANG_INFO.items() if "name" in info}
# Django knows only the first six.
RTL_LANGUAGES = {"ar", "he", "fa", "ur", "ckb", "ug", "ps", "sd", "yi", "dv", "prs", "syr"}
RTL_SCRIPTS = {"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm"}


def runs_right_to_left(code: str) -> bool:
    """
    >>> [runs_right_to_left(code) for code in ("ar-EG", "ku-Arab", "ug-Latn", "pl")]
    [True, True, False, False]
    """
    language, *rest = code.split("-")
    script = next((part for part in rest if len(part) == 4), "")
    return script in RTL_SCRIPTS if script else language in RTL_LANGUAGES


def require_draft(study: Study) -> None:
    if study.opened_at:
        raise InputError("The study has opened, so its languages are frozen. To change them, copy the study.")


def add(study: Study, code: str, name: str, is_rtl: bool, actor: object) -> None:
    """It is ticked at once."""
    require_draft(study)
    added = dict(study.translations.exclude(code__in=LANGUAGES).values_list("code", "name"))
    taken = LANGUAGES | added
    if code in taken:
        raise InputError(f"The study already has {taken[code]} ({code}). Tick it under Texts and questions.")
    if name.casefold() in map(str.casefold, taken.values()):
        raise InputError(f'Another language is called "{name}". Readers could not tell them apart.')
    if len(added) >= MAX_ADDED:
        raise InputError(f"A study can have up to {MAX_ADDED} added languages.")
    with audit.logged(study, actor, f"Added the language {name} ({code})"):
        study.translations.create(code=code, name=name, is_rtl=is_rtl)
        set_languages(study, [*study.languages, code])


def remove(study: Study, translation: Translation, actor: object) -> None:
    """With all that was translated into it. What was written in it alone stays, or a question would be blank."""
    require_draft(study)
    code = translation.code
    left = [one for one in study.languages if one != code] or ["en"]
    with audit.logged(study, actor, f"Removed the language {translation.name} ({code})"):
        for one in worded(study):
            if [language for language, text in one.words.items() if text] == [code]:
                one.write(left[0], one.words[code])
        for entry in reader_entries(translation):
            entry.write("")
        study.texts.pop(code, None)
        study.save(update_fields=["texts"])
        study.mail_templates.filter(language=code).delete()
        translation.delete()
        set_languages(study, left)
