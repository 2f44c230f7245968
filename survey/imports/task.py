"""Whether imported readings answer what their study asks. A draft without readers takes its task from them."""

from typing import Any

from scoring.errors import InputError
from scoring.files.characters import normalise_label
from scoring.files.numbers import is_missing
from scoring.files.tables import Table
from survey.imports.imported import ImportedReading
from survey.site.text import first_few
from survey.studies import diagnoses
from survey.studies.design_editing import set_task
from survey.studies.lifecycle import is_frozen, require_truth
from survey.studies.models import Condition, Study

OTHER_TASK = "Import it into a study with that task: copy this one, and change the copy's design."


def require_points_alone(study: Study) -> None:
    if study.has_clips:
        raise InputError(
            "This study shows clips, and a Qualtrics export does not say at which video frame a click was made. "
            'Give a table of readings, with the columns "clip" and "video_frame".'
        )
    if not study.condition.is_the_papers:
        raise InputError(
            "A Qualtrics export has no conditions, ratings or diagnoses, which this study needs. Import it into "
            "a study of the default design, download readings.csv there, add those columns, and import that here."
        )
    require_truth(study)


def diagnoses_for(study: Study, table: Table) -> list[str]:
    """The diagnoses that the table's rows may give."""
    if offered := study.condition.diagnosis_values:
        return offered
    rows = table.rows if "diagnosis" in table.columns else []
    if not (given := {text for row in rows if not is_missing(text := row.text("diagnosis"))}):
        return []
    return list(diagnoses.columns(study)[_truth_column(study, given)])


def _truth_column(study: Study, given: set[str]) -> str:
    """For a study that asks no diagnosis yet: the column of frames.csv that has these."""
    if is_frozen(study):
        raise InputError(f"The table has diagnoses, but this study's readers give none. {OTHER_TASK}")
    columns, wanted = diagnoses.columns(study), set(map(normalise_label, given))
    fitting = [
        column
        for column, values in columns.items()
        if not diagnoses.unfit(values) and wanted <= set(map(normalise_label, values))
    ]
    if len(fitting) != 1:
        found = (
            f"the columns {first_few(fitting)} of {study.noun}s.csv all have"
            if fitting
            else f"no column of {study.noun}s.csv has"
        )
        raise InputError(
            f"The table has the diagnoses {first_few(sorted(given))}, and {found} them. First choose the column "
            f"with each {study.noun}'s true diagnosis: in the study's design, or with import_study --diagnosis."
        )
    return fitting[0]


def adopt(study: Study, readings: list[ImportedReading], name: str, actor: object) -> list[str]:
    """Call it in the import's transaction. Returns a note for each change to the study."""
    study.lock()
    answers, notes = [answer for reading in readings for answer in reading.answers.values()], []
    has_points = any(answer.clicks for answer in answers)
    has_ratings = any(answer.given_ratings for answer in answers)
    given = {answer.diagnosis for answer in answers if answer.diagnosis}
    condition, changes = study.condition, dict[str, Any]()
    column = condition.diagnosis_column
    if given and not column:
        column = _truth_column(study, given)
        notes.append(
            f'The study now asks for a diagnosis, whose truth is the column "{column}" of {study.noun}s.csv.'
        )
    if condition.takes_points and not has_points and (has_ratings or given) and not is_frozen(study):
        changes = {"takes_points": False, "rating": Condition.Rating.FRAME if has_ratings else ""}
        notes.append("The table has no point, so the study's readers now mark no lesions.")
    if notes:
        set_task(study, column, changes, actor)
        condition = study.condition
    needs_ratings = condition.rating == Condition.Rating.FRAME or (condition.rating and has_points)
    # Each lesion would count as missed, although the reader said that they saw it.
    lacks_points = condition.takes_points and not has_points and (has_ratings or given)
    mismatches = {
        "has no point, but this study's readers mark the lesions": lacks_points
        and any(answer.frame.lesions for answer in answers),
        "has points, but this study's readers mark none": has_points and not condition.takes_points,
        "has ratings, but this study has no lesions to score them by": has_ratings
        and not condition.needs_masks,
        "has no rating, but this study asks for them": needs_ratings and not has_ratings,
        "has no diagnosis, but this study asks for them": condition.diagnosis_column and not given,
        "has other diagnoses than this study": not given <= set(condition.diagnosis_values),
    }
    if mismatch := next((words for words, holds in mismatches.items() if holds), None):
        raise InputError(f"Nothing was imported: {name} {mismatch}. {OTHER_TASK}")
    return notes
