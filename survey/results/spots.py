"""The study's false-positive spots, with the causes that the researcher gave them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from django.db import transaction
from numpy.typing import ArrayLike, NDArray

from scoring.rules.clips.spots import find_clip_spots, places_in
from scoring.rules.hotspots import RADIUS_SHARE, Spot, find_spots
from scoring.rules.points import POINT_FIELDS, Point, point_fields
from survey.ai.scores import ModelScores
from survey.results.facts import Facts
from survey.results.models import Cause
from survey.studies import audit
from survey.studies.models import Stimulus, Study

USUAL_CAUSES = ("Fold", "Normal mucosa", "Stool", "Bubble", "Reflection")


@dataclass(frozen=True)
class FalseSpot:
    """A spot on the frame at `column`, with its cause and the names of the models that have a false point in it."""

    column: int
    spot: Spot
    cause: str
    models: list[str]


def causes_by_frame(study: Study) -> dict[int, list[Cause]]:
    """The study's causes by frame id. A frame without any gives an empty list."""
    causes = defaultdict(list)
    for cause in Cause.objects.filter(frame__study=study):
        causes[cause.frame_id].append(cause)
    return causes


def _radii(frame: Stimulus, xy: ArrayLike, video_frame: Any, centre: Point) -> NDArray[np.float64]:
    """How far some places are from a spot's centre, in radii. Only on a clip have they video frames."""
    if not frame.is_clip:
        return np.hypot(*(np.reshape(xy, (-1, 2)) - centre).T) / (RADIUS_SHARE * frame.width)
    place = partial(places_in, frame.timing, frame.width)
    return np.linalg.norm(place(xy, video_frame) - place(centre[:2], int(centre[2])), axis=1)


def centre_of(spot: Mapping[str, Any]) -> Point:
    """Of a spot's fields by name."""
    return tuple(spot[name] for name in POINT_FIELDS if spot.get(name) is not None)


def cause_at(causes: Iterable[Cause], frame: Stimulus, centre: Point) -> Cause | None:
    """The cause nearest to a spot's centre, if it is close enough to belong to it."""
    near = [(_radii(frame, (one.x, one.y), one.video_frame, centre)[0], one) for one in causes]
    gap, nearest = min(near, key=lambda pair: pair[0], default=(np.inf, None))
    return nearest if gap <= 1 / 2 else None


@transaction.atomic
def set_cause(frame: Stimulus, centre: Point, name: str, actor: object) -> None:
    """Name the cause of the spot with this centre. An empty name removes it."""
    while old := cause_at(frame.causes.all(), frame, centre):
        old.delete()
    if name := " ".join(name.split()):
        used = Cause.objects.filter(frame__study=frame.study_id).values_list("name", flat=True)
        known = {other.casefold(): other for other in (*used, *USUAL_CAUSES)}
        frame.causes.create(**point_fields(centre), name=known.get(name.casefold(), name))
    audit.record_change(frame.study, actor, f"Named a spot on {frame}: {name or 'no cause'}")


def false_spots(
    facts: Facts, false: NDArray[np.bool_], readers: int, models: list[ModelScores]
) -> list[FalseSpot]:
    """The spots among the points that `false` selects, with the most marked first."""
    causes, points = causes_by_frame(facts.study), facts.points.take(false)
    found = []
    for column, frame in enumerate(facts.frames):
        own = points.take(points.frame == column)
        spots = (
            find_clip_spots(own, readers, frame.timing, frame.width)
            if frame.is_clip
            else find_spots(own.xy, own.reader, readers, frame.width)
        )
        for spot in spots:
            centre = centre_of(vars(spot))
            given = cause_at(causes[frame.id], frame, centre)
            fooled = [one.model.name for one in models if _has_false_point_in(one, column, frame, centre)]
            found.append(FalseSpot(column, spot, given.name if given else "", fooled))
    return sorted(found, key=lambda one: -one.spot.readers)


def _has_false_point_in(scores: ModelScores, column: int, frame: Stimulus, centre: Point) -> bool:
    false = scores.points.take((scores.points.frame == column) & ~scores.counts.hit)
    return bool((_radii(frame, false.xy, false.video_frame, centre) <= 1).any())
