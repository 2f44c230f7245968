"""The steps that a reader's page runs, in order. They hold no frame name, id or lesion.

Each `type` names a module in frontend/static/reader/steps/, and the other fields are its parameters. A page
that resumes a reading drops each step whose `position` has an answer, or whose `skipIf` already holds. The position
of a step between trials is that of the trial after it.
"""

from collections.abc import Iterator
from typing import Any

from scoring.rules.calibration import CARDS, SLIP_SHARE
from scoring.rules.clips.shared_ratings import SHARED_SECONDS, SHARED_WIDTH
from survey.readings.answers import ruled_out_after
from survey.readings.drawn_images import card_png
from survey.readings.progress import practice_clips, progress
from survey.readings.prompting import needed_before
from survey.readings.schedule import Part, Schedule, Slot, schedule_of
from survey.readings.state import ReaderState, state_of
from survey.studies.diagnoses import diagnosis_labels
from survey.studies.models import Condition, Design, Stimulus
from survey.studies.versions import Corrected

Step = dict[str, Any]


def _image(url: str, length: int) -> dict[str, Any]:
    return {"type": "image", "url": url, "bytes": length}


def _video(url: str, length: int, clip: Slot | Stimulus, rate_varies: bool) -> dict[str, Any]:
    described = {name: getattr(clip, name) for name in ("width", "height", "length", "seconds")}
    times = f"{url}/times" if rate_varies else None
    return {"type": "video", "url": url, "bytes": length, **described, "times": times}


def _shown(slot: Slot, position: int, length: int) -> dict[str, Any]:
    """A clip has its own length in place of the task's time limit."""
    if not slot.seconds:
        return {"stimulus": _image(f"frames/{position}", length)}
    return {"stimulus": _video(f"clips/{position}", length, slot, slot.rate_varies), "seconds": slot.seconds}


def _practice(schedule: Schedule, lengths: list[int]) -> list[dict[str, Any]]:
    if not schedule.has_clips:
        return [{"stimulus": _image(f"practice/{index}", length)} for index, length in enumerate(lengths)]
    return [
        {
            "stimulus": _video(f"practice/{index}/clip", clip.video_bytes, clip, bool(clip.frame_times)),
            "seconds": clip.seconds,
        }
        for index, clip in enumerate(practice_clips(schedule.study))
    ]


def _feedback(slot: Slot, position: int, length: int) -> Step:
    url = f"feedback/{position}"
    step = {"type": "feedback", "position": position + 1, "answered": position, "url": url}
    if slot.seconds:
        return step | {"clip": _video(f"{url}/clip", length, slot, slot.rate_varies)}
    return step | {"image": f"{url}/frame"}


def _calibration(is_asked: bool = True) -> Step:
    """Without cards, its result only tells the server that the reader has been prepared."""
    cards = [
        {
            "stimulus": _image(f"/cards/{index}", len(card_png(index))),
            "crosses": card.crosses,
            "slipRadius": SLIP_SHARE * card.size[0],
        }
        for index, card in enumerate(CARDS if is_asked else [])
    ]
    return {"type": "calibration", "trials": cards}


def calibration_timeline() -> list[Step]:
    """The steps of a calibration outside any reading."""
    return [_calibration(), {"type": "thanks", "button": "reload"}]


def _task(condition: Condition, language: str, corrected: Corrected | None, on_clips: bool) -> dict[str, Any]:
    response = {"type": "points", "max": condition.max_points} if condition.takes_points else {"type": "none"}
    questions: dict[str, Any] = {}
    if condition.rating:
        questions["rating"] = {"of": condition.rating, "levels": condition.rating_levels}
        if on_clips:
            questions["rating"]["shared"] = {"seconds": SHARED_SECONDS, "width": SHARED_WIDTH}
    if condition.diagnosis_column:
        choices = [
            {"value": value, "label": label}
            for value, label in diagnosis_labels(condition, language, corrected).items()
        ]
        questions["diagnosis"] = {"seconds": condition.diagnosis_limit, "choices": choices}
    task = {"seconds": condition.time_limit, "response": response}
    return task | {"questions": questions} if questions else task


def _round(schedule: Schedule, part: Part) -> Step:
    """The screen that says what differs. To the reader, a round and the one interleaved with it are one."""
    rounds = [one for one in schedule.parts if not one.interleaved]
    second = next((one for one in schedule.parts if one.interleaved and one.start == part.start + 1), None)
    return {
        "type": "round",
        "position": part.start + 1,
        "name": Design.SECOND_LOOK.value if second else part.condition.name,
        "number": rounds.index(part) + 1,
        "rounds": len(rounds),
        "frames": part.length,
        "prompts": (second or part).condition.prompts,
        "afterWait": bool(part.wait_days),
    }


def _frames(schedule: Schedule, frame_bytes: list[int], task: dict[str, Any]) -> Iterator[Step]:
    """The open positions' trials, with what comes between them."""
    has_rounds = len(schedule.parts) > 1
    for position, length in enumerate(frame_bytes, 1):
        slot = schedule.slot(position)
        part, number = slot.part, slot.number
        if has_rounds and number == 1 and not part.interleaved:
            if part.start:
                yield {"type": "gap", "position": position}
            yield _round(schedule, part)
        trial = {"type": "trial", "position": position, "total": part.length, **task}
        trial |= _shown(slot, position, length)
        if has_rounds:
            trial["number"] = number
        if kind := part.condition.prompts:
            after = needed_before(schedule, position)
            trial["prompts"] = {"url": f"prompts/{position}", "kind": kind, "after": after}
        if part.interleaved:
            trial["secondLook"] = True
        yield trial
        if part.condition.is_teaching:
            yield _feedback(slot, position, length)


def reading_timeline(
    state: ReaderState, known: dict[str, Any], language: str, corrected: Corrected | None = None
) -> list[Step]:
    """The steps from the enrolment to the next wait, or to the thanks. `known` holds the files' lengths."""
    schedule = state.schedule
    condition = schedule.parts[0].condition
    task = _task(condition, language, corrected, schedule.has_clips)
    practice = [
        {"practice": index, **task, **shown}
        for index, shown in enumerate(_practice(schedule, known["practiceBytes"]))
    ]
    preparation: list[Step] = [
        {"type": "text", "screen": "instructions"},
        {"type": "practice", "trials": practice},
        _calibration(schedule.asks_calibration),
        *([{"type": "ready"}] if len(schedule.parts) == 1 else []),
    ]
    ruled_out = ruled_out_after(schedule.study, schedule.participant)
    questions = {"type": "questions"} | ({"ruledOut": ruled_out} if ruled_out else {})
    ending: list[Step] = [questions, {"type": "thanks", "button": "handOver"}]
    if later := schedule.wait_after(state.open):
        ending = [
            {"type": "wait", "days": later.wait_days, "calendar": "calendar.ics", "skip": schedule.pilot}
        ]
    return [
        {"type": "browser", "total": state.open, "skipIf": "finished"},
        *(step | {"skipIf": "calibrated"} for step in preparation),
        *_frames(schedule, known["frameBytes"], task),
        {"type": "gap", "skipIf": "finished"},
        *ending,
    ]


def progress_with_timeline(
    token: str, language: str = "", corrected: Corrected | None = None
) -> dict[str, Any]:
    """What a page needs to run all the readings of a personal link. It comes with the page, or a start."""
    state = state_of(schedule_of(token))
    known = progress(state)
    return known | {
        "timeline": reading_timeline(state, known, language or state.schedule.language, corrected)
    }
