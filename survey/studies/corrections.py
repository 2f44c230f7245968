"""Correcting a frozen study's wording, institution or logo. Each correction makes a new version."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NotRequired, TypedDict

from django.db import transaction
from django.utils.text import Truncator

from scoring.errors import InputError
from survey.site.text import first_few
from survey.studies import audit, branding, meaning, storage
from survey.studies.lifecycle import is_frozen
from survey.studies.models import Correction, Study
from survey.studies.texts import LEGAL, offered_languages
from survey.studies.versions import current_consent, read_corrected
from survey.studies.wording import Phrase, Role, phrases

INSTITUTION, LOGO = "institution", "logo"
Place = tuple[str, str]


class Change(TypedDict):
    """A logo's `before` and `after` name files. `reworded` marks more than spelling, in what readers answer to.

    `value` is there if it is the misspelt label, which data files go on using.
    """

    key: str
    language: str
    label: str
    before: str
    after: str
    reworded: NotRequired[bool]
    value: NotRequired[str]


def change_of(phrase: Phrase, after: str) -> Change:
    label = (
        phrase.label
        if phrase.key.startswith("text:")
        else f"{phrase.section}: {Truncator(phrase.label).chars(50)}"
    )
    change = Change(key=phrase.key, language=phrase.language, label=label, before=phrase.text, after=after)
    precedes_answers = phrase.role != Role.INFORMS or phrase.key.removeprefix("text:") in LEGAL
    if precedes_answers and not meaning.is_spelling(phrase.text, after):
        change["reworded"] = True
    if phrase.value == phrase.text:
        change["value"] = phrase.value
    return change


def faults(study: Study, listed: list[Phrase], edits: dict[Place, str]) -> dict[Place, str]:
    """Why each of these edits is no correction. They are held to the first version, so small steps add up."""
    corrected = read_corrected(study.id, 1)
    first = {one.place: corrected.get(one.key, {}).get(one.language, one.text) for one in listed}
    groups = defaultdict(list)
    for one in listed:
        groups[one.group, one.language].append(one)

    def fault(phrase: Phrase, after: str) -> str:
        if phrase.role == Role.LABELS:
            others = [one for one in groups[phrase.group, phrase.language] if one is not phrase]
            why = meaning.label_fault(first[phrase.place], after, [first[one.place] for one in others])
            is_taken = after in (edits.get(one.place, one.text) for one in others)
            return why or ("Two choices would read the same." if is_taken else "")
        if phrase.role == Role.TRANSLATES:
            # A wrong translation may be replaced whole, but not by that of a neighbour, such as another device.
            beside = (one for one in groups[phrase.group, phrase.language] if one.label != phrase.label)
            if twin := next((one for one in beside if first[one.place] == after), None):
                return f'That is the translation of "{twin.label}". Answers would change meaning.'
        why = meaning.placeholder_fault(phrase.text, after, phrase.role == Role.TRANSLATES)
        return why or (meaning.text_fault(first[phrase.place], after) if phrase.role == Role.ASKS else "")

    return {one.place: why for one in listed if one.place in edits and (why := fault(one, edits[one.place]))}


def labels_of(changes: Iterable[Change]) -> list[str]:
    return list(dict.fromkeys(change["label"] for change in changes))


def correct(study: Study, changes: list[Change], reason: str, actor: object, logo: bytes = b"") -> Correction:
    """Make the changes, unless someone has since changed one of the same things. `logo` is for that of the logo."""
    with storage.storing(branding.FOLDER) as store:
        file = branding.store_logo(logo, store)
        changes = [change | {"after": file} if change["key"] == LOGO else change for change in changes]
        with transaction.atomic():
            return _apply(study.lock(), changes, reason, actor)


def _apply(study: Study, changes: list[Change], reason: str, actor: object) -> Correction:
    if not is_frozen(study):
        raise InputError("Nobody has read this study yet, so change it under Texts and questions.")
    listed = phrases(study)
    edits = {(change["key"], change["language"]): change["after"] for change in changes}
    now = {one.place: one.text for one in listed}
    now |= {(INSTITUTION, ""): study.institution, (LOGO, ""): study.logo.name or ""}
    if overtaken := [one for one in changes if now.get((one["key"], one["language"])) != one["before"]]:
        raise InputError(
            f"Nothing was saved, because this has been corrected meanwhile: {first_few(labels_of(overtaken))}. "
            "See whether it still needs your correction."
        )
    if found := faults(study, listed, edits):
        raise InputError("\n".join(found.values()))
    correction = _add_version(study, changes, _consents(study), reason, actor)
    for phrase in listed:
        if phrase.place in edits:
            phrase.write(edits[phrase.place])
    study.institution = edits.get((INSTITUTION, ""), study.institution)
    study.logo = edits.get((LOGO, ""), study.logo.name)
    study.save(update_fields=["institution", "logo"])
    study.results_changed()
    return correction


@contextmanager
def versioning_information(study: Study, reason: str, actor: object) -> Iterator[None]:
    """Make a version if the block alters what an opened study's readers consent to. Call it in a transaction."""
    study = study.lock()
    before = _consents(study) if study.opened_at else {}
    yield
    if changes := [
        Change(key="terms", language=language, label="Information", before=text, after=after)
        for language, text in before.items()
        if (after := current_consent(study, language)) != text
    ]:
        _add_version(study, changes, before, reason, actor)


def _consents(study: Study) -> dict[str, str]:
    return {language: current_consent(study, language) for language in offered_languages(study)}


def _add_version(
    study: Study, changes: list[Change], consents: dict[str, str], reason: str, actor: object
) -> Correction:
    study.version += 1
    study.save(update_fields=["version"])
    audit.record(study, actor, f"Made version {study.version} ({first_few(labels_of(changes))}): {reason}")
    return study.corrections.create(
        version=study.version,
        actor=str(actor),
        reason=reason,
        changes=changes,
        consent_before=consents,
        logo_before=study.logo.name or "",
    )
