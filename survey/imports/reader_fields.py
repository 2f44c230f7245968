"""The study's fields in `readings.csv`: a column `field_centre`, or `centre`, for one that the study has."""

from collections.abc import Collection

from scoring.errors import InputError
from scoring.files.tables import Row, Table
from survey.imports.cells import choice, wrong
from survey.imports.imported import ImportedReading
from survey.site.text import first_few
from survey.studies.fields import COLUMN, fields_of, find, tidy
from survey.studies.models import Question, Study


class FieldColumns:
    """`own` are the columns that mean something else in this table."""

    def __init__(self, study: Study, table: Table, own: Collection[str], notes: list[str]) -> None:
        fields, unknown = fields_of(study.id), []
        self._group_by, self._seen = study.group_by, set[tuple[str, ...]]()
        self._columns: dict[str, Question] = {}
        for column in table.columns:
            key = column.replace(" ", "_")
            name = column[len(COLUMN) :] if key.startswith(COLUMN) else column
            if key not in own and (field := find(fields, column) or find(fields, name)):
                if field in self._columns.values():
                    raise InputError(f"{table.name} has two columns for {field}. Delete one.")
                self._columns[column] = field
            elif name != column:
                unknown.append(column)
        if unknown:
            notes.append(
                f"The study has no field for {first_few(unknown)}, so that was not kept. Add it under Invite, "
                "Fields, and import the table again."
            )

    def add(self, row: Row, reading: ImportedReading) -> None:
        """One of a reader's rows is enough to give a value."""
        if not self._columns or (cells := (reading.reader, *map(row.text, self._columns))) in self._seen:
            return
        for column, field in self._columns.items():
            if not tidy(row.text(column)):
                continue
            value = choice(row, column, field.values)
            other = reading.fields.setdefault(field.key, value)
            if value != (other := reading.experience if field.key == self._group_by else other):
                raise wrong(row, f'"{reading.reader}" has both {value} and {other} as {field}. Give one.')
        self._seen.add(cells)
