"""Open links, which anyone may start from: making and revoking one, and its cap on readers."""

from typing import Any

from django.db import transaction
from django.db.models import Count, F, QuerySet

from scoring.errors import InputError
from survey.readings.models import Channel
from survey.site.endpoints import Refused
from survey.site.statements import prepared
from survey.studies import audit
from survey.studies.models import Study

MAX_CAP = 1_000_000


@transaction.atomic
def get_or_create(study: Study, name: str, actor: object) -> tuple[Channel, bool]:
    """The working link of that name, and whether it was made now."""
    name = " ".join(name.split())
    if not (0 < len(name) <= 100 and name.isprintable()):
        raise InputError('Name the channel in up to 100 characters, such as "Congress" or "Newsletter".')
    study.lock()
    if existing := study.channels.filter(name__iexact=name, revoked=False).first():
        return existing, False
    audit.record(study, actor, f"Made the open link {name}")
    return study.channels.create(name=name), True


def set_revoked(channel: Channel, revoked: bool, actor: object) -> None:
    channel.revoked = revoked
    with audit.logged(
        channel.study,
        actor,
        f"{'Revoked' if revoked else 'Restored'} the open link {channel.name}",
        affects_results=False,
    ):
        channel.save(update_fields=["revoked"])


def set_cap(channel: Channel, cap: int, actor: object) -> None:
    if cap != channel.cap:
        channel.cap = cap
        with audit.logged(
            channel.study,
            actor,
            f"Set the cap of the open link {channel.name} to {cap}",
            affects_results=False,
        ):
            channel.save(update_fields=["cap"])


def capped(channels: QuerySet[Channel]) -> QuerySet[Channel]:
    """The links that are at their cap. It is there to bound a flood, so withdrawn and excluded starts count."""
    return channels.alias(starts=Count("invitations")).filter(starts__gte=F("cap"))


@prepared
def _capped(channel: int) -> QuerySet[Any]:
    return capped(Channel.objects.filter(id=channel)).values_list("id")


def at_cap(channel: Channel) -> bool:
    return bool(_capped(channel.id))


def refuse_at_cap(channel: Channel) -> None:
    if at_cap(channel):
        raise Refused("capped", "This link has as many readers as it takes.")
