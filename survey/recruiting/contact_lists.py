"""Reading a contact list, from a table or from pasted text."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from scoring.errors import InputError, refuse
from scoring.files.cells import HEAD_ROWS, read_grids
from scoring.files.tables import Row, read_cells, read_table
from survey.readings.inviting import MAX_AT_ONCE
from survey.recruiting.addresses import USUAL, Languages, Person, from_cells, letters_and_digits, parse_person

MAX_COLUMNS = 200
PASTED = "The pasted list"
# As `letters_and_digits` writes them.
HEADINGS = {
    "email": "email emails mail emailaddress emailaddresses mailaddress email1value recipientemail "
    "primaryemail workemail contactemail correo correos correoe correoelectronico direcciondecorreo "
    "direcciondecorreoelectronico",
    "whole": "fullname displayname contactname nombrecompleto nombreyapellidos",
    "name": "name names nombre",
    "first": "firstname givenname forename recipientfirstname",
    "last": "lastname surname familyname recipientlastname apellido apellidos",
    "language": "language lang locale preferredlanguage userlanguage idioma lengua langue sprache lingua",
}
MEANING = {heading: meaning for meaning, headings in HEADINGS.items() for heading in headings.split()}

Entries = list[tuple[int, Callable[[], list[Person]]]]


def read_file(data: bytes, name: str, languages: Languages = USUAL) -> list[Person]:
    """Everyone in the list, repeats included. One bad row refuses it all."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "list"
        path.write_bytes(data)
        rows = (cells for grid in read_grids(path, name) for _, cells in grid.head)
        if heading := _email_heading(rows):
            return _gather(name, "Row", _with_headings(path, name, heading, languages))
        entries: Entries = [
            (line, partial(from_cells, cells, languages)) for line, cells in read_cells(path, name)
        ]
        return _gather(name, "Row", entries, ' If it has headings, call the addresses "email".')


def read_pasted(text: str, languages: Languages = USUAL) -> list[Person]:
    lines = text.splitlines()
    if _email_heading(line.replace(",", "\t").replace(";", "\t").split("\t") for line in lines[:HEAD_ROWS]):
        return read_file(text.encode(), PASTED, languages)
    numbered = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    return _gather(
        PASTED, "Line", [(at, partial(from_cells, line.split("\t"), languages)) for at, line in numbered]
    )


def _email_heading(rows: Iterable[list[str]]) -> str | None:
    headers = (cells for cells in rows if not any("@" in cell for cell in cells))
    return next(
        (cell for cells in headers for cell in cells if MEANING.get(letters_and_digits(cell)) == "email"),
        None,
    )


def _with_headings(path: Path, name: str, heading: str, languages: Languages) -> Entries:
    table = read_table(path, [heading], name)
    columns: dict[str, str] = {}
    for column in table.columns:
        meaning = MEANING.get(letters_and_digits(column))
        if meaning and columns.setdefault(meaning, column) != column:
            both = f'"{table.headings[columns[meaning]]}" and "{table.headings[column]}"'
            raise InputError(f"{name} has both {both}. Delete or rename the column that is not to be used.")
    others = [column for column in table.columns if column not in columns.values()]
    if len(others) > MAX_COLUMNS:
        raise InputError(f"{name} has more than {MAX_COLUMNS} other columns. Keep only those it needs.")
    return [(row.line, partial(_from_row, row, columns, others, languages)) for row in table.rows]


def _from_row(row: Row, columns: dict[str, str], others: list[str], languages: Languages) -> list[Person]:
    cell = {meaning: row.text(columns.get(meaning, "")) for meaning in HEADINGS}
    # Beside a surname, "Name" is the first name, unless it holds the surname already.
    name = cell["whole"] or cell["name"] or cell["first"]
    if not cell["whole"] and f" {cell['last']} " not in f" {name} ":
        name = f"{name} {cell['last']}"
    person = parse_person(cell["email"], name, cell["language"], languages)
    return [replace(person, others={row.table.headings[column]: row.text(column) for column in others})]


def _gather(name: str, unit: str, entries: Entries, hint: str = "") -> list[Person]:
    people, problems = [], []
    for number, read in entries[: MAX_AT_ONCE + 1]:
        try:
            people += read()
        except InputError as error:
            problems.append(f"{unit} {number}: {error}")
    if max(len(entries), len(people)) > MAX_AT_ONCE:
        raise InputError(f"{name} has more than {MAX_AT_ONCE:,} addresses. Add it in parts.")
    refuse(f"{name} needs correcting, so nobody was added.{hint}", problems)
    if not people:
        raise InputError(f"{name} has no addresses.")
    return people
