"""Parsing one person's address, name and language from a contact list."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.core.validators import EmailValidator

from scoring.errors import InputError
from survey.recruiting.models import MAX_EMAIL, MAX_NAME
from survey.studies.languages import as_tag, django_knows, near
from survey.studies.models import DEFAULT_LANGUAGES, LANGUAGES

# Besides a language's code, its own name and its English one.
LANGUAGE_NAMES = {
    "en": {"eng", "ingles", "anglais", "englisch", "inglese"},
    "es": {"esp", "spa", "castellano"},
    "fr": {"fra", "fre"},
    "de": {"deu", "ger"},
    "it": {"ita"},
    "pt": {"por"},
}
# Names by code.
Languages = Mapping[str, str]
USUAL: Languages = {code: LANGUAGES[code] for code in DEFAULT_LANGUAGES}
# One entry of an address bar: `Surname, Name <address>`, or anything up to the next separator.
ENTRY = re.compile(r'[\s,;]*+(?:("[^"]*"\s*|[^<>@;]*)<([^<>]*)>|([^,;]+))')

_validate = EmailValidator(allowlist=[])


@dataclass(frozen=True)
class Person:
    """`others` holds the rest of their row, by heading. It is not stored with them."""

    email: str
    name: str = ""
    language: str = ""
    others: dict[str, str] = field(default_factory=dict, compare=False)


def letters_and_digits(text: str) -> str:
    """Letters and digits alone, in lower case and without accents.

    >>> letters_and_digits("Correo electrónico:")
    'correoelectronico'
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).lower()))


@lru_cache(200)
def _spellings(code: str, name: str) -> set[str]:
    english = django_knows(code).get("name", name)
    return {*map(letters_and_digits, (code, name, english)), *LANGUAGE_NAMES.get(code, ())} - {""}


def language_code(text: str, languages: Languages) -> str:
    """The code of one of the languages, or "". A region that none of them has, as in es-MX, is ignored."""
    if (tag := as_tag(text)) and (found := next(near(tag, languages), "")):
        return found
    words = map(letters_and_digits, (text, re.split(r"[-_(]", text)[0]))
    return next(
        (code for word in words for code, name in languages.items() if word in _spellings(code, name)), ""
    )


def _tidy(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(unicodedata.normalize("NFC", text).split())))


def _is_address(text: str) -> bool:
    try:
        _validate(text)
    except ValidationError:
        return False
    return len(text) <= MAX_EMAIL and text.partition("@")[0].isascii() and not {'"', "["} & set(text)


def parse_person(address: str, name: str = "", language: str = "", languages: Languages = USUAL) -> Person:
    address, name, language = _tidy(address), _tidy(name), _tidy(language)
    if not address:
        raise InputError("there is no email address.")
    if address.count("@") > 1:
        raise InputError(f'"{address[:80]}" is more than one address. Give each its own row.')
    if named := re.fullmatch(r"([^<>]*)<([^<>]*)>", address):
        address, name = named[2], name or named[1].strip("\"' ")
    email = address.lower().removeprefix("mailto:").strip(" ,;")
    if not _is_address(email):
        raise InputError(f'"{address[:80]}" is not an email address.')
    if len(name) > MAX_NAME:
        raise InputError(f"the name is longer than {MAX_NAME} characters.")
    if not (code := language and language_code(language, languages)) and language:
        raise InputError(
            f'the language "{language[:40]}" is not offered. Write {" or ".join(languages)}, leave it empty, '
            "or first tick it under Texts and questions."
        )
    return Person(email, name, code)


def from_cells(cells: list[str], offered: Languages) -> list[Person]:
    """The people in a row that has no headings above it, or in a line copied from a mail program."""
    cells = [cell for cell in cells if cell.strip()]
    addresses = [cell for cell in cells if "@" in cell]
    others = [cell for cell in cells if "@" not in cell]
    if not addresses:
        raise InputError(f'"{_tidy(" ".join(cells))[:80]}" is not an email address.')
    if not others:
        return [found for cell in cells for found in _from_address_bar(cell)]
    languages = [cell for cell in others if language_code(cell, offered)]
    names = [cell for cell in others if cell not in languages]
    if max(len(addresses), len(names), len(languages)) > 1:
        raise InputError("it is not clear what each cell is. Put the headings email and name in a first row.")
    return [parse_person(addresses[0], "".join(names), "".join(languages), offered)]


def _from_address_bar(line: str) -> list[Person]:
    found = []
    at = 0
    while entry := ENTRY.match(line, at):
        (name, address, bare), at = entry.groups(""), entry.end()
        if name or address:
            found.append(parse_person(f"{name}<{address}>"))
        else:
            words = bare.split()
            # "first last@example.org" is a slip, and its second word is somebody else.
            found += map(parse_person, words if all("@" in word for word in words) else [bare])
    return found
