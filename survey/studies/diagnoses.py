"""The diagnoses that readers choose from. Each frame's true one is in a column of frames.csv."""

import re
from collections import Counter
from collections.abc import Iterable

from scoring.errors import InputError
from scoring.files.details import SPREADSHEET_ERRORS
from scoring.files.numbers import is_missing
from scoring.files.spellings import plain
from survey.site.text import first_few, plural
from survey.studies import pilot_runs
from survey.studies.models import Condition, Stimulus, Study
from survey.studies.texts import translated
from survey.studies.versions import DIAGNOSIS, Corrected

# One for each number key.
MOST = 9
MAX_LABEL = 80
USUAL_POSITIVES = {"adenoma", "adenomatous", "neoplastic"}


def is_given(cell: str) -> bool:
    return not is_missing(cell) and cell not in SPREADSHEET_ERRORS


def columns(study: Study) -> dict[str, dict[str, int]]:
    """Each column's values on the frames that readers see, in order, with their numbers of frames."""
    found: dict[str, Counter[str]] = {}
    for metadata in study.shown_frames.values_list("metadata", flat=True):
        for column, cell in metadata.items():
            if is_given(cell):
                found.setdefault(column, Counter())[cell] += 1
    return {
        column: {value: found[column][value] for value in sorted(found[column], key=_natural)}
        for column in sorted(found)
    }


def _natural(value: str) -> list[int | str]:
    """Readers see this order, so it must not tell which diagnosis is common."""
    parts = re.split(r"([0-9]{1,18})", value.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]


def unfit(values: Iterable[str]) -> str:
    """Why readers cannot be offered these values, or "" if they can."""
    listed = list(values)
    if len(listed) < 2:
        return "has fewer than two different values (NA counts as empty)"
    if len(listed) > MOST:
        return f"has {len(listed)} values ({first_few(listed)}), and readers can choose from at most {MOST}"
    return f"has a value of over {MAX_LABEL} characters" if max(map(len, listed)) > MAX_LABEL else ""


def use_column(study: Study, heading: str) -> None:
    """Ask every condition for a diagnosis whose truth is in this column. The caller locks the study, and logs."""
    column, found = " ".join(heading.lower().split()), columns(study)
    if column not in found:
        others = f"Its other columns are: {first_few(list(found))}." if found else "Add it."
        raise InputError(f'{study.noun}s.csv has no column "{heading}" with true diagnoses. {others}')
    if why := unfit(found[column]):
        raise InputError(f'The column "{heading}" of {study.noun}s.csv {why}. Correct it, or choose another.')
    _offer(study, column, list(found[column]))


def ask_none(study: Study) -> None:
    _offer(study, "", [])


def follow_frames(study: Study) -> None:
    """In a draft, offer the values that the frames have now."""
    condition = study.condition
    if not (column := condition.diagnosis_column):
        return
    values = list(columns(study).get(column, {}))
    if len(values) > 1 and (why := unfit(values)):
        raise InputError(f'Nothing was changed: the column "{column}" then {why}.')
    if set(values) != set(condition.diagnosis_values):
        _offer(study, column, values)
        pilot_runs.end(study)


def diagnosis_labels(
    condition: Condition, language: str, corrected: Corrected | None = None
) -> dict[str, str]:
    """Give `corrected` for a reader, whose page and schedule may each be older than a correction."""
    labels = {
        one["value"]: {**one["label"], **(corrected or {}).get(DIAGNOSIS.format(number), {})}
        for number, one in enumerate(condition.diagnoses, 1)
    }
    return {value: translated(label, language) or value for value, label in labels.items()}


def as_offered(task: Condition, typed: str) -> str:
    """The offered diagnosis that differs from this only in spelling, or else the text itself."""
    alike = [value for value in task.diagnosis_values if plain(value) == plain(typed)]
    return alike[0] if alike and typed not in alike else typed


def _offer(study: Study, column: str, values: list[str]) -> None:
    """Diagnoses that were offered already keep their order and labels."""
    kept = [choice for choice in study.condition.diagnoses if choice["value"] in values]
    known = {choice["value"] for choice in kept}
    new = [{"value": value, "label": {study.languages[0]: value}} for value in values if value not in known]
    study.conditions.update(diagnosis_column=column, diagnoses=kept + new)
    if study.positive_diagnosis not in values:
        usual = [value for value in values if plain(value) in USUAL_POSITIVES]
        study.positive_diagnosis = usual[0] if len(usual) == 1 else ""
        study.save(update_fields=["positive_diagnosis"])


def undiagnosed(study: Study) -> list[Stimulus]:
    """The frames that readers see, and whose true diagnosis is asked for but not given."""
    condition = study.condition
    if not (column := condition.diagnosis_column):
        return []
    offered, frames = condition.diagnosis_values, study.shown_frames.select_related(None)
    return [
        one
        for one in frames.only("study", "name", "role", "metadata")
        if one.metadata.get(column) not in offered
    ]


def missing(study: Study) -> str:
    """Which frames lack their true diagnosis, and what to do about it, or "" if none does."""
    if not (names := [frame.name for frame in undiagnosed(study)]):
        return ""
    return (
        f"There is no true diagnosis for {plural(len(names), study.noun)}: {first_few(names)}. Fill in the column "
        f'"{study.condition.diagnosis_column}" of {study.noun}s.csv. NA counts as empty.'
    )
