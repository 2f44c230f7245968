"""Which frames or clips a reader may fetch now."""

from django.db.models import Exists, Q, QuerySet, Subquery, Sum
from django.http import Http404

from survey.readings.models import Invitation, Reading
from survey.readings.schedule import Schedule
from survey.readings.state import state_of
from survey.studies.models import Stimulus


def in_turn(invitation: int, participant: int, least: int, most: int, *frames: int) -> QuerySet[Stimulus]:
    """Empty unless the link shows frames and the participant has from `least` to `most` trials."""
    unreleased = Q(pilot=True) | Q(study__feedback_released_at=None)
    totals = Reading.objects.filter(participant=participant).values("participant").annotate(all=Sum("stored"))
    return (
        Stimulus.objects.alias(stored=Subquery(totals.values("all")))
        .filter(
            Exists(Invitation.objects.filter(unreleased, id=invitation, revoked=False)),
            stored__range=(least, most),
            id__in=frames,
        )
        .order_by()
    )


def turn_of(schedule: Schedule, first: int, last: int) -> tuple[int, int, int, int]:
    """What `in_turn` takes before the frames, so that none of these positions is answered or too far ahead.

    Http404 if one is in a round that is not open.
    """
    follows_wait = any(part.wait_days and part.start < last for part in schedule.parts)
    if follows_wait and last > state_of(schedule).open:
        raise Http404
    return schedule.invitation, schedule.participant, last - schedule.lookahead, first - 1
