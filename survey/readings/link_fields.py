"""The values of fields that a newcomer's link carries. They join the answers at consent, and never later."""

import re
from urllib.parse import parse_qsl

from scoring.files.characters import normalise_label
from survey.readings.models import DroppedParameter
from survey.studies.fields import LANGUAGE, find, spellings
from survey.studies.models import Question, Study

MAX_QUERY = 2000
MAX_DROPPED = 20
# Any other name might itself be an address or a person's.
PLAIN_NAME = re.compile(r"[a-z][a-z_-]{0,29}\d{0,2}")
OTHER_NAME = "…"


def from_address(study: Study, fields: list[Question], query: str, fixed: dict[str, str]) -> dict[str, str]:
    """What follows "?" can give one of a field's listed values, unless that is `fixed`. The rest is dropped."""
    found, dropped = {}, set()
    for name, given in parse_qsl(query.removeprefix("?")):
        if not (field := find(fields, name)):
            dropped.add(name.lower() if PLAIN_NAME.fullmatch(name.lower()) else OTHER_NAME)
        elif field.key not in fixed:
            if value := spellings(field).get(normalise_label(given)):
                found[field.key] = value
            else:
                dropped.add(field.key)
    if dropped := dropped - {LANGUAGE}:
        _note(study, dropped, {field.key for field in fields})
    return found


def _note(study: Study, names: set[str], keys: set[str]) -> None:
    """A field's lost value is noted even when there is no room for other names."""
    known = set(study.dropped_parameters.values_list("name", flat=True))
    others = sorted(names - known - keys)[: max(MAX_DROPPED - len(known), 0)]
    new = sorted([*(names & keys) - known, *others])
    DroppedParameter.objects.bulk_create(
        [DroppedParameter(study=study, name=name) for name in new], ignore_conflicts=True
    )
