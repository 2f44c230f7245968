"""The readings in the layout of a Qualtrics export, for scripts that were written for one.

Excluded readings are left out, because such a script would count them.
"""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
from django.utils import timezone
from numpy.typing import NDArray

from scoring.rules.calibration import DEVICES
from survey.readings.answer_columns import AnswerColumn, Missing, columns_of
from survey.readings.models import Participant, Reading
from survey.results.analysis import Analysis
from survey.results.exports.raw import stored_trials
from survey.results.exports.sheets import Rows
from survey.results.exports.writers import Exact, write_csv
from survey.results.facts import Facts
from survey.studies.models import Question
from survey.studies.texts import translated

# Qualtrics knows one device for a response, but the tolerance follows the device of each frame.
OTHER_DEVICES = "OtherDevices"
# The personal fields stay, empty, for scripts that count columns.
FIELDS = (
    ("StartDate", "Start Date", "startDate"),
    ("EndDate", "End Date", "endDate"),
    ("Status", "Response Type", "status"),
    ("IPAddress", "IP Address", "ipAddress"),
    ("Progress", "Progress", "progress"),
    ("Duration (in seconds)", "Duration (in seconds)", "duration"),
    ("Finished", "Finished", "finished"),
    ("RecordedDate", "Recorded Date", "recordedDate"),
    ("ResponseId", "Response ID", "_recordId"),
    ("RecipientLastName", "Recipient Last Name", "recipientLastName"),
    ("RecipientFirstName", "Recipient First Name", "recipientFirstName"),
    ("RecipientEmail", "Recipient Email", "recipientEmail"),
    ("ExternalReference", "External Data Reference", "externalDataReference"),
    ("LocationLatitude", "Location Latitude", "locationLatitude"),
    ("LocationLongitude", "Location Longitude", "locationLongitude"),
    ("DistributionChannel", "Distribution Channel", "distributionChannel"),
    ("UserLanguage", "User Language", "userLanguage"),
)
TIMER = ("First Click", "Last Click", "Page Submit", "Click Count")
FIRST_FRAME = 3
FILES = {
    "qualtrics.csv": "The answers in Qualtrics' layout, for existing scripts",
    "qualtrics-map.csv": "Which question of that file is which frame",
}

# Each with its tag, less the "Q".
Others = list[tuple[str, AnswerColumn]]


def write(analysis: Analysis, folder: Path) -> None:
    for name, rows in zip(FILES, (responses, question_map), strict=True):
        write_csv(folder / name, rows(analysis))


def _tags(facts: Facts) -> list[str]:
    return [f"Q{FIRST_FRAME + column}" for column in range(len(facts.frames))]


def question_map(analysis: Analysis) -> Rows:
    yield ("question", "frame", "width", "height")
    for tag, frame in zip(_tags(analysis.facts), analysis.facts.frames, strict=True):
        yield (tag, frame.name, frame.width, frame.height)


def responses(analysis: Analysis) -> Rows:
    facts, tags = analysis.facts, _tags(analysis.facts)
    slots = max(facts.condition.max_points, int(analysis.point_counts.max(initial=0)))
    others = _other_columns(facts)
    headings = [
        (tag, text, json.dumps(key, separators=(",", ":")))
        for tag, text, key in _headings(facts, slots, others)
    ]
    yield from zip(*headings, strict=True)
    timers = _timers(facts)
    bounds = np.searchsorted(facts.points.reader, np.arange(len(facts.readings) + 1)).tolist()
    for row, reading in enumerate(facts.readings):
        if reading.reason:
            continue
        cells = np.full((len(tags), 2 * slots + len(TIMER)), None)
        own, used = slice(bounds[row], bounds[row + 1]), [0] * len(tags)
        # A point is scored by the pixel under it, which an import gives back as that pixel's centre.
        pixels = np.floor(facts.points.xy[own]).astype(int).tolist()
        for column, (x, y) in zip(facts.points.frame[own].tolist(), pixels, strict=True):
            cells[column, used[column]], cells[column, used[column] + 1] = x, y
            used[column] += 2
        seen = np.flatnonzero(facts.position[row])
        seen = seen[np.argsort(facts.position[row, seen])]
        cells[seen, -4:-1] = timers[row, seen, :3]
        cells[seen, -1] = timers[row, seen, 3].astype(int)
        moved = seen[facts.device[row, seen] != DEVICES.index(reading.device)]
        yield (
            *_about(reading, len(seen), len(tags)),
            reading.participant.answers.get(facts.study.group_by),
            reading.device,
            *cells.ravel().tolist(),
            *(_answer(column, reading.participant) for _, column in others),
            "|".join([tags[column] for column in seen.tolist()]) if reading.order_known else "",
            "|".join(f"{tags[column]}={DEVICES[facts.device[row, column]]}" for column in moved),
        )


def _other_columns(facts: Facts) -> Others:
    """The answers besides the group."""
    grouping = facts.grouping
    others = facts.study.questions.exclude(id=grouping.id)
    return [
        (f"{number}{ending}", column)
        for number, question in [(1, grouping), *enumerate(others, FIRST_FRAME + 2 * len(facts.frames))]
        for ending, column in qualtrics_columns(question)
        if column.name != grouping.key
    ]


def qualtrics_columns(question: Question) -> Iterator[tuple[str, AnswerColumn]]:
    """Each with the ending of its tag. As in Qualtrics, a multiple choice has one column."""
    if question.kind == Question.Kind.MULTIPLE:
        yield "", AnswerColumn(question, question.key, translated(question.prompt, "en"), "choice")
    for place, column in enumerate(columns_of(question), 1):
        if column.name == question.other_key:
            yield f"_{question.values.index(column.part) + 1}_TEXT", column
        elif question.kind == Question.Kind.GRID:
            yield f"_{place}", column
        elif column.type != "ticked":
            yield "", column


def _headings(facts: Facts, slots: int, others: Others) -> Iterator[tuple[str, str, dict[str, Any]]]:
    zone = {"timeZone": timezone.get_current_timezone_name()}
    for tag, text, name in FIELDS:
        yield tag, text, {"ImportId": name} | (zone if name.endswith("Date") else {})
    yield "Q1", facts.question, {"ImportId": "QID1"}
    yield "Q2", "Which device are you using?", {"ImportId": "QID2"}
    count = len(facts.frames)
    for number, frame in enumerate(facts.frames, FIRST_FRAME):
        for point, axis in ((point, axis) for point in range(1, slots + 1) for axis in "xy"):
            key = {"ImportId": f"QID{number}", "point": point, "coord": axis}
            yield f"Q{number}_{point}_{axis}", f"{frame.name} - {point} - {axis.upper()}", key
        for part in TIMER:
            name = f"QID{number + count}_{part.upper().replace(' ', '_')}"
            yield f"T{number}_{part}", f"Timing - {part}", {"ImportId": name}
    for tag, column in others:
        yield f"Q{tag}", column.label, {"ImportId": f"QID{tag}{'' if column.question.choices else '_TEXT'}"}
    yield "Frames_DO", "Frames - Display Order", {"ImportId": "BL_frames_DO"}
    yield OTHER_DEVICES, OTHER_DEVICES, {"ImportId": OTHER_DEVICES}


def _timers(facts: Facts) -> NDArray[np.float64]:
    """As (readings, frames, TIMER). Without a click Qualtrics writes 0; an unknown time is NaN."""
    timers = np.zeros((*facts.position.shape, len(TIMER)))
    timers[..., 2] = facts.seconds
    for row, column, events in stored_trials(facts, "events", skip_empty=True):
        if times := [event.get("t", np.nan) / 1000 for event in events if event["type"] == "click"]:
            timer = timers[row, column]
            timer[0], timer[1], timer[3] = times[0], times[-1], len(times)
    return timers


def _about(reading: Reading, seen: int, frames: int) -> tuple:
    start, end = reading.started_at, reading.completed_at
    duration = round((end - start).total_seconds()) if start and end else None
    progress = (100 * seen // frames, duration, str(seen == frames))
    who = (reading.participant.name, *[None] * 7, reading.participant.language.upper())
    return (_time(start), _time(end), "IP Address", None, *progress, _time(end), *who)


def _time(moment: datetime | None) -> str | None:
    return f"{timezone.localtime(moment):%Y-%m-%d %H:%M:%S}" if moment else None


def _answer(column: AnswerColumn, person: Participant) -> Any:
    if isinstance(given := column.value(person), Missing):
        return None
    return ",".join(given) if isinstance(given, list) else Exact(given) if isinstance(given, float) else given
