"""Storing a reader's browsers, calibration, answers and unfinished frame. Trials are in trials.py.

Every write can be repeated, and the first answer is the one kept.
"""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404

from survey.readings import seen_twice
from survey.readings.models import Browser, CalibrationRun, Reading
from survey.site.endpoints import Refused
from survey.site.statements import execute, first_or_404, insert, prepared
from survey.studies.models import Study, results_changed

Data = dict[str, Any]


@prepared
def _locked_reading(reading: int) -> QuerySet[Reading]:
    readings = Reading.objects.select_for_update(of=("self",))
    return readings.filter(id=reading, participant__invitation__revoked=False)


def lock_reading(reading_id: int) -> Reading:
    """Wait for other writers, and return the reading as it then stands. One of them may have erased it."""
    return first_or_404(_locked_reading(reading_id))


def lock_study(study: Study) -> Study:
    try:
        return study.lock()
    except Study.DoesNotExist:
        raise Http404 from None


@transaction.atomic
def record_answers(reading: Reading, answers: Data) -> None:
    """The questions after the frames."""
    reading = lock_reading(reading.id)
    if reading.stored < len(reading.order):
        raise Refused("out_of_turn", "An earlier step has not been stored.")
    participant = reading.participant
    if not participant.answered_after:
        participant.answers, participant.answered_after = participant.answers | answers, True
        participant.save(update_fields=["answers", "answered_after"])
        results_changed(reading.study_id)


@prepared
def _browser(participant: int, key: str) -> QuerySet[Browser]:
    return Browser.objects.filter(participant=participant, key=key)


def add_browser(reading: Reading, declared: Data) -> Browser:
    """Return the locked reading's browser with this key, which is stored first if it is new."""
    if known := _browser(reading.participant_id, declared["key"]):
        return known[0]
    browser = insert(Browser(study_id=reading.study_id, participant_id=reading.participant_id, **declared))
    seen_twice.note_new_browser(reading, browser)
    results_changed(reading.study_id)
    return browser


@transaction.atomic
def record_browser(reading: Reading, browser: Data) -> None:
    add_browser(lock_reading(reading.id), browser)


def _store_run(browser: Browser, cards: list[Data], equipment: Data) -> None:
    insert(CalibrationRun(study_id=browser.study_id, browser=browser, cards=cards, equipment=equipment))
    results_changed(browser.study_id)


@transaction.atomic
def record_calibration(reading: Reading, browser: Data, cards: list[Data]) -> None:
    """A participant counts once towards the tolerances, with the first run that arrives."""
    reading = lock_reading(reading.id)
    if not reading.calibrated:
        execute("UPDATE readings_reading SET calibrated = TRUE WHERE id = %s", [reading.id])
        _store_run(add_browser(reading, browser), cards, browser["equipment"])


@transaction.atomic
def record_calibration_alone(study: Study, browser: Data, cards: list[Data]) -> None:
    study = lock_study(study)
    if study.browsers.filter(participant=None, key=browser["key"]).exists():
        return
    if study.state == Study.State.CLOSED:
        raise Refused("not_open", "This study is closed.")
    _store_run(study.browsers.create(**browser), cards, browser["equipment"])


@transaction.atomic
def record_unfinished(reading_id: int, max_points: int, data: Data) -> None:
    """Keep the look at the frame in progress that has run longest, and one that came too late."""
    reading = lock_reading(reading_id)
    look = {name: data[name] for name in ("position", "events", "interruptions", "visible_ms", "left_at")}
    browser = seen_twice.browsers_of(reading).filter(key=data.get("browser")).first()
    if browser and "report" in data:
        seen_twice.note_report(reading, browser, data["report"] | {"look": look})
    known = reading.unfinished or {"position": 0, "visible_ms": 0}
    if data["abandoned"] or look["position"] <= reading.stored:
        answer = seen_twice.unfinished_answer(look, browser.device if browser else "", max_points)
        if seen_twice.keep_late(reading, look["position"], answer):
            results_changed(reading.study_id)
    elif look["visible_ms"] and (look["position"], look["visible_ms"]) >= (
        known["position"],
        known["visible_ms"],
    ):
        Reading.objects.filter(id=reading.id).update(unfinished=look)
