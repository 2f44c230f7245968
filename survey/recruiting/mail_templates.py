"""The subject and text of each kind of mail: the defaults, and the researcher's own."""

from collections.abc import Collection
from typing import Any

from django.core.exceptions import ValidationError

from survey.readings.monitoring import awaited_round
from survey.recruiting.models import Kind
from survey.studies import audit, placeholders
from survey.studies.catalogues import catalogue
from survey.studies.default_texts import merged
from survey.studies.languages import base_of
from survey.studies.models import Study, Translation
from survey.studies.texts import offered_languages
from survey.studies.translations import having, with_own_words

PLACEHOLDERS = ("name", "link", "title", "minutes", "frames", "megabytes", "target", "targets", "institution")

# By language, a subject and a text.
Templates = dict[str, dict[str, str]]


def mail_texts(translation: Translation) -> dict[str, Any]:
    """The words around an email, and those of the page for opting out."""
    return with_own_words(catalogue("mail", translation.code), "mail", translation)


def mail_languages(study: Study, among: Collection[str]) -> list[str]:
    return having(study, among, catalogue("mail", "en"), "mail")


def standard(study: Study, kind: str, language: str) -> dict[str, str]:
    """The default template, with the words for the study's design and task."""
    texts = merged(
        catalogue("mail", language), catalogue("clips", language)["mail"] if study.has_clips else {}
    )
    task = "locating" if study.condition.takes_points else "assessing"
    words = {"aim": texts["aim"][task], "design": texts["design"].get(study.design, ""), **texts["shown"]}
    words |= texts["wait"] if awaited_round(study) else dict.fromkeys(texts["wait"], "")
    template = {part: placeholders.fill(text, words) for part, text in texts[kind].items()}
    return template | {"text": template["text"] + "\n{institution}"} if study.institution else template


def templates_of(study: Study, kind: str) -> Templates:
    """The template in each offered language that has one: the researcher's, or else the default."""
    own = {
        one.language: {"subject": one.subject, "text": one.text}
        for one in study.mail_templates.filter(kind=kind)
    }
    languages = mail_languages(study, offered_languages(study))
    written = [code for code in languages if base_of(code) or (code in own and all(own[code].values()))]
    return {code: own.get(code) or standard(study, kind, code) for code in written or ["en"]}


def save(study: Study, kind: str, templates: Templates, actor: object) -> None:
    """Store the templates that differ from the defaults."""
    with audit.logged(study, actor, f"Changed the text of the {Kind(kind).noun}", affects_results=False):
        for language, template in templates.items():
            if template == standard(study, kind, language):
                study.mail_templates.filter(kind=kind, language=language).delete()
            else:
                study.mail_templates.update_or_create(kind=kind, language=language, defaults=template)


def reset(study: Study, kind: str, actor: object) -> None:
    """A language with no shipped words has no default to go back to."""
    shipped = filter(base_of, templates_of(study, kind))
    save(study, kind, {language: standard(study, kind, language) for language in shipped}, actor)


def validate_placeholders(text: str) -> None:
    if unknown := [name for name in placeholders.names_in(text) if name not in PLACEHOLDERS]:
        known = ", ".join(f"{{{name}}}" for name in PLACEHOLDERS)
        raise ValidationError(f"{{{unknown[0]}}} cannot be filled in. These can: {known}.")


def validate_has_link(text: str) -> None:
    if "{link}" not in text:
        raise ValidationError("Write {link} where each person's link should go.")
