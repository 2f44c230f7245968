"""The study's fields, from the embedded data or questions that an export calls by the same names."""

from collections.abc import Iterable

from scoring.files.characters import normalise_label
from survey.imports.qualtrics.records import ExportSummary, Response
from survey.site.text import plural
from survey.studies.fields import fields_of, find, spellings, tidy
from survey.studies.models import Question, Study


def holds_a_field(export: ExportSummary, index: int, fields: Iterable[Question]) -> bool:
    """Whether the column is named as a field, and has none but its values."""
    question = export.questions[index]
    listed = spellings(find(fields, question.tag) or find(fields, question.text))
    return bool(listed) and all(normalise_label(one) in listed for one in question.counts if tidy(one))


def field_values(
    study: Study, export: ExportSummary, responses: list[Response]
) -> tuple[dict[str, dict[str, str]], list[str]]:
    """By reader and key, with notes on what was not kept. The grouping has a mapping of its own."""
    values: dict[str, dict[str, str]] = {response.reader: {} for response in responses}
    notes = []
    for field in (one for one in fields_of(study.id) if one.key != study.group_by):
        headings = [(at, one.tag) for at, one in enumerate(export.questions)]
        headings += [(at, one.text) for at, one in enumerate(export.questions)]
        index = next((at for at, heading in headings if find([field], heading)), None)
        if index is None:
            notes.append(f'{field} was left empty: no column "{field}" holds the values listed under Fields.')
            continue
        listed, unlisted = spellings(field), 0
        for response in responses:
            if value := listed.get(normalise_label(given := response.answers[index])):
                values[response.reader][field.key] = value
            elif tidy(given):
                unlisted += 1
        if unlisted:
            notes.append(
                f"{field} was left empty for {plural(unlisted, 'response')} with a value that it lacks."
            )
    return values, notes
