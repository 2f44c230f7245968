"""Storing a reader's browsers, calibration, answers and unfinished frame. Trials are in trials.py.

Every write can be repeated, and the first answer is the one kept.
"""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404

from survey.readings import seen_twice
from survey.readings.models import Browser, CalibrationRun, Participant
from survey.readings.prompting import is_stale, needed_before
from survey.readings.schedule import Schedule
from survey.readings.state import ReaderState, lock_state
from survey.readings.text_versions import note_version
from survey.site.endpoints import Refused
from survey.site.statements import execute, insert, prepared
from survey.studies.models import Study, results_changed

Data = dict[str, Any]

# What an unfinished report holds besides its look.
ABOUT_THE_LOOK = ("browser", "report", "abandoned")
# A run would move the tolerances, and so the scores that readers have been given.
AFTER_RELEASE = "It arrived after the feedback was released"


def lock_study(study: Study) -> Study:
    try:
        return study.lock()
    except Study.DoesNotExist:
        raise Http404 from None


@transaction.atomic
def record_answers(schedule: Schedule, answers: Data, version: int = 1) -> None:
    """The questions after the last round. After a release, the trials before them may be late ones."""
    state = lock_state(schedule)
    if state.stored < len(schedule.slots) and not state.released:
        raise Refused("out_of_turn", "An earlier step has not been stored.")
    if not state.answered_after:
        participant = Participant.objects.get(id=schedule.participant)
        participant.answers, participant.answered_after = participant.answers | answers, True
        participant.save(update_fields=["answers", "answered_after"])
        # An interleaved round shares its pages with the one before.
        for part in schedule.parts[-2 if schedule.parts[-1].interleaved else -1 :]:
            note_version(schedule.study, part.reading, version)
        results_changed(schedule.study)


@prepared
def _browser(participant: int, key: str) -> QuerySet[Browser]:
    return Browser.objects.filter(participant=participant, key=key)


def add_browser(state: ReaderState, declared: Data) -> Browser:
    """Return the locked participant's browser with this key, which is stored first if it is new."""
    schedule = state.schedule
    if known := _browser(schedule.participant, declared["key"]):
        return known[0]
    browser = insert(Browser(study_id=schedule.study, participant_id=schedule.participant, **declared))
    seen_twice.note_new_browser(state, browser)
    results_changed(schedule.study)
    return browser


@transaction.atomic
def record_browser(schedule: Schedule, browser: Data) -> None:
    add_browser(lock_state(schedule), browser)


def _store_run(browser: Browser, cards: list[Data], equipment: Data, exclusion: str = "") -> None:
    run = {"cards": cards, "equipment": equipment, "exclusion": exclusion}
    insert(CalibrationRun(study_id=browser.study_id, browser=browser, **run))
    results_changed(browser.study_id)


@transaction.atomic
def record_calibration(schedule: Schedule, declared: Data, cards: list[Data]) -> None:
    """A participant counts once towards the tolerances, with the first run that arrives. It may have no cards."""
    state = lock_state(schedule)
    if not state.calibrated:
        execute(
            "UPDATE readings_reading SET calibrated = TRUE WHERE participant_id = %s", [schedule.participant]
        )
        browser = add_browser(state, declared)
        if cards:
            _store_run(browser, cards, declared["equipment"], AFTER_RELEASE if state.released else "")


@transaction.atomic
def record_calibration_alone(study: Study, browser: Data, cards: list[Data]) -> None:
    study = lock_study(study)
    if study.browsers.filter(participant=None, key=browser["key"]).exists():
        return
    if study.state == Study.State.CLOSED:
        raise Refused("not_open", "This study is closed.")
    if not study.calibrates:
        raise Refused("not_open", "This study has no calibration.")
    _store_run(study.browsers.create(**browser), cards, browser["equipment"])


def _extent(look: Data) -> tuple[float, ...]:
    """It orders looks by how far they got. The page compares them in the same way."""
    asked_ms = sum(filter(None, look["asking"]["ms"])) if "asking" in look else -1
    return look["position"], look["visible_ms"], asked_ms


@transaction.atomic
def record_unfinished(schedule: Schedule, data: Data) -> None:
    """Keep the look at the frame in progress that has got furthest, and one that came too late."""
    state = lock_state(schedule)
    look = {name: value for name, value in data.items() if name not in ABOUT_THE_LOOK}
    # Only a server restored from a backup gets one. A refusal would hold up the browser's outbox.
    if look["position"] > state.open:
        return
    browser = seen_twice.browsers_of(state).filter(key=data.get("browser")).first()
    if browser and "report" in data:
        seen_twice.note_report(state, browser, data["report"] | {"look": look})
    # A clip reports as it plays, and its own answer may overtake that. A look that ends says so again.
    is_playing = schedule.has_clips and "report" in data and not data["report"]["hidden"]
    if is_playing and look["position"] <= state.stored:
        return
    known = state.unfinished or look
    if data["abandoned"] or look["position"] <= state.stored:
        answer = seen_twice.unfinished_answer(schedule, look, browser.device if browser else "")
        if seen_twice.keep_late(state, look["position"], answer):
            results_changed(schedule.study)
    elif look["visible_ms"] and _extent(look) >= _extent(known):
        # Or whether it is kept would tell if a guess at the prompts was right.
        is_due = "prompts" not in look or needed_before(schedule, look["position"]) <= state.stored
        if is_due and not is_stale(schedule, look):
            state.set_unfinished(look)
