"""Reading the `answers` of a trial."""

from typing import Any, NamedTuple

from survey.readings.models import Trial


class Given(NamedTuple):
    """What was answered on one frame. None stands for no answer, and `point_ratings` is by the point's index."""

    rating: float | None
    diagnosis: str | None
    confidence: str | None
    point_ratings: dict[int, float]

    @classmethod
    def of(cls, answers: list[dict[str, Any]] | None) -> "Given":
        of_frame = {one["question"]: one["value"] for one in answers or [] if "point" not in one}
        of_points = {one["point"]: one["value"] for one in answers or [] if "point" in one}
        rating, diagnosis, confidence = map(of_frame.get, Trial.Question.values)
        return cls(rating, diagnosis, confidence, of_points)

    def rated(self, points: list[list[float]]) -> list[tuple[Any, ...]]:
        """Each point's values, and then its rating."""
        return [(*point, self.point_ratings.get(at)) for at, point in enumerate(points)]
