"""The ways to decode a contact list that is not Unicode. Nothing in it says which is right, so its owner is asked."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.errors import InputError
from scoring.files.cells import UNICODE_MARKS, WORKBOOK_SIGNATURES, unicode_text
from scoring.files.kinds import TABLE, naming_other_kinds
from survey.recruiting.addresses import USUAL, Languages, Person
from survey.recruiting.columns import Column, columns_of
from survey.recruiting.contact_lists import read_file
from survey.studies.models import Question

# What Excel's plain "CSV" is on Windows in western Europe, on a Mac, and on Windows in central Europe.
ENCODINGS = ("cp1252", "mac_roman", "cp1250")


@dataclass(frozen=True)
class Decoding:
    """The list as one encoding reads it. `encoding` is empty where there is nothing to ask."""

    encoding: str
    people: list[Person]
    # Where the encoding is in doubt, the other columns that could be kept.
    columns: list[Column]

    @property
    def examples(self) -> list[str]:
        """Enough names, addresses and values to show every letter that is in doubt."""
        seen: set[str] = set()
        examples = []
        texts = [text for one in self.people for text in (one.name, one.email)]
        for text in [*texts, *(text for one in self.columns for text in (one.heading, *one.counts))]:
            if new := {letter for letter in text if not letter.isascii()} - seen:
                seen |= new
                examples.append(text)
        return examples


def read(
    data: bytes, name: str, fields: Sequence[Question] = (), languages: Languages = USUAL
) -> list[Decoding]:
    """Each different list that the file could be, for a study with these fields."""
    with naming_other_kinds(data, name, TABLE):
        return _decodings(data, name, fields, languages)


def _decodings(data: bytes, name: str, fields: Sequence[Question], languages: Languages) -> list[Decoding]:
    if data.startswith(WORKBOOK_SIGNATURES + UNICODE_MARKS) or unicode_text(data) is not None:
        return [Decoding("", read_file(data, name, languages), [])]
    found: list[Decoding] = []
    errors = []
    for encoding in ENCODINGS:
        try:
            people = read_file(data.decode(encoding).encode(), name, languages)
        except UnicodeDecodeError:
            continue
        except InputError as error:
            errors.append(error)
        else:
            columns = [one for one in columns_of(people, fields) if not one.fault]
            if all((people, columns) != (other.people, other.columns) for other in found):
                found.append(Decoding(encoding, people, columns))
    if not found:
        raise errors[0]  # Mac Roman decodes any bytes, so there is one.
    if len(found) == 1 and not found[0].examples:
        return [Decoding("", found[0].people, [])]
    return found
