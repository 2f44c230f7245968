"""Closing by date or by quota."""

from django.db.models import Count
from django.db.models.fields.json import KT

from scoring.errors import InputError
from survey.readings.models import complete_readings
from survey.studies import audit
from survey.studies.lifecycle import close_study
from survey.studies.models import Study


def full_groups(study: Study) -> set[str]:
    """The groups whose complete readings have reached their quota."""
    if not study.quotas:
        return set()
    groups = complete_readings(study).values_list(KT(f"answers__{study.group_by}"))
    counts = dict(groups.annotate(Count("id")).order_by())
    return {group for group, quota in study.quotas.items() if counts.get(group, 0) >= quota}


def _is_full(study: Study) -> bool:
    return bool(study.quotas) and full_groups(study) >= set(study.grouping.values)


def require_room(study: Study) -> None:
    """Opened with every quota met, a study would close again at once."""
    if _is_full(study):
        raise InputError("Every group has reached its quota. Raise or remove one first, under Invite.")


def close_due_studies() -> None:
    for study in Study.objects.filter(state=Study.State.OPEN):
        if not study.is_open:
            with audit.logged(study, audit.SYSTEM, "Closed the study at its closing time"):
                close_study(study)
        elif _is_full(study):
            with audit.logged(study, audit.SYSTEM, "Closed the study: every group has reached its quota"):
                close_study(study)
