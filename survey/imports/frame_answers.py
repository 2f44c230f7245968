"""Reading the columns `rating`, `diagnosis`, `confidence` and `local_hour` of `readings.csv`."""

from scoring.files.numbers import is_missing
from scoring.files.tables import Row
from survey.imports.cells import choice, wrong
from survey.imports.imported import Answer
from survey.readings.models import Trial


def add_rating(row: Row, answer: Answer, has_point: bool) -> None:
    """A rating belongs to the row's point or, without one, to the frame."""
    rating = row.number("rating")
    if has_point:
        answer.ratings.append(rating)
    elif rating is not None:
        if answer.rating not in (None, rating):
            raise wrong(row, f"{answer.frame.name} is rated {rating:g} here, but {answer.rating:g} above.")
        answer.rating = rating


def add_diagnosis(row: Row, answer: Answer, diagnoses: list[str]) -> None:
    """It belongs to the frame, and may stand in any of its rows. An empty one is no answer."""
    is_rated = not is_missing(row.text("confidence"))
    if is_missing(row.text("diagnosis")):
        if is_rated:
            raise wrong(row, "it has a confidence, but no diagnosis. Fill that in, or leave both empty.")
        return
    diagnosis = choice(row, "diagnosis", diagnoses)
    confidence = choice(row, "confidence", Trial.Confidence.values) if is_rated else answer.confidence
    if answer.diagnosis not in (None, diagnosis) or answer.confidence not in (None, confidence):
        raise wrong(row, f"this reader gave {answer.frame.name} another diagnosis or confidence above.")
    answer.diagnosis, answer.confidence = diagnosis, confidence


def add_local_hour(row: Row, answer: Answer) -> None:
    """The hour on the reader's own clock. It may stand in any of the frame's rows."""
    if (hour := row.integer("local_hour")) is None:
        return
    if not 0 <= hour <= 23:
        raise wrong(row, f"local_hour is {hour}. Give the hour on the reader's clock, from 0 to 23.")
    if answer.local_hour not in (None, hour):
        raise wrong(row, f"this reader has another local_hour for {answer.frame.name} above.")
    answer.local_hour = hour
