"""Frames that a reader saw, or may have seen, in more than one browser.

The answer that arrives first is scored (trials.py), and any other is kept here as a late trial.
Each browser reports when it is hidden and when it is back. From that follows the last position that
it may have shown. Everything here expects the participant's readings to be locked.
"""

from typing import Any

from django.db.models import QuerySet

from scoring.rules.points import points_left
from survey.readings.models import Browser, LateTrial, Trial
from survey.readings.progress import furthest
from survey.readings.schedule import Schedule, Slot
from survey.readings.state import ReaderState

Data = dict[str, Any]

UNFINISHED = "unfinished"
ANSWER = ("device", "events", "points", "visible_ms", "ended", "interruptions", "shown_width", "shown_height")
# An answer holds these only where they are not empty.
EXTRAS = ("answers", "prompts", "playback", "local_hour")
# More devices than anyone reads on. It bounds what one link can store.
MOST_PER_FRAME = 10


def answer_in(fields: Data) -> Data:
    """What a trial and a late trial keep, and are compared by."""
    return {name: fields[name] for name in ANSWER} | {
        name: fields[name] for name in EXTRAS if fields.get(name) not in (None, "", [])
    }


def stored_answer(slot: Slot) -> Data | None:
    trial = Trial.objects.filter(reading=slot.part.reading, position=slot.number)
    return next(map(answer_in, trial.values(*ANSWER, *EXTRAS)), None)


def unfinished_answer(schedule: Schedule, look: Data, device: str) -> Data:
    points = points_left(look["events"], schedule.slot(look["position"]).part.condition.max_points)
    own = {"device": device, "points": [list(point) for point in points], "ended": UNFINISHED}
    return answer_in(dict.fromkeys(ANSWER) | look | look.get("asking", {}) | own)


def browsers_of(state: ReaderState) -> QuerySet[Browser]:
    return Browser.objects.filter(participant=state.schedule.participant)


def note_new_browser(state: ReaderState, browser: Browser) -> None:
    """Set a new browser's last position. That of an only browser is not tracked, so a second one sets both."""
    others = list(browsers_of(state).exclude(id=browser.id))
    if len(others) == 1 and not _left_at_wait(state, others[0]):
        _extend_last_position(state, others[0], state.stored)
    _extend_last_position(state, browser, state.stored)


def _left_at_wait(state: ReaderState, browser: Browser) -> bool:
    """A browser reports as it begins the round after a wait, so one that has not done so has none of its frames."""
    reported = browser.report["look"]["position"] if browser.report else 0
    return reported <= state.stored and bool(state.schedule.wait_after(state.stored))


def _extend_last_position(state: ReaderState, browser: Browser, answered: int) -> None:
    """It may show all that it can fetch, unless it has said that it stopped after the frame `answered`."""
    report = browser.report
    if not (report and report["hidden"] and report["look"]["position"] > answered):
        browser.last_position = furthest(state)
        browser.save(update_fields=["last_position"])


def note_report(state: ReaderState, browser: Browser, report: Data) -> None:
    """A beacon from a closing page can arrive after the next page's report."""
    if not browser.report or report["at"] > browser.report["at"]:
        browser.report = report
        browser.last_position = report["look"]["position"] - 1 if report["hidden"] else furthest(state)
        browser.save(update_fields=["report", "last_position"])


def note_trial(state: ReaderState, trial: Data) -> list[Browser]:
    """Return the browsers that did not send it. An answer that waited through an upgrade names none."""
    browsers = list(browsers_of(state))
    senders = [
        one
        for one in browsers
        if (one.key == trial["browser"] if "browser" in trial else one.device == trial["device"])
    ]
    for sender in senders[-1:]:
        _extend_last_position(state, sender, trial["position"])
        browsers.remove(sender)
    return browsers


def _includes(whole: Data, part: Data) -> bool:
    """A look that is taken up again has an interruption at the very time at which it was left."""
    stops = [whole["visible_ms"], *(pause["t"] for pause in whole["interruptions"])]
    return whole == part or (part["ended"] == UNFINISHED and part["visible_ms"] in stops)


def keep_late(state: ReaderState, position: int, answer: Data) -> bool:
    """Keep a look that the frame's trial does not include. Return whether it is new."""
    if answer["ended"] == UNFINISHED and not answer["visible_ms"]:
        return False
    slot = state.schedule.slot(position)
    place = {"reading_id": slot.part.reading, "position": slot.number}
    late = list(LateTrial.objects.filter(**place))
    known = [*filter(None, [stored_answer(slot)]), *(one.answer for one in late)]
    running = state.unfinished
    if running and running["position"] == position > state.stored:
        known.append(running)
    if len(late) >= MOST_PER_FRAME or any(_includes(one, answer) for one in known):
        return False
    LateTrial.objects.filter(id__in=[one.id for one in late if _includes(answer, one.answer)]).delete()
    LateTrial.objects.create(**place, stimulus_id=slot.frame, answer=answer)
    return True
