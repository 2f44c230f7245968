"""A reader's withdrawal."""

from django.db import transaction
from django.utils import timezone

from survey.readings.exclusions import erase_from_log
from survey.readings.models import Invitation, Participant, Reading
from survey.studies import audit, vacuum


@transaction.atomic
def withdraw(invitation: Invitation) -> None:
    """Erase the answers and the fields. What remains is that one link was withdrawn."""
    study = invitation.study.lock()
    link = Invitation.objects.filter(id=invitation.id, withdrawn_at=None)
    if not link.update(withdrawn_at=timezone.now(), field_values={}):
        return
    participants = Participant.objects.filter(invitation=invitation)
    # Whatever stores an answer holds a reading, so none can arrive between those deleted and the participant.
    # Those who hold several take them in this order too.
    readings = Reading.objects.filter(participant__in=participants).order_by("id")
    if list(readings.select_for_update().values("id")):
        erase_from_log(study, participants)
        participants.delete()
    audit.record(study, "a reader", "Withdrew; their answers were erased")
    if invitation.pilot:
        vacuum.request()
    else:
        study.data_erased()
