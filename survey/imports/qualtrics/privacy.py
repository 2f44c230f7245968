"""Dropping every answer that could identify someone, before an export waits in storage."""

import re
from collections.abc import Sequence

from survey.imports.qualtrics.answer_mapping import Factor
from survey.imports.qualtrics.embedded import holds_a_field
from survey.imports.qualtrics.records import ExportSummary, Response
from survey.studies.models import Question

MOST_CHOICES = 20
LEAST_REPEATS = 3
PERSONAL = re.compile(
    r"name|nombre|apellido|e-?mail|correo|address|dirección|\bip\b|locat|latitud|longitud|geoip"
    r"|\bcity\b|ciudad|country|país|postal|postcode",
    re.IGNORECASE,
)


def keep_choices(
    export: ExportSummary, responses: list[Response], factors: Sequence[Factor], fields: Sequence[Question]
) -> None:
    """Drop every question but those that could give the group, the device or a field.

    A response's `asked` stays, since the study asks those questions itself.
    """
    kept = [
        index
        for index in range(len(export.questions))
        if _is_choice(export, index, factors) or holds_a_field(export, index, fields)
    ]
    export.questions = [export.questions[index] for index in kept]
    for response in responses:
        response.answers[:] = [response.answers[index] for index in kept]


def _is_choice(export: ExportSummary, index: int, factors: Sequence[Factor]) -> bool:
    question = export.questions[index]
    given = {answer: count for answer, count in question.counts.items() if answer}
    if question.closed is False or not 0 < len(given) <= MOST_CHOICES:
        return False
    total = sum(given.values())
    if any(factor.understood(export, index) > total / 2 for factor in factors):
        return True
    if PERSONAL.search(f"{question.tag} {question.text}"):
        return False
    # Where the export does not say, choices show by being codes or by recurring.
    coded = all(answer.isdecimal() and len(answer) < 3 for answer in given)
    return bool(question.closed) or coded or total >= LEAST_REPEATS * len(given)
