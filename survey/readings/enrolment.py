"""Enrolling a participant, from a personal link or an open one. A repeated request enrols nobody twice."""

import random
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.crypto import salted_hmac

from survey.readings import open_links, quotas
from survey.readings.models import Browser, Channel, Invitation, Participant, Reading
from survey.readings.recording import add_browser, lock_study
from survey.site.endpoints import Refused
from survey.site.statements import first_or_404, insert, prepared
from survey.studies.designs import first_round
from survey.studies.frozen import cached_once_opened
from survey.studies.models import Round, Study
from survey.studies.texts import page_texts

Data = dict[str, Any]


@cached_once_opened
def _terms(study: Study, language: str) -> tuple[str, Round, tuple[int, ...]]:
    """What a newcomer consents to, the round that they start in, and its frames."""
    shown = page_texts(study, language)["study"]
    consent = f"{shown['information'].strip()}\n\n{shown['consent']}"
    return consent, first_round(study), tuple(study.frames.values_list("id", flat=True))


def _enrol(study: Study, invitation: Invitation, start: Data) -> Reading:
    """The invitation is new or locked, so nothing else starts or erases this reading.

    The study is not locked: a worker locks it to store results, and a full hall would wait.
    """
    if not invitation.pilot:
        if not study.is_open:
            raise Refused("not_open", "This study is not open.")
        quotas.refuse_if_full(study, start["answers"].get(study.group_by))
    consent, first, frames = _terms(study, start["language"])
    participant = insert(
        Participant(
            study=study,
            arm_id=first.arm_id,
            invitation=invitation,
            source=Participant.Source.PILOT if invitation.pilot else Participant.Source.LIVE,
            answers=start["answers"],
            language=start["language"],
            consent=consent,
        )
    )
    insert(Browser(study=study, participant=participant, **start["browser"]))
    reading = insert(
        Reading(
            study=study,
            participant=participant,
            round=first,
            device=start["browser"]["device"],
            # A new generator is seeded by the operating system.
            order=random.Random().sample(frames, len(frames)),
            started_at=timezone.now(),
        )
    )
    if not invitation.pilot:
        study.results_changed()
    return reading


def _start(study: Study, invitation: Invitation, start: Data) -> Reading:
    """Enrol the holder of a locked invitation, or add the browser to the reading that they have begun."""
    readings = Reading.objects.select_for_update(of=("self",))
    if reading := readings.filter(participant__invitation=invitation).first():
        add_browser(reading, start["browser"])
        return reading
    return _enrol(study, invitation, start)


@transaction.atomic
def start_reading(invitation: Invitation, start: Data) -> Reading:
    """`start` holds the language, the checked answers and the browser."""
    # A pilot's study may still be edited or deleted.
    study = lock_study(invitation.study) if invitation.pilot else invitation.study
    usable = Invitation.objects.select_for_update().filter(revoked=False, withdrawn_at=None)
    return _start(study, get_object_or_404(usable, id=invitation.id), start)


@prepared
def _locked_channel(channel: int) -> QuerySet[Channel]:
    return Channel.objects.select_for_update(no_key=True).filter(id=channel)


@prepared
def _locked_invitation(channel: int, token: str) -> QuerySet[Invitation]:
    return Invitation.objects.select_for_update().filter(channel=channel, token=token)


@transaction.atomic
def start_from_channel(channel: Channel, start: Data) -> tuple[Invitation, Reading]:
    """The personal link follows from the browser's random key, so a repeated request makes no second reader."""
    study = channel.study
    # In turn, so that the cap holds.
    channel = first_or_404(_locked_channel(channel.id))
    token = salted_hmac(channel.token, start["browser"]["key"], algorithm="sha256").hexdigest()[:32]
    if earlier := _locked_invitation(channel.id, token):
        (invitation,) = earlier
        if invitation.withdrawn_at or invitation.revoked:
            raise Refused("not_open", "This link has ended.")
        return invitation, _start(study, invitation, start)
    if channel.revoked:
        raise Http404
    open_links.refuse_at_cap(channel)
    invitation = insert(Invitation(study=study, channel=channel, token=token))
    return invitation, _enrol(study, invitation, start)
