"""Reading `readings.csv`: one row per point, or per frame or clip without one."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils.text import get_text_list

from scoring.errors import InputError, refuse
from scoring.files.characters import JOINERS, normalise_label
from scoring.files.names import FrameNames
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions
from scoring.files.tables import Row, Table, read_table
from scoring.rules.calibration import DEVICES
from scoring.rules.points import on_frame
from survey.imports import clip_clicks, frame_answers, task
from survey.imports.cells import choice, wrong
from survey.imports.imported import Answer, ClickRows, ImportedReading
from survey.imports.misread import Fixes, check_readings
from survey.imports.reader_fields import FieldColumns
from survey.imports.storing import store_readings
from survey.readings.models import NO_GROUP, Participant
from survey.studies import audit
from survey.studies.lifecycle import require_truth
from survey.studies.models import Condition, Stimulus, Study

COLUMNS = ("reader", "experience", "device", "frame", "position", "seconds", "x", "y")
OPTIONAL = "clip video_frame condition round rating diagnosis confidence local_hour source order_known"
MAX_POSITION = 1_000_000
OTHER_PEOPLE = "If they are other people with the same names, give them other names in the table."
WITHOUT_JOINERS = dict.fromkeys(map(ord, JOINERS))
PLACES: dict[str, list[Any]] = {"frame": ["x", "y"], "clip": ["video_frame", "x", "y"]}

# By the reader's name and the condition's.
Readings = dict[tuple[str, str], ImportedReading]


def read_readings(
    study: Study, path: Path, options: ReadOptions = DEFAULT_OPTIONS, notes: list[str] | None = None
) -> list[ImportedReading]:
    """The table's readings. What the researcher should know about them is added to `notes`."""
    require_truth(study)
    name = path.name
    table, notes = _table(path, study.noun), [] if notes is None else notes
    conditions, diagnoses = _conditions(study, table, notes), task.diagnoses_for(study, table)
    frames = {frame.name: frame for frame in study.frames.all()}
    names = FrameNames(frames)
    numbers = {frame.id: number for number, frame in enumerate(frames.values(), 1)}
    groups = [*study.grouping.values, NO_GROUP]
    fields = FieldColumns(study, table, [*COLUMNS, *OPTIONAL.split()], notes)
    readings: Readings = {}
    problems: dict[str, str] = {}
    off: ClickRows = []
    timed: ClickRows = []
    for row in table.rows:
        try:
            condition = conditions[choice(row, "condition", conditions)] if conditions else ""
            frame, reading = (
                _frame(row, study.noun, frames, names),
                _reading(row, condition, groups, readings),
            )
            fields.add(row, reading)
            answer = _answer(row, reading, frame, numbers[frame.id])
            _add_point(row, reading, answer, off, timed)
            if "local_hour" in table.positions:
                frame_answers.add_local_hour(row, answer)
            if diagnoses:
                frame_answers.add_diagnosis(row, answer, diagnoses)
        except InputError as error:
            # One wrong name fills many rows; its first is enough.
            problems.setdefault(str(error).removeprefix(row.place), str(error))
    listed = list(readings.values())
    found = [
        *problems.values(),
        *_shared_positions(listed, study.noun),
        *_near_twins(listed),
        *_two_groups(listed),
    ]
    heading = f"Nothing was imported from {name}:"
    if found:
        refuse(heading, found + _still_off(off))
    if timed:
        notes += clip_clicks.check_video_frames_of(listed, name, options)
        refuse(heading, clip_clicks.off_their_clips(timed))
    unclick = f"Leave {get_text_list(PLACES[study.noun], 'and')} empty for a {study.noun} without a click."
    checked = check_readings(study, listed, name, options, Fixes("", unclick, "Divide them by 1000."))
    refuse(f"{heading} {checked.hint}".strip(), _still_off(off))
    notes += checked.notes
    return listed


def _table(path: Path, noun: str) -> Table:
    """Ratings or diagnoses can stand in for the columns that place a point."""
    table = read_table(path, required := [noun if column == "frame" else column for column in COLUMNS[:-2]])
    places = set(PLACES[noun]) & set(table.positions)
    if 0 < len(places) < len(PLACES[noun]) or not (places or {"rating", "diagnosis"} & set(table.columns)):
        # This names the missing column, with any near match.
        read_table(path, [*required, *PLACES[noun]])
    if not table.rows:
        raise InputError(f"{table.name} has no readings below its header.")
    return table


def _conditions(study: Study, table: Table, notes: list[str]) -> dict[str, str]:
    """The name of each condition that a row may give, by its spellings. A study of one condition needs none."""
    names = [condition.name for condition in study.scored_conditions]
    if len(names) > 1:
        if "condition" not in table.columns:
            raise InputError(
                f'{table.name} needs a column "condition", with {" or ".join(names)} in each row.'
            )
        return {name: name for name in names} | {Condition.Name(name).label: name for name in names}
    if "condition" not in table.columns:
        return {}
    given = {(row.text("reader"), normalise_label(row.text("condition"))) for row in table.rows}
    if len(given) > len(dict(given)):
        raise InputError(
            f"{table.name} has readers in several conditions, but the study has only one. First choose a design "
            "that compares two: on the study's Overview, or with import_study --design."
        )
    if len({condition for _, condition in given}) > 1:
        notes.append(
            'The column "condition" was not used: the study has one, and all its readers count together.'
        )
    return {}


def _still_off(off: ClickRows) -> list[str]:
    """The clicks that no correction has brought onto their frames. One that is repeated is named once."""
    problems: dict[str, str] = {}
    for row, answer, (x, y, *_) in off:
        if any(click[:2] == (x, y) for click in answer.clicks):
            frame = answer.frame
            problem = f"({x:g}, {y:g}) is off {frame.name}, which is {frame.width}×{frame.height}."
            problems.setdefault(problem, str(wrong(row, problem)))
    return list(problems.values())


@transaction.atomic
def import_readings(
    study: Study, readings: list[ImportedReading], notes: list[str], name: str, replacing: bool, actor: object
) -> str:
    """Store what `read_readings` found in the file `name`. Returns the counts, as a sentence."""
    notes += task.adopt(study, readings, name, actor)
    report = str(store_readings(study, readings, name, replacing=replacing))
    audit.record(study, actor, " ".join([f"Imported readings from {name}.", report, *notes]))
    return report


def _frame(row: Row, noun: str, frames: dict[str, Stimulus], names: FrameNames) -> Stimulus:
    text = row.text(noun)
    if not text:
        raise wrong(row, f"it names no {noun}. Fill that in or, if it is a total or a note, delete the row.")
    if found := names.find(text):
        return frames[found]
    raise wrong(row, f'the study has no {noun} "{text}".{names.suggest(text)}')


def _order_known(row: Row) -> bool:
    said = row.text("order_known") and choice(row, "order_known", ("true", "false"))
    return said != "false" and row.integer("position") is not None


def _reading(row: Row, condition: str, groups: list[str], readings: Readings) -> ImportedReading:
    reader, experience = row.text("reader"), choice(row, "experience", groups)
    if not 0 < len(reader) <= 200 or not (
        reader.isprintable() or reader.translate(WITHOUT_JOINERS).isprintable()
    ):
        raise wrong(row, "the reader needs a name of 1 to 200 characters, on one line.")
    order_known, turn = _order_known(row), row.integer("round") if condition else None
    if not (reading := readings.get((reader, condition))):
        reading = ImportedReading(
            reader, experience, order_known=order_known, condition=condition, round=turn
        )
        readings[reader, condition] = reading
    reading.simulated |= row.text("source").casefold() == Participant.Source.SIMULATED
    if reading.order_known != order_known:
        raise wrong(row, f'"{reader}" has a position in some rows only. Give it in all, or in none.')
    if reading.experience != experience:
        raise wrong(row, f'"{reader}" has experience {experience} here, but {reading.experience} above.')
    if reading.round != turn:
        raise wrong(
            row, f'"{reader}" has another round for {condition} above. Give the same in all its rows.'
        )
    return reading


def _answer(row: Row, reading: ImportedReading, frame: Stimulus, number: int) -> Answer:
    position, seconds, device = row.integer("position"), row.number("seconds"), choice(row, "device", DEVICES)
    position = number if position is None else position
    if not 1 <= position <= MAX_POSITION:
        raise wrong(
            row, f"position must be the {_noun(frame)}'s place in the reader's order, counted from 1."
        )
    if seconds is not None and seconds < 0:
        raise wrong(row, "seconds cannot be negative.")
    answer = reading.answers.setdefault(frame.id, Answer(frame, position, device, seconds))
    if (answer.position, answer.device) != (position, device):
        raise wrong(
            row, f'"{reading.reader}" saw {frame.name} above, at another position or on another device.'
        )
    return answer


def _noun(frame: Stimulus) -> str:
    return "clip" if frame.is_clip else "frame"


def _add_point(row: Row, reading: ImportedReading, answer: Answer, off: ClickRows, timed: ClickRows) -> None:
    frame, x, y = answer.frame, row.number("x"), row.number("y")
    if (x is None) != (y is None):
        raise wrong(row, f"a point needs both x and y. Leave both empty for a {_noun(frame)} without one.")
    when = clip_clicks.video_frame_in(row, x is not None) if frame.is_clip else ()
    if "rating" in row.table.positions:
        frame_answers.add_rating(row, answer, x is not None)
    if x is not None and y is not None:
        answer.clicks.append(click := (x, y, *when))
        if not on_frame(click, frame.width, frame.height):
            off.append((row, answer, click))
        if when:
            timed.append((row, answer, click))
    # Beside points, a row without one is there to rate the frame.
    elif row.number("rating") is None:
        answer.said_empty = True
    if answer.clicks and answer.said_empty:
        raise wrong(
            row, f'"{reading.reader}" has both a point and a row without one for {frame.name}. Keep one.'
        )


def _shared_positions(readings: Iterable[ImportedReading], noun: str) -> list[str]:
    return [
        f'"{reading.reader}" has {frames} {noun}s at position {position}. Give each {noun} its own.'
        for reading in readings
        for position, frames in Counter(answer.position for answer in reading.answers.values()).items()
        if frames > 1
    ]


def _near_twins(readings: Iterable[ImportedReading]) -> list[str]:
    """One reader typed two ways would silently become two partial readings."""
    first: dict[str, str] = {}
    return [
        f'"{twin}" and "{reader}" look like one reader. Spell them the same, or clearly apart.'
        for reader in dict.fromkeys(reading.reader for reading in readings)
        if (twin := first.setdefault(normalise_label(reader), reader)) != reader
    ]


def _two_groups(readings: Iterable[ImportedReading]) -> list[str]:
    first: dict[str, ImportedReading] = {}
    return [
        f'"{one.reader}" has experience {other.experience} in {other.condition}, but {one.experience} in '
        f"{one.condition}. A reader stays in one group."
        for one in readings
        if (other := first.setdefault(one.reader, one)).experience != one.experience
    ]
