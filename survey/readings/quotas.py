"""Quotas: how many complete readers each group takes."""

from collections import Counter

from scoring.errors import InputError
from survey.readings.monitoring import by_group, expected_back, group_sizes
from survey.site.endpoints import Refused
from survey.studies.lifecycle import open_study
from survey.studies.models import Question, Study


def _at_quota(study: Study, counts: Counter[str]) -> set[str]:
    return {group for group, quota in study.quotas.items() if counts[group] >= quota}


def full_groups(study: Study) -> set[str]:
    """The groups that take nobody new. A reader keeps their place through a wait, until they are overdue."""
    if not study.quotas:
        return set()
    return _at_quota(study, group_sizes(study) + by_group(study, expected_back(study)))


def refuse_if_full(study: Study, group: str | None) -> None:
    """Turn a newcomer of this group away. Those who have started may finish."""
    if group in full_groups(study):
        raise Refused("full", "This group has enough readers.")


def quota_obstacle(grouping: Question) -> str:
    """Why the groups of this question can have no quota, or "" if they can."""
    if grouping.stage != Question.Stage.AFTER:
        return ""
    return (
        f'A quota turns readers away before they start, so it needs "{grouping.name}" to be asked before '
        f"the {grouping.study.noun}s."
    )


def is_full(study: Study) -> bool:
    """Whether every group has a quota, and has reached it with complete readers: the others may yet drop out."""
    if not study.quotas:
        return False
    grouping = study.grouping
    return _at_quota(study, group_sizes(study)) >= set(grouping.values) - set(grouping.screens_out)


def open_unless_full(study: Study, actor: object) -> None:
    """Open the study, but not with every quota met: it would close again at once."""
    if is_full(study):
        raise InputError("Every group has reached its quota. Raise or remove one first, under Invite.")
    open_study(study, actor)
