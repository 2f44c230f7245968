"""The audit log. No entry may hold a contact's name or address: they could not be erased from it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from survey.studies.models import AuditEntry, Study

COMMAND_LINE = "command line"
SYSTEM = "Polypspot"


def record(study: Study, actor: object, action: str) -> None:
    AuditEntry.objects.create(study=study, team_id=study.team_id, actor=str(actor), action=action)


@contextmanager
def logged(study: Study, actor: object, action: str) -> Iterator[None]:
    """The change and its entry commit together, or neither does."""
    with transaction.atomic():
        yield
        record(study, actor, action)
