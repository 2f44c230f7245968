"""Keeping a contact list's chosen columns as fields. The values go on the links, apart from the names."""

from scoring.files.characters import normalise_label
from survey.readings.models import Invitation
from survey.recruiting.columns import Column
from survey.site.text import plural
from survey.studies import audit, fields
from survey.studies.corrections import versioning_information
from survey.studies.models import Study


def keep(study: Study, columns: list[Column], actor: object) -> int:
    """Give the contacts' links these values. Call it with the study locked, once the contacts are stored.

    Returns how many links were left as they are because their readers have started. Changing a reader by their
    address would show whose answers are whose.
    """
    emails = dict(study.contacts.values_list("invitation", "email"))
    unwithdrawn = study.invitations.filter(channel=None, withdrawn_at=None).order_by("id")
    links = [link for link in unwithdrawn.select_for_update() if link.id in emails]
    started = set(study.participants.values_list("invitation", flat=True))
    changed: dict[int, Invitation] = {}
    late = set()
    with versioning_information(study, "Fields were kept from a contact list", actor):
        declared = [fields.declare(study, column.heading, list(column.counts)) for column in columns]
    for column, field in zip(columns, declared, strict=True):
        spelling = fields.spellings(field)
        for link in links:
            value = spelling.get(normalise_label(column.values.get(emails[link.id], "")))
            if not value or value == link.field_values.get(field.key):
                continue
            if link.id in started:
                late.add(link.id)
            else:
                link.field_values[field.key] = value
                changed[link.id] = link
    _save(list(changed.values()))
    names = ", ".join(fields.name_from(column.heading) for column in columns)
    audit.record_change(study, actor, f"Kept {names} from a contact list, for {plural(len(changed), 'link')}")
    return len(late)


def _save(links: list[Invitation]) -> None:
    """One statement serves all the links that have the same values."""
    alike: dict[tuple[tuple[str, str], ...], list[int]] = {}
    for link in links:
        alike.setdefault(tuple(link.field_values.items()), []).append(link.id)
    for values, ids in alike.items():
        for start in range(0, len(ids), 900):
            Invitation.objects.filter(id__in=ids[start : start + 900]).update(field_values=dict(values))
