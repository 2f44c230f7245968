"""Enrolling a participant, from a personal link or an open one. A repeated request enrols nobody twice."""

import random
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.crypto import salted_hmac

from survey.readings import allocation, link_fields, open_links, quotas, screening
from survey.readings.models import NO_GROUP, Browser, Channel, Invitation, Participant, Reading
from survey.readings.recording import add_browser, lock_study
from survey.readings.schedule import schedule_of
from survey.readings.state import lock_state
from survey.site.endpoints import Refused
from survey.site.statements import first_or_404, insert, prepared
from survey.studies.designs import rounds_by_arm
from survey.studies.fields import fields_of
from survey.studies.frozen import cached_once_opened
from survey.studies.models import Round, Study
from survey.studies.versions import consent_in

Data = dict[str, Any]
# Each with the ids of its frames.
Rounds = list[tuple[Round, tuple[int, ...]]]


@cached_once_opened
def _terms(study: Study, version: int, language: str) -> tuple[str, list[Rounds]]:
    """What a newcomer consents to, and each arm's rounds."""
    consent = consent_in(study, version, language)
    return consent, [
        [(one, tuple(one.condition.frames.values_list("id", flat=True))) for one in rounds]
        for rounds in rounds_by_arm(study).values()
    ]


def _enrol(study: Study, invitation: Invitation, start: Data) -> None:
    """Make the participant with all their readings, unless they are screened out.

    The invitation is new or locked, so nothing else starts or erases them. The study is not locked: a worker
    locks it to store results, and a full hall would wait.
    """
    fields, channel = fields_of(study.id), invitation.channel
    if start["language"] not in study.languages:
        raise Refused("invalid", "This study is not offered in that language.")
    consent, arms = _terms(study, start["version"], start["language"])
    fixed = (channel or invitation).field_values
    addressed = link_fields.from_address(study, fields, start["query"], fixed)
    answers = start["answers"] | addressed | fixed
    if channel and addressed:
        invitation.field_values = addressed
        invitation.save(update_fields=["field_values"])
    if not (invitation.pilot or study.is_open):
        raise Refused("not_open", "This study is not open.")
    if start["screened_out_by"]:
        screening.screen_out(invitation, start["screened_out_by"])
        return
    if invitation.pilot:
        rounds = arms[allocation.allocate_pilot(study, len(arms))]
    else:
        group = answers.get(study.group_by)
        quotas.refuse_if_full(study, group)
        rounds = arms[allocation.allocate(study, group or NO_GROUP, len(arms))]
    participant = insert(
        Participant(
            study=study,
            arm_id=rounds[0][0].arm_id,
            invitation=invitation,
            source=Participant.Source.PILOT if invitation.pilot else Participant.Source.LIVE,
            answers=answers,
            language=start["language"],
            consent=consent,
        )
    )
    insert(Browser(study=study, participant=participant, **start["browser"]))
    readings: list[Reading] = []
    for one, frames in rounds:
        reading = Reading(
            study=study,
            participant=participant,
            round=one,
            device=start["browser"]["device"],
            # A new generator is seeded by the operating system.
            order=readings[-1].order if one.interleaved else random.Random().sample(frames, len(frames)),
            started_at=None if readings else timezone.now(),
        )
        if not readings:
            reading.text_version = reading.last_text_version = start["version"]
        readings.append(insert(reading))
    if not invitation.pilot:
        study.results_changed()


def _start(study: Study, invitation: Invitation, start: Data) -> None:
    """Enrol the holder of a locked invitation, or add the browser to the participant that they are."""
    if Participant.objects.filter(invitation=invitation).exists():
        add_browser(lock_state(schedule_of(invitation.token)), start["browser"])
    elif not invitation.screened_out_by:
        _enrol(study, invitation, start)


@transaction.atomic
def start_reading(invitation: Invitation, start: Data) -> Invitation:
    """`start` holds the page's version and language, the checked answers, the address's query and the browser."""
    # A pilot's study may still be edited or deleted.
    study = lock_study(invitation.study) if invitation.pilot else invitation.study
    usable = Invitation.objects.select_for_update().filter(revoked=False, withdrawn_at=None)
    invitation = get_object_or_404(usable, id=invitation.id)
    _start(study, invitation, start)
    return invitation


@prepared
def _locked_channel(channel: int) -> QuerySet[Channel]:
    return Channel.objects.select_for_update(no_key=True).filter(id=channel)


@prepared
def _locked_invitation(channel: int, token: str) -> QuerySet[Invitation]:
    return Invitation.objects.select_for_update().filter(channel=channel, token=token)


@transaction.atomic
def start_from_channel(channel: Channel, start: Data) -> Invitation:
    """The personal link follows from the browser's random key, so a repeated request makes no second reader."""
    study = channel.study
    # In turn, so that the cap holds.
    channel = first_or_404(_locked_channel(channel.id))
    token = salted_hmac(channel.token, start["browser"]["key"], algorithm="sha256").hexdigest()[:32]
    if earlier := _locked_invitation(channel.id, token):
        (invitation,) = earlier
        if invitation.withdrawn_at or invitation.revoked:
            raise Refused("not_open", "This link has ended.")
        _start(study, invitation, start)
        return invitation
    if channel.revoked:
        raise Http404
    open_links.refuse_at_cap(channel)
    invitation = insert(Invitation(study=study, channel=channel, token=token))
    _enrol(study, invitation, start)
    return invitation
