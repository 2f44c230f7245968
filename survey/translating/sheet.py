"""The spreadsheet that goes to a translator and comes back."""

from io import BytesIO
from pathlib import Path

import xlsxwriter

from scoring.errors import InputError, refuse
from scoring.files.characters import visible
from scoring.files.tables import Table, read_table
from survey.results.exports.writers import AS_WRITTEN
from survey.studies.models import Translation
from survey.studies.placeholders import names_in
from survey.studies.translatable import Entry, digest
from survey.translating import saving
from survey.translating.parts import Part

MAX_BYTES = 2 * 10**6
WIDTHS = (22, 60, 60, 36, 30)
# By the beginning of a key, for words that say too little by themselves.
HINTS = {
    "study.target": "It takes the place of {target} or {targets} in other phrases.",
    "reader.stepper": "One of the four steps at the top of the page.",
    "reader.facts": "Of the three figures on the first page, each with a few words below it.",
    "reader.viewer.undo": "A button on a phone: keep it short.",
    "reader.viewer.next": "A button on a phone: keep it short.",
    "reader.wait.text": "A date follows.",
    "mail.nameless": "It stands for {name} where that is not known.",
    "feedback.decimal": "The mark before decimals.",
}


def _heading(code: str) -> str:
    """It names the language, so that one translator's sheet cannot be taken for another's."""
    return f"translation ({code})"


def note(entry: Entry) -> str:
    """For the translator."""
    names = dict.fromkeys(names_in(entry.source) if entry.takes_placeholders else [])
    notes = [f"Keep {' '.join(f'{{{name}}}' for name in names)}."] if names else []
    notes += ["Words between ** and ** are bold."] if "**" in entry.source else []
    notes += [hint for start, hint in HINTS.items() if entry.key.startswith(start)]
    return " ".join(notes)


def workbook(translation: Translation, parts: list[Part]) -> bytes:
    file = BytesIO()
    with xlsxwriter.Workbook(file, AS_WRITTEN) as book:
        # As text, or Excel would take a typed 1-5 for a date.
        plain = {"text_wrap": True, "valign": "top", "num_format": "@"}
        formats = [book.add_format(plain) for _ in WIDTHS]
        formats[2].set_reading_order(2 if translation.is_rtl else 1)
        sheet = book.add_worksheet("Translation")
        for column, width in enumerate(WIDTHS):
            sheet.set_column(column, column, width, formats[column])
        sheet.freeze_panes(1, 0)
        headings = ("screen", "original", _heading(translation.code), "note", "key")
        sheet.write_row(0, 0, headings, book.add_format({"bold": True}))
        listed = ((screen, one) for part in parts for screen, own in part.screens.items() for one in own)
        for line, (screen, entry) in enumerate(listed, 1):
            # It is left empty, so that sending the sheet back does not confirm it.
            is_outdated = entry.is_outdated(translation)
            advice = (
                f"The original has changed. It was translated as: {entry.text}"
                if is_outdated
                else note(entry)
            )
            cells = (screen, entry.source, "" if is_outdated else entry.text, advice, entry.key)
            for column, cell in enumerate(cells):
                sheet.write_string(line, column, cell, formats[column])
    return file.getvalue()


def read(path: Path, name: str, code: str) -> Table:
    return read_table(path, ["key", "original", _heading(code)], name)


def given_in(table: Table, entries: list[Entry], code: str) -> tuple[dict[str, saving.Given], int]:
    """The checked translations, and the number of others, which the study has no use for or has frozen."""
    by_key = {entry.key: entry for entry in entries}
    given: dict[str, saving.Given] = {}
    lines: dict[str, int] = {}
    problems, unused = [], 0
    for row in table.rows:
        key, text = row.text("key"), row.text(_heading(code).lower())
        if not text:
            continue
        if not key:
            problems.append(f"Row {row.line} has a translation but no key.")
        elif not (entry := by_key.get(key)):
            unused += 1
        else:
            text, source = saving.tidy(entry, text), row.text("original")
            # Reading a table drops marks of direction and non-breaking spaces, which is no change.
            text = entry.text if text == visible(entry.text) else text
            source = entry.source if digest(source) == digest(visible(entry.source)) else source
            if key in given and given[key].text != text:
                problems.append(f"Rows {lines[key]} and {row.line} translate the same phrase differently.")
            given[key], lines[key] = saving.Given(text, source), row.line
    problems += [
        f'Row {lines[key]} ("{" ".join(by_key[key].source.split())[:40]}"): {why}'
        for key, why in saving.faults(entries, given, code).items()
    ]
    refuse(f"Nothing was saved. Correct {table.name}, and send it again:", problems)
    if not (given or unused):
        raise InputError(f'{table.name} has nothing in the column "{_heading(code)}".')
    return given, unused
