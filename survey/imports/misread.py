"""Checking imported readings for what looks misread, and making the corrections that were chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from scoring.files.coordinates.check import Corrections, check_coordinates
from scoring.files.coordinates.coordinate_doubts import KEPT, Subject, listed, of_readers
from scoring.files.coordinates.doubts import Doubt, Doubts, Remedy
from scoring.files.options import ReadOptions
from scoring.rules.calibration import DEVICES
from scoring.rules.coordinates.given import Coordinates, Indices
from scoring.rules.times import TOO_LONG, in_milliseconds, to_seconds
from survey.imports.clip_clicks import moments_of
from survey.imports.imported import Answer, ImportedReading
from survey.studies.masks import ground_truth
from survey.studies.models import Stimulus, Study

# A size that was estimated for everyone may still be wrong for some, who get a question of their own.
ROUNDS = 2
# With this many ratings of each kind of frame, readers who only guess almost never have so low an area.
FEWEST_RATINGS, REVERSED_AUC = 30, 0.3


@dataclass(frozen=True)
class Fixes:
    """How to mend a kind of file: its picture's size, its value for "no click", and its times."""

    resize: str
    unclick: str
    times: str


@dataclass(frozen=True)
class Checked:
    """The notes for the log, and where clicks that are off their frames would fit."""

    notes: list[str]
    hint: str


def check_readings(
    study: Study, readings: Sequence[ImportedReading], name: str, options: ReadOptions, fixes: Fixes
) -> Checked:
    """Raises `Ambiguous` until every doubt is settled. The corrections that were chosen change the readings."""
    frames, doubts = list(study.frames.all()), Doubts(name, options)
    names = [frame.name for frame in frames], [reading.reader for reading in readings]
    subject = Subject("clicks", *names, resize=fixes.resize, unclick=fixes.unclick)
    hint = ""
    for _ in range(ROUNDS if study.condition.takes_points else 0):
        answers, given, video_frames = _clicks(readings, frames)
        if study.has_clips:
            moments = moments_of(frames, given.frame, video_frames)
            given, subject = replace(given, frame=moments.of_points), replace(subject, frames=moments.names)
        truth = moments.truth if study.has_clips else ground_truth(frames)
        devices = np.array([DEVICES.index(answer.device) for answer in answers])
        rows = {DEVICES[device]: devices == device for device in np.unique(devices).tolist()}
        chosen = check_coordinates(given, subject, truth, doubts, rows)
        _correct(answers, chosen)
        hint = chosen.hint
        if not chosen.moved or doubts.unsettled:
            break
    limit = max(frame.seconds or study.condition.time_limit or 0 for frame in frames)
    _check_times(readings, limit, study.noun, doubts, fixes)
    _check_ratings(readings, study.noun, doubts)
    doubts.stop()
    return Checked(list(dict.fromkeys(doubts.notes)), hint)


def _clicks(
    readings: Sequence[ImportedReading], frames: list[Stimulus]
) -> tuple[list[Answer], Coordinates, Indices]:
    """A row for each click, with its answer and any video frame. One on a picture of another size is given on that."""
    index = {frame.id: at for at, frame in enumerate(frames)}
    clicked = [[answer for answer in reading.answers.values() if answer.clicks] for reading in readings]
    answers = [answer for own in clicked for answer in own for _ in answer.clicks]
    reader = np.repeat(np.arange(len(clicked)), [sum(len(one.clicks) for one in own) for own in clicked])
    frame = np.array([index[answer.frame.id] for answer in answers], np.intp)
    clicks = [click for own in clicked for answer in own for click in answer.clicks]
    xy = np.array([click[:2] for click in clicks], float).reshape(-1, 2)
    video_frames = np.array([number for click in clicks for number in click[2:]], np.intp)
    sizes = np.array([(one.width, one.height) for one in frames], float)[frame]
    if not answers or not all(answer.picture for answer in answers):
        return answers, replace(Coordinates.of(frame, xy, sizes), reader=reader), video_frames
    pictures = np.array([answer.picture for answer in answers], float)
    given = Coordinates.of(frame, np.floor(xy * pictures / sizes), sizes, pictures)
    return answers, replace(given, reader=reader, whole_pixels=True), video_frames


def _correct(answers: list[Answer], chosen: Corrections) -> None:
    if chosen.kept.all() and not chosen.moved:
        return
    distinct = list({id(answer): answer for answer in answers}.values())
    clicks = [click for answer in distinct for click in answer.clicks]
    for rows, _, placed in chosen.moved:
        for row, (x, y) in zip(rows.tolist(), placed.xy.tolist(), strict=True):
            clicks[row] = x, y, *clicks[row][2:]
    ratings = [rating for answer in distinct for rating in answer.ratings or [None] * len(answer.clicks)]
    for answer in distinct:
        answer.clicks, answer.ratings, answer.picture = [], [], None
    for answer, click, rating, kept in zip(answers, clicks, ratings, chosen.kept.tolist(), strict=True):
        if kept:
            answer.clicks.append(click)
            answer.ratings.append(rating)
        elif answer.rating is None:
            # The row stood for "no click", so it rates the frame.
            answer.rating = rating


def _check_times(
    readings: Sequence[ImportedReading], limit: float, noun: str, doubts: Doubts, fixes: Fixes
) -> None:
    times = [
        [answer.seconds for answer in reading.answers.values() if answer.seconds] for reading in readings
    ]
    if not (long := in_milliseconds(times, limit)):
        return
    usual = median(time for reader in long for time in times[reader])
    some = len(long) < sum(map(bool, times))
    subject = f"The times{of_readers(len(long)) * some}"
    convert = Remedy(
        "They are milliseconds",
        f"A {noun} then took {usual / 1000:.3g} s.",
        "They were divided by 1000, as the researcher chose.",
    )
    drop = Remedy(
        "Leave these times out",
        "The clicks count, but nobody is excluded for being too fast.",
        "They were left out, as the researcher chose.",
    )
    keep = Remedy("They are seconds", f"A {noun} then took {usual / 60:,.0f} minutes.", KEPT)
    if usual / 1000 < max(TOO_LONG, 2 * limit):
        finding = (
            f"{subject} look like milliseconds: the median is {usual:g}, which would be {usual / 1000:.3g} s."
        )
        fix, remedies = fixes.times, [convert, drop]
    else:
        finding = f"{subject} are not times on a {noun}: the median is {usual:,.0f} seconds."
        fix, remedies = f"Give the seconds spent on each {noun}, or leave them empty.", [drop]
    whose = listed([readings[reader].reader for reader in long]) * some
    if chosen := doubts.settle(Doubt(finding, fix, remedies, keep, whose)):
        for answer in (answer for reader in long for answer in readings[reader].answers.values()):
            answer.seconds = (
                to_seconds(answer.seconds) if answer.seconds is not None and chosen is convert else None
            )


def _check_ratings(readings: Sequence[ImportedReading], noun: str, doubts: Doubts) -> None:
    """Some scales give 1 to the surest lesion."""
    answers = [
        one
        for reading in readings
        for one in reading.answers.values()
        if one.ratings or one.rating is not None
    ]
    rated = [
        (max(one.given_ratings), one.frame) for one in answers if one.given_ratings and one.frame.reference
    ]
    lesion = np.array([rating for rating, frame in rated if frame.lesions])
    clear = np.sort([rating for rating, frame in rated if not frame.lesions])
    if min(len(lesion), len(clear)) < FEWEST_RATINGS:
        return
    below = (np.searchsorted(clear, lesion, "left") + np.searchsorted(clear, lesion, "right")) / 2
    if below.mean() / len(clear) >= REVERSED_AUC:
        return
    finding = (
        f"The ratings look reversed: their mean is {lesion.mean():.3g} on {noun}s with a lesion, and "
        f"{clear.mean():.3g} on those without."
    )
    turn = Remedy(
        "A lower rating is surer",
        "Each is stored with a minus sign.",
        "Their signs were changed, as the researcher chose.",
    )
    keep = Remedy("A higher rating is surer", "The readers then did worse than guessing.", KEPT)
    if doubts.settle(Doubt(finding, "A higher rating must mean surer of a lesion.", [turn], keep)):
        for one in answers:
            # Unlike a mirror within the file's own range, this gives every file the same scale.
            one.ratings = [None if rating is None else -rating for rating in one.ratings]
            one.rating = None if one.rating is None else -one.rating
