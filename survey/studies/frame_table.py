"""Adding to or correcting the columns of frames.csv, after the frames are stored."""

from collections.abc import Mapping
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from scoring.errors import InputError, refuse
from scoring.files.details import Details, read_details
from survey.site.text import first_few, plural
from survey.studies import audit, cases, diagnoses
from survey.studies.lifecycle import is_frozen
from survey.studies.models import Stimulus, Study


def read_rows(study: Study, table: Path) -> Details:
    """The rows of a table called "frames" or "clips", as a source would hold it."""
    names = list(study.stimuli.values_list("name", flat=True))
    details = read_details(table.parent, [Path(table.name)], names, study.noun)
    refuse("Nothing was changed:", details.problems)
    if not any(row.metadata or row.case or row.modality for row in details.frames.values()):
        raise InputError(
            f'The table says nothing about the {study.noun}s. Beside "{study.noun}", it needs another column.'
        )
    return details


@transaction.atomic
def take_rows(study: Study, details: Details, source: str, actor: object) -> str:
    """Returns what was done. Frames and columns that the table does not have stay as they are."""
    study, rows = study.lock(), details.frames
    _set_cells(study, {name: row.metadata for name, row in rows.items()}, actor)
    frames = [frame for frame in study.stimuli.all() if frame.name in rows]
    for frame in frames:
        row = rows[frame.name]
        frame.modality = row.modality or frame.modality
        frame.headings = {
            name: own for name, own in frame.headings.items() if name not in row.metadata
        } | row.headings
    Stimulus.objects.bulk_update(frames, ["modality", "headings"], 200)
    if any(rows[frame.name].case not in ("", frame.case) for frame in frames):
        cases.set_cases(study, {name: row.case for name, row in rows.items() if row.case}, source, actor)
    audit.record_change(
        study, actor, did := f"Read the details of {plural(len(rows), study.noun)} from {source}"
    )
    return did


@transaction.atomic
def set_diagnosis(study: Study, frame: Stimulus, value: str, actor: object) -> None:
    """Call it with the study locked."""
    if column := study.condition.diagnosis_column:
        _set_cells(study, {frame.name: {column: value}}, actor)
        study.results_changed()


def _set_cells(study: Study, given: Mapping[str, Mapping[str, str]], actor: object) -> None:
    task, frames = study.condition, [frame for frame in study.stimuli.all() if frame.name in given]
    column, frozen = task.diagnosis_column, is_frozen(study)
    for frame in frames:
        cells, was = dict(given[frame.name]), frame.metadata.get(column, "")
        if column in cells:
            now = cells[column] = diagnoses.as_offered(task, cells[column])
            # A draft's table may fill a thousand at once.
            if now != was and (frozen or len(frames) == 1):
                audit.record(study, actor, f'Changed the true diagnosis of {frame} from "{was}" to "{now}"')
                frame.diagnosis_changed_at = timezone.now()
        frame.metadata |= cells
    Stimulus.objects.bulk_update(frames, ["metadata", "diagnosis_changed_at"], 200)
    if not frozen:
        diagnoses.follow_frames(study)
    elif wrong := [frame.name for frame in diagnoses.undiagnosed(study) if frame.name in given]:
        raise InputError(
            f"Nothing was changed. The true diagnosis of {first_few(wrong)} must be one that readers are "
            f"offered: {', '.join(task.diagnosis_values)}."
        )
