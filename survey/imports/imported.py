"""Readings that were collected elsewhere, before they are stored."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from scoring.files.tables import Row
from scoring.rules.frames import Size
from scoring.rules.points import Point, live_points
from survey.readings.models import Trial
from survey.studies.models import Stimulus


class StoredAnswer(NamedTuple):
    """The fields of a `Trial` that an import gives."""

    position: int
    device: str
    points: list[list[float]]
    visible_ms: float | None
    answers: list[dict[str, Any]] | None
    local_hour: int | None


@dataclass(slots=True)
class Answer:
    """One frame of an imported reading. `picture` is the size at which its clicks were made, in whole pixels.

    `ratings` is empty or has one entry for each click, and `rating` is the frame's own.
    """

    frame: Stimulus
    position: int
    device: str
    seconds: float | None
    clicks: list[Point] = field(default_factory=list)
    picture: Size | None = None
    ratings: list[float | None] = field(default_factory=list)
    rating: float | None = None
    diagnosis: str | None = None
    confidence: str | None = None
    local_hour: int | None = None
    # A row of its file gives it neither a point nor a rating.
    said_empty: bool = False

    @property
    def given_ratings(self) -> list[float]:
        return [rating for rating in (*self.ratings, self.rating) if rating is not None]

    def as_stored(self, max_points: int) -> StoredAnswer:
        """Of more points than allowed, the last ones count."""
        points = [list(point) for point in live_points(self.clicks, max_points)] if self.clicks else []
        visible_ms = None if self.seconds is None else self.seconds * 1000
        answers = [
            {"question": Trial.Question.RATING.value, "point": at, "value": value}
            for at, value in enumerate(self.ratings[len(self.clicks) - len(points) :])
            if value is not None
        ]
        if self.rating is not None or self.diagnosis:
            given = zip(Trial.Question.values, (self.rating, self.diagnosis, self.confidence), strict=True)
            answers += [{"question": name, "value": value} for name, value in given if value is not None]
        return StoredAnswer(self.position, self.device, points, visible_ms, answers or None, self.local_hour)


# Clicks as their rows gave them, for the faults that are known only after any correction.
ClickRows = list[tuple[Row, Answer, Point]]


@dataclass
class ImportedReading:
    """A reading from a file, with its answers by frame id. `experience` is its group.

    Unless `order_known`, the answers' positions only number them. `round` says whether the reader met the
    `condition` first or second, if that is known.
    """

    reader: str
    experience: str
    answers: dict[int, Answer] = field(default_factory=dict)
    started_at: datetime | None = None
    completed_at: datetime | None = None
    order_known: bool = True
    condition: str = ""
    round: int | None = None
    # The reader's fields, and answers besides the group, by key.
    fields: dict[str, Any] = field(default_factory=dict)
    simulated: bool = False
