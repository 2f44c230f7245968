"""Taking a reading out of the results: by the reader's wish, or by the researcher's."""

from django.utils import timezone

from survey.readings.models import Invitation, Reading
from survey.studies import audit


def withdraw(invitation: Invitation) -> None:
    """Erase the answers. What remains is that one link was withdrawn."""
    study = invitation.study
    with audit.logged(study, "a reader", "Withdrew; their answers were erased"):
        Invitation.objects.filter(id=invitation.id).update(withdrawn_at=timezone.now())
        Reading.objects.filter(invitation=invitation).delete()
        study.results_changed()


def set_exclusion(reading: Reading, reason: str, actor: object) -> None:
    """An empty reason takes the reading back in."""
    action = f"Excluded {reading}: {reason}" if reason else f"Took {reading} back into the results"
    with audit.logged(reading.study, actor, action):
        Reading.objects.filter(id=reading.id).update(exclusion=reason)
        reading.study.results_changed()
