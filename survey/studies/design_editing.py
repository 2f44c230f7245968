"""Changing a draft's design and task, and any study's choices for the analysis. Call these with it locked."""

from typing import Any

from django.db import transaction

from survey.site.text import plural
from survey.studies import audit, designs, diagnoses, pilot_runs, switches
from survey.studies.lifecycle import require_editable
from survey.studies.models import Design, Study
from survey.studies.review import task_words


def set_design(study: Study, design: str, wait_days: int, actor: object) -> None:
    """Make the conditions, arms and rounds anew if they would differ. The task and the frames stay.

    The outlier rule follows the design, unless it was set against the one before.
    """
    settings = designs.settings_of(study)
    if (design, wait_days) == (study.design, settings.pop("wait_days")):
        return
    require_editable(study)
    follows = study.removes_outliers == switches.usually_removes_outliers(study.design)
    wait = f", with a wait of {plural(wait_days, 'day')}" if wait_days else ""
    with audit.logged(study, actor, f"Set the design: {Design(design).label.lower()}{wait}"):
        pilot_runs.end(study)
        study.arms.all().delete()
        study.conditions.all().delete()
        study.design = design
        study.save(update_fields=["design"])
        designs.create(study, wait_days, **settings)
        diagnoses.follow_frames(study)
        if follows:
            switches.set_rules(study, actor, removes_outliers=switches.usually_removes_outliers(design))


def set_task(study: Study, diagnosis_column: str, task: dict[str, Any], actor: object) -> None:
    """`task` holds other fields of `Condition.TASK`."""
    require_editable(study)
    with transaction.atomic():
        pilot_runs.end(study)
        study.conditions.update(**task)
        if not diagnosis_column:
            diagnoses.ask_none(study)
        elif diagnosis_column != study.condition.diagnosis_column:
            diagnoses.use_column(study, diagnosis_column)
        truth = f', whose truth is the column "{diagnosis_column}"' if diagnosis_column else ""
        audit.record_change(study, actor, f"Set the task: readers {task_words(study.condition)}{truth}")


def set_labels(study: Study, offered: list[dict[str, Any]], actor: object) -> None:
    """Store the same diagnoses with other labels, or in another order."""
    require_editable(study)
    with audit.logged(study, actor, "Changed the labels or the order of the diagnoses"):
        study.conditions.update(diagnoses=offered)


def set_threshold(study: Study, positive: str, threshold: float, actor: object) -> None:
    """Readers see neither, so they are never frozen. The log keeps what they were."""
    was = f'"{study.positive_diagnosis}" and {study.diagnosis_threshold:g}%'
    did = f'Changed the positive diagnosis and the threshold from {was} to "{positive}" and {threshold:g}%'
    with audit.logged(study, actor, did):
        study.positive_diagnosis, study.diagnosis_threshold = positive, threshold
        study.save(update_fields=["positive_diagnosis", "diagnosis_threshold"])
