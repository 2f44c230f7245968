"""Storing what readers do. Every write here can be repeated, and the first answer is the one kept."""

import random
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from survey.readings.models import CalibrationRun, Invitation, Reading, Sitting, Trial
from survey.studies.models import Study

Data = dict[str, Any]


class Refused(Exception):
    """`code` tells the reader's page why."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


@transaction.atomic
def start_reading(invitation: Invitation, consent: str, experience: str, sitting: Data) -> Reading:
    study = invitation.study
    reading = Reading.objects.filter(invitation=invitation).first()
    if not reading:
        if study.state != Study.State.OPEN:
            raise Refused("not_open", "This study is not open.")
        order = list(study.frames.values_list("id", flat=True))
        random.SystemRandom().shuffle(order)
        first = {"experience": experience, "device": sitting["device"], "consent": consent, "order": order}
        reading, _ = Reading.objects.get_or_create(
            invitation=invitation, defaults={"study": study, "started_at": timezone.now(), **first}
        )
        study.results_changed()
    record_sitting(reading, sitting)
    return reading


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


def record_trial(reading: Reading, data: Data) -> None:
    """Store the next trial. The same trial again succeeds; another for its position is refused."""
    position = data["position"]
    if not reading.calibrated or position > reading.stored + 1:
        raise Refused("out_of_turn", "An earlier step has not been stored.")
    answer = {
        name: data[name] for name in ("device", "events", "points", "visible_ms", "ended", "interruptions")
    }
    answer["shown_width"], answer["shown_height"] = data["shown"]
    complete = position == len(reading.order)
    try:
        with transaction.atomic():
            Trial.objects.create(
                reading=reading, position=position, frame_id=reading.order[position - 1], **answer
            )
            Reading.objects.filter(id=reading.id).update(
                stored=position, completed_at=timezone.now() if complete else None
            )
            if complete:
                reading.study.results_changed()
    except IntegrityError:
        if reading.trials.values(*answer).get(position=position) != answer:
            raise Refused("answered", "This frame has another answer already.") from None
    reading.stored = max(reading.stored, position)
