"""A researcher's changes to fields, and to the values that links and readers hold."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from scoring.errors import InputError
from scoring.files.characters import normalise_label
from survey.readings import open_links
from survey.readings.models import Block, Channel
from survey.site.text import plural
from survey.studies import audit, fields
from survey.studies.corrections import versioning_information
from survey.studies.languages import language_names
from survey.studies.models import Question, Study


@transaction.atomic
def add(study: Study, name: str, lines: list[str], actor: object) -> Question:
    """Make a field, or give the one of that name more values."""
    with versioning_information(study, "A field was added", actor):
        field = fields.declare(study, name, list(filter(None, map(fields.tidy, lines))))
    study.dropped_parameters.filter(name=field.key).delete()
    audit.record_change(study, actor, f"Saved the field {field}, with {plural(len(field.values), 'value')}")
    return field


@transaction.atomic
def rename(field: Question, old: str, text: str, actor: object) -> str:
    """Respell a value wherever it is held, and say what was done. Spelt as another value, the two become one."""
    study, new = field.study.lock(), fields.tidy(text)
    field.refresh_from_db()
    if old not in field.values or not new:
        raise InputError(f"Choose a value of {field}, and write how it should read.")
    fields.require_groups(field.name, [new])
    twin = fields.spellings(field).get(normalise_label(new), old)
    new = new if twin == old else twin
    values = dict.fromkeys(new if one == old else one for one in field.values if one != old or twin == old)
    field.choices = [fields.choice(value) for value in values]
    field.save(update_fields=["choices"])
    _replace(study, field.key, {old: new})
    done = f'{field}: "{old}" {"is now" if twin == old else "was merged into"} "{new}".'
    if study.group_by == field.key:
        study.reference_group = new if study.reference_group == old else study.reference_group
        if old in study.quotas:
            study.quotas.setdefault(new, study.quotas.pop(old))
        study.save(update_fields=["reference_group", "quotas"])
        if not (blocks := Block.objects.filter(study=study)).filter(group=new).exists():
            blocks.filter(group=old).update(group=new)
    audit.record_change(study, actor, done)
    return done


@transaction.atomic
def translate(field: Question, language: str, text: str, actor: object) -> str:
    """Set what the information calls the field in one language, and say what was done."""
    study, name = field.study.lock(), fields.name_from(text)
    field.refresh_from_db()
    if language not in study.languages or not name:
        raise InputError(f"Choose one of the study's languages, and write what {field} is called in it.")
    with versioning_information(study, "A field's name was translated", actor):
        field.prompt[language] = name
        field.save(update_fields=["prompt"])
    audit.record_change(
        study, actor, done := f'{field} is called "{name}" in {language_names(study)[language]}.'
    )
    return done


@transaction.atomic
def delete(field: Question, actor: object) -> None:
    """Erase it from every link and reader."""
    study = field.study.lock()
    if study.group_by == field.key:
        raise InputError(f"{field} groups the results. Choose other groups first, under Texts and questions.")
    _replace(study, field.key, dict.fromkeys(field.values))
    with versioning_information(study, "A field was deleted", actor):
        field.delete()
    audit.record(study, actor, f"Deleted the field {field}, and erased its values")
    study.data_erased()


def _replace(study: Study, key: str, changes: dict[str, Any]) -> None:
    """None erases. A newcomer holds their link's row, so none can still take an old value."""
    holders: list[tuple[QuerySet[Any], str]] = [
        (study.channels.all(), "field_values"),
        (study.invitations.all(), "field_values"),
        (study.participants.all(), "answers"),
    ]
    for rows, column in holders:
        if column == "answers":
            # Whatever stores an answer holds a reading.
            list(study.readings.select_for_update().order_by("id").values("id"))
        locked = rows.select_for_update().order_by("id").only(column, "study")
        changed = [row for row in locked if getattr(row, column).get(key) in changes]
        for values in (getattr(row, column) for row in changed):
            if new := changes[values.pop(key)]:
                values[key] = new
        rows.bulk_update(changed, [column], 200)


@transaction.atomic
def fix_values(channel: Channel, given: dict[str, str], actor: object) -> None:
    """Set, by key, what readers get who start from this open link from now on. An empty value fixes none."""
    channel.study.lock()
    channel.refresh_from_db()
    values, words = {}, []
    for field in fields.fields_of(channel.study_id):
        if value := given.get(field.key, channel.field_values.get(field.key)):
            if value not in field.values:
                raise InputError(f"The values of {field} have changed. Choose one again.")
            values[field.key] = value
            words.append(f"{field} {value}")
    if values != channel.field_values:
        channel.field_values = values
        channel.save(update_fields=["field_values"])
        audit.record(
            channel.study, actor, f"The open link {channel.name} now carries {', '.join(words) or 'no field'}"
        )


@transaction.atomic
def link_for_each(field: Question, actor: object) -> int:
    """Make an open link for each value that has no working one. Returns how many."""
    study = field.study.lock()
    field.refresh_from_db()
    linked = tally(study.channels.filter(revoked=False).values_list("field_values", flat=True))
    lacking = [value for value in field.values if not linked[field.key, value]]
    # The page lists the newest first.
    for value in reversed(lacking):
        name = "".join(filter(str.isprintable, f"{field}: {value}"))[:100]
        if (channel := open_links.get_or_create(study, name, actor)[0]).field_values.get(field.key):
            raise InputError(f'The open link "{name}" carries another value. Change or revoke it first.')
        fix_values(channel, {field.key: value}, actor)
    return len(lacking)


def forget_dropped(study: Study) -> None:
    study.dropped_parameters.all().delete()


def tally(holders: Iterable[dict[str, Any]]) -> Counter[tuple[str, str]]:
    """How many hold each key and value."""
    return Counter(pair for values in holders for pair in values.items() if isinstance(pair[1], str))
