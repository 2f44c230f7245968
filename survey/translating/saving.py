"""Checking translations, and storing them."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from survey.site.text import plural
from survey.studies import audit
from survey.studies.languages import base_of
from survey.studies.models import Translation
from survey.studies.placeholders import translation_fault
from survey.studies.translatable import Entry, digest

# A shorter phrase may be the same in two languages.
LEAST_WORDS = 6
NOT_IN_RESULTS = ("reader.", "email.", "mail.", "feedback.", "outline.")


class Given(NamedTuple):
    """A translation, and what it was made from. An empty `text` takes the study's own away."""

    text: str
    source: str


def tidy(entry: Entry, text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    return text if entry.is_long else " ".join(text.split())


def _fault(entry: Entry, text: str, code: str) -> str:
    if len(text) > entry.limit:
        return f"It has {len(text):,} characters, and may have {entry.limit:,}."
    is_copy = digest(text) == digest(entry.source) and len(text.split()) >= LEAST_WORDS
    if is_copy and text != entry.text and not base_of(code) and entry.key != "study.title":
        return "This is the original. Translate it, or leave it empty for now."
    return translation_fault(entry.source, text) if entry.takes_placeholders else ""


def faults(entries: list[Entry], given: Mapping[str, Given], code: str) -> dict[str, str]:
    """By key."""
    after = {one.key: given[one.key].text if one.key in given else one.text for one in entries}
    options = Counter((one.among, after[one.key].casefold()) for one in entries if one.among)
    found = {}
    for entry in entries:
        if entry.key in given and (text := after[entry.key]):
            is_twin = options[entry.among, text.casefold()] > 1
            found[entry.key] = "Two choices would read the same." if is_twin else _fault(entry, text, code)
    return {key: why for key, why in found.items() if why}


def save(translation: Translation, entries: list[Entry], given: Mapping[str, Given], actor: object) -> int:
    """Store checked translations, with the study locked, and return how many were new or confirmed."""
    changed, log = 0, audit.record
    for entry in entries:
        if entry.key not in given:
            continue
        text, source = given[entry.key]
        own, record = "" if text == entry.default else text, [digest(source), digest(text)]
        is_new = (text or entry.default) != entry.text
        if is_new:
            entry.write(own)
            # Results quote the study's own texts and labels, and none of the product's words.
            log = log if entry.key.startswith(NOT_IN_RESULTS) else audit.record_change
        changed += is_new or (entry.is_outdated(translation) and source == entry.source)
        if own:
            translation.sources[entry.key] = record
        else:
            translation.sources.pop(entry.key, None)
    translation.save()
    if changed:
        log(translation.study, actor, f"Translated {plural(changed, 'phrase')} into {translation.name}")
    return changed
