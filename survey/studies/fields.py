"""Fields, such as a centre: single-choice questions that a reader's link answers, and that are never asked."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from scoring.errors import InputError
from scoring.files.characters import normalise_label, visible
from survey.site.statements import prepared
from survey.studies.models import Question, Study
from survey.studies.personal_data import heading_fault, value_fault

MAX_FIELDS = 10
MAX_VALUES = 250
# Before a field's key, in the heading of its column in a file.
COLUMN = "field_"
# The part of a link's address that is the product's own.
LANGUAGE = "lang"
# Tells a field from a question of the same name.
SUFFIX = " (link)"
BLANKS = {"", "-", "?", "n/a", "#n/a", "notgiven"}


@prepared
def fields_of(study: int) -> QuerySet[Question]:
    return Question.objects.filter(study=study, stage=Question.Stage.FIELD)


def tidy(text: str) -> str:
    r"""A value as it is stored, or "" for one that says nothing.

    >>> tidy(" La\xa0 Paz "), tidy("N/A")
    ('La Paz', '')
    """
    words = " ".join(unicodedata.normalize("NFC", visible(text)).split())
    value = "".join(one for one in words if unicodedata.category(one) not in ("Cc", "Cs"))
    return "" if normalise_label(value) in BLANKS else value


def name_from(heading: str) -> str:
    """Readers are told the name, in Markdown."""
    name = tidy(re.sub(r"[][_*<>{}`\\]", " ", heading))[: 40 - len(SUFFIX)].rstrip(" :")
    return name[:1].upper() + name[1:]


def find(fields: Iterable[Question], heading: str) -> Question | None:
    """The field that a column's heading or an address's parameter means."""
    meant = {normalise_label(heading), normalise_label(name_from(heading))}
    spellings = ((one, {one.key, normalise_label(one.name.removesuffix(SUFFIX))}) for one in fields)
    return next((field for field, own in spellings if own & meant), None)


def spellings(field: Question | None) -> dict[str, str]:
    """A field's values, by what `normalise_label` makes of them."""
    return {normalise_label(value): value for value in field.values} if field else {}


def choice(value: str) -> dict[str, Any]:
    return {"value": value, "label": {"en": value}}


def require_groups(name: str, values: Iterable[str]) -> None:
    if fault := heading_fault(name) or next(filter(None, map(value_fault, values)), ""):
        raise InputError(f"{name} cannot be kept with answers: {fault}.")


def declare(study: Study, heading: str, values: list[str]) -> Question:
    """The field of that name, made if need be, with these tidy values too. The caller locks the study and logs."""
    fields, name = fields_of(study.id), name_from(heading)
    if not name or normalise_label(name) == LANGUAGE:
        raise InputError('Give the field another name, such as "Centre".')
    require_groups(heading, values)
    field = find(fields, heading) or _new(study, name, len(fields))
    known = spellings(field)
    for value in values:
        known.setdefault(normalise_label(value), value)
    if not 0 < len(known) <= MAX_VALUES:
        raise InputError(f"Give {field.name} from 1 to {MAX_VALUES} values.")
    field.choices = [choice(value) for value in known.values()]
    field.save()
    return field


def _new(study: Study, name: str, others: int) -> Question:
    if others >= MAX_FIELDS:
        raise InputError(f"A study can have {MAX_FIELDS} fields. Delete one first, under Invite, Fields.")
    taken = {normalise_label(one) for one in study.questions.values_list("name", flat=True)}
    field = Question(study=study, name=name, prompt={"en": name}, stage=Question.Stage.FIELD, required=False)
    field.take_key_and_place()
    field.name += SUFFIX * (normalise_label(name) in taken)
    return field
