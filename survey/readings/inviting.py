"""Making links for readers."""

from django.db import transaction

from scoring.errors import InputError
from survey.readings.models import Invitation
from survey.studies.models import Study

MAX_AT_ONCE = 20_000


@transaction.atomic
def invite(study: Study, count: int) -> list[Invitation]:
    if not 1 <= count <= MAX_AT_ONCE:
        raise InputError(f"Ask for 1 to {MAX_AT_ONCE:,} links at a time.")
    study.results_changed()
    return Invitation.objects.bulk_create((Invitation(study=study) for _ in range(count)), 1000)
