"""A model's output, reduced to the points that are scored."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.rules.heat_maps import HeatMap

DEFAULT_THRESHOLD = 0.5
SWEEP_STEPS = 20
MAX_DETECTIONS = 250_000  # A sweep stores each about ten times, in one value of the database.
# On clips, where each of up to a million video frames may have some.
CLIP_SWEEP_STEPS, MAX_CLIP_DETECTIONS = 10, 2_000_000

Cut = tuple[float, NDArray[np.intp], NDArray[np.float64]]


class Ratings(NamedTuple):
    """A model's scored points, at any score. Where `xy` is NaN, the score rates the frame."""

    frame: NDArray[np.intp]
    xy: NDArray[np.float64]
    score: NDArray[np.float64]


@dataclass(frozen=True)
class Detections:
    """n points: the index of each one's frame, and (n, 2) x, y in frame coordinates, on the frame.

    `kind` is "masks", "soft maps", "boxes" or "points". `threshold` is the cut that was applied, if any.
    `outside` counts the centroids that miss their own region. `sweep` holds (threshold, frame, xy) at
    ascending thresholds, the declared one among them. `boxes` has each point's box, if it is a box's centre, as
    (n, 4) x, y, width, height in frame coordinates.

    `bounds` is the same for points that are regions' centroids. `heat_maps` has a soft map's small picture, by
    the index of each frame with a detection. Only a study's own model has these, or `ratings` from soft maps.
    """

    frame: NDArray[np.intp]
    xy: NDArray[np.float64]
    kind: str
    threshold: float | None = None
    outside: int | None = None
    notes: list[str] = field(default_factory=list)
    sweep: list[Cut] = field(default_factory=list)
    boxes: NDArray[np.float64] | None = None
    bounds: NDArray[np.float64] | None = None
    ratings: Ratings | None = None
    heat_maps: dict[int, HeatMap] | None = None


def cut_scores(found: Detections, scores: NDArray[np.float64], threshold: float, sweep: bool) -> Detections:
    """Keep the points whose score is at least the threshold."""
    notes = found.notes + _check_scores(scores, threshold)
    steps = np.unique(scores)
    if len(steps) > SWEEP_STEPS:
        # By rank, since a detector's scores crowd near 0 and 1.
        steps = np.quantile(steps, np.linspace(0, 1, SWEEP_STEPS), method="nearest")
    cuts = {
        step: (step, found.frame[scores >= step], found.xy[scores >= step])
        for step in (sorted({threshold, *steps.tolist()}) if sweep else [threshold])
    }
    _, frame, xy = cuts[threshold]
    if dropped := len(scores) - len(frame):
        notes.append(f"Left out for a score under {threshold:g}: {dropped} of {len(scores)} {found.kind}.")
    return replace(
        found,
        frame=frame,
        xy=xy,
        threshold=threshold,
        notes=notes,
        sweep=list(cuts.values()) if sweep else [],
        boxes=None if found.boxes is None else found.boxes[scores >= threshold],
        bounds=None if found.bounds is None else found.bounds[scores >= threshold],
        ratings=Ratings(found.frame, found.xy, scores),
    )


def unused_threshold(threshold: float, reason: str) -> list[str]:
    """A note for someone who chose a threshold that had nothing to cut."""
    return [] if threshold == DEFAULT_THRESHOLD else [f"The threshold {threshold:g} was not used: {reason}."]


def check_count(detections: int, name: str, on_clips: bool = False) -> None:
    if detections > (most := MAX_CLIP_DETECTIONS if on_clips else MAX_DETECTIONS):
        raise InputError(f"{name} gives more than {most:,} detections. Leave out the weakest.")


def check_threshold(threshold: float) -> None:
    if not math.isfinite(threshold):
        raise InputError(f"The threshold is {threshold}. Give a number, such as 0.5.")


def _check_scores(scores: NDArray[np.float64], threshold: float) -> list[str]:
    low, high = scores.min(), scores.max()
    span = f"The scores run from {low:g} to {high:g}"
    if low >= 0 and high <= 1 + 1e-6:
        if not 0 <= threshold <= 1:
            raise InputError(f"{span}, but the threshold is {threshold:g}. Give one from 0 to 1.")
        return []
    if threshold == DEFAULT_THRESHOLD:
        like, example = ("logits", 0) if low < 0 else ("percentages", 50)
        raise InputError(
            f"{span}, like {like}, but the threshold {threshold:g} is meant for scores from 0 to 1. "
            f"Convert them, or give a threshold on their scale, such as {example}."
        )
    return [f"{span}, and the threshold {threshold:g} was taken to be on that scale."]
