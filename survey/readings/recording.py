"""Storing what readers do. Every write here can be repeated, and the first answer is the one kept."""

import random
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from survey.readings.closing import full_groups
from survey.readings.models import CalibrationRun, Channel, Invitation, Reading, Sitting
from survey.studies.models import Study
from survey.studies.texts import page_texts

Data = dict[str, Any]


class Refused(Exception):
    """`code` tells the reader's page why."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def _admit(study: Study, answers: Data) -> None:
    if not study.is_open:
        raise Refused("not_open", "This study is not open.")
    if answers.get(study.group_by) in full_groups(study):
        raise Refused("full", "This group has enough readers.")


@transaction.atomic
def start_reading(invitation: Invitation, start: Data) -> Reading:
    """`start` holds the language, the checked answers and the sitting."""
    study, sitting = invitation.study, start["sitting"]
    reading = Reading.objects.filter(invitation=invitation).first()
    if not reading:
        if not invitation.pilot:
            _admit(study, start["answers"])
        order = list(study.frames.values_list("id", flat=True))
        random.SystemRandom().shuffle(order)
        shown = page_texts(study, start["language"])["study"]
        first = {
            "study": study,
            "source": Reading.Source.PILOT if invitation.pilot else Reading.Source.LIVE,
            "answers": start["answers"],
            "language": start["language"],
            "device": sitting["device"],
            "consent": f"{shown['information'].strip()}\n\n{shown['consent']}",
            "order": order,
            "started_at": timezone.now(),
        }
        reading, _ = Reading.objects.get_or_create(invitation=invitation, defaults=first)
        if not invitation.pilot:
            study.results_changed()
    record_sitting(reading, sitting)
    return reading


@transaction.atomic
def start_from_channel(channel: Channel, start: Data) -> Invitation:
    """The personal link follows from the browser's random key, so a repeated request makes no second reader."""
    token = salted_hmac(channel.token, start["sitting"]["key"], algorithm="sha256").hexdigest()[:32]
    invitation, _ = channel.invitations.get_or_create(token=token, defaults={"study": channel.study})
    if invitation.withdrawn_at or invitation.revoked:
        raise Refused("not_open", "This link has ended.")
    start_reading(invitation, start)
    return invitation


@transaction.atomic
def record_answers(reading: Reading, answers: Data) -> None:
    """The questions after the frames."""
    if reading.stored < len(reading.order):
        raise Refused("out_of_turn", "An earlier step has not been stored.")
    unanswered = Reading.objects.filter(id=reading.id, answered_after=False)
    if unanswered.update(answers=reading.answers | answers, answered_after=True):
        reading.study.results_changed()


def record_sitting(reading: Reading, sitting: Data) -> None:
    Sitting.objects.get_or_create(reading=reading, key=sitting["key"], defaults=sitting)


@transaction.atomic
def record_calibration(study: Study, reading: Reading | None, run: Data) -> None:
    identity = {"reading": reading} if reading else {"study": study, "key": run["key"]}
    if not reading and study.state == Study.State.CLOSED and not CalibrationRun.objects.filter(**identity):
        raise Refused("not_open", "This study is closed.")
    _, is_new = CalibrationRun.objects.get_or_create(defaults={"study": study, **run}, **identity)
    if is_new:
        if reading:
            Reading.objects.filter(id=reading.id).update(calibrated=True)
        study.results_changed()


def record_unfinished(reading: Reading, unfinished: Data) -> None:
    """Keep the account of the frame in progress that has run longest."""
    known = reading.unfinished or {"position": 0, "visible_ms": 0}
    if (unfinished["position"], unfinished["visible_ms"]) >= (known["position"], known["visible_ms"]):
        Reading.objects.filter(id=reading.id, stored__lt=unfinished["position"]).update(unfinished=unfinished)
