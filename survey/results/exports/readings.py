"""The readings in the layout that `import_readings` takes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from scoring.rules.calibration import DEVICES
from scoring.rules.points import point_fields
from survey.readings.models import Trial
from survey.results.exports.sheets import Rows, field_cells, round_of
from survey.results.exports.writers import Exact, as_given
from survey.results.facts import Facts
from survey.results.stored_trials import CONFIDENT
from survey.studies.models import Condition

CONFIDENCE = {code: word for word, code in CONFIDENT.items()}
# A point's values, and then its rating.
Point = tuple[Any, ...]


def place_columns(condition: Condition) -> list[str]:
    """The columns that say where a point is."""
    return [*["video_frame"] * condition.study.has_clips, "x", "y"] if condition.takes_points else []


def place_cells(point: Sequence[float]) -> dict[str, Any]:
    """By the names of those columns."""
    return {
        name: int(value) if name == "video_frame" else Exact(value)
        for name, value in point_fields(tuple(point)).items()
    }


def answer_columns(condition: Condition, is_rated: bool) -> list[str]:
    """The columns that say what was answered on a frame."""
    return [
        *place_columns(condition),
        *([Trial.Question.RATING.value] if is_rated else []),
        *([Trial.Question.DIAGNOSIS.value, Trial.Question.CONFIDENCE.value] if condition.diagnoses else []),
    ]


def answer_cells(
    columns: list[str],
    points: list[Point],
    rating: float | None,
    diagnosis: str | None,
    confidence: str | None,
) -> Iterator[list[Any]]:
    """A frame's rows: one for each point and its rating, and one without a point for the frame's own rating."""
    for *place, own in [*points, (rating,)] if rating is not None or not points else points:
        cells = {"rating": as_given(own), "diagnosis": diagnosis, "confidence": confidence}
        yield list(map((cells | place_cells(place) if place else cells).get, columns))


def _known(rating: float) -> float | None:
    return None if math.isnan(rating) else rating


def _points_by_frame(facts: Facts) -> Iterator[dict[int, list[Point]]]:
    """For each reading in turn, its points on each frame."""
    bounds = np.searchsorted(facts.points.reader, np.arange(len(facts.readings) + 1)).tolist()
    columns = (facts.points.frame, *facts.points.xy.T, facts.points.video_frame, facts.point_rating)
    for start, stop in pairwise(bounds):
        points = defaultdict(list)
        own = (values[start:stop].tolist() for values in columns if values is not None)
        for column, *place, rating in zip(*own, strict=True):
            points[column].append((*place, _known(rating)))
        yield points


def readings(facts: Facts) -> Rows:
    rounds = ["round"] if facts.condition.name else []
    answers, diagnoses = (
        answer_columns(facts.condition, facts.is_rated),
        [*facts.condition.diagnosis_values, None],
    )
    yield (
        "reader",
        *rounds,
        "experience",
        "device",
        "frame",
        "position",
        "seconds",
        *answers,
        "source",
        "order_known",
        *field_cells(facts),
    )
    arrays = (
        facts.position,
        facts.device,
        facts.seconds,
        facts.frame_rating,
        facts.diagnosis,
        facts.confident,
    )
    for row, (reading, points) in enumerate(zip(facts.readings, _points_by_frame(facts), strict=True)):
        person = reading.participant
        who = (person.name, *([round_of(reading)] if rounds else []), person.group(facts.study))
        about = (person.source, reading.order_known, *field_cells(facts, reading))
        position, device, seconds, rating, diagnosis, confident = (cells[row].tolist() for cells in arrays)
        for column in np.argsort(position)[position.count(0) :].tolist():
            trial = (DEVICES[device[column]], facts.frames[column].name, position[column], seconds[column])
            given = (_known(rating[column]), diagnoses[diagnosis[column]], CONFIDENCE[confident[column]])
            for cells in answer_cells(answers, points.get(column, []), *given):
                yield (*who, *trial, *cells, *about)
