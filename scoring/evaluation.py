"""Scoring a model by the readers' rule, with no database."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.errors import InputError
from scoring.rules.clips.alarms import alarms_per_minute
from scoring.rules.clips.matching import match_clip_points
from scoring.rules.clips.reactions import restricted
from scoring.rules.clips.tracks import Tracks
from scoring.rules.counts import Counts, count
from scoring.rules.detections import DEFAULT_THRESHOLD, Detections, check_threshold
from scoring.rules.frames import FrameSet, case_name
from scoring.rules.masks.arrays import as_masks, detections, true_lesions
from scoring.rules.masks.label_checks import sharing_labels
from scoring.rules.matching import Labels, Matches, match_inside, match_points
from scoring.rules.metrics import ALARM_RATE, REACTION, named, reader_metrics
from scoring.rules.points import Points

BASELINE_METRICS = ("sens", "spec", "acc")
ROUNDING = 1e-9

log = logging.getLogger(__name__)


def count_detections(
    frames: FrameSet,
    labels_of: Callable[[int], NDArray[np.integer]],
    frame: NDArray[np.intp],
    xy: NDArray[np.float64],
) -> tuple[Points, Matches, Counts]:
    """A model's points, their distances to the lesions, and its counts."""
    points = Points(np.zeros(len(frame), np.intp), frame, xy)
    matches = match_points(frames, labels_of, points)
    return points, matches, count_as_reader(frames, points, matches)


def model_counts(frames: FrameSet, labels_of: Callable[[int], Labels], found: Detections) -> Counts:
    """The counts of `count_detections`, without measuring how far each false point is from a lesion."""
    points = Points(np.zeros(len(found.frame), np.intp), found.frame, found.xy)
    return count_as_reader(frames, points, match_inside(frames, labels_of, points))


def count_on_clips(
    clips: FrameSet, tracks_of: Callable[[int], Tracks], points: Points
) -> tuple[Matches, Counts]:
    """A model's counts on clips. How far a false point is from a lesion is not measured."""
    matches = match_clip_points(clips, tracks_of, points, reach=0)
    return matches, count_as_reader(clips, points, matches)


def mean_reaction(seconds: NDArray[np.float64]) -> dict[str, float | None]:
    """A model's restricted mean under its column's name, from its reaction times."""
    return {REACTION: float(restricted(seconds).mean()) if seconds.size else None}


def count_as_reader(frames: FrameSet, points: Points, matches: Matches) -> Counts:
    """A model counts as one reader who was shown every frame and gets no tolerance."""
    return count(frames, np.ones((1, len(frames.lesions)), bool), points, matches, 0.0)


def model_metrics(frames: FrameSet, counts: Counts) -> dict[str, float | None]:
    """METRICS by name: counts as int, ratios in percent, and None where undefined. Clips add their alarm rate."""
    metrics = named(reader_metrics(frames, counts)[0])
    if frames.timings:
        metrics[ALARM_RATE] = float(alarms_per_minute(frames, counts.fp)[0])
    return metrics


def score_model(
    truths: Iterable[ArrayLike],
    predictions: Iterable[ArrayLike],
    cases: Iterable[object] | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    *,
    labels: Iterable[int] = (),
    instances: bool = False,
    fill: bool = False,
    as_given: bool = False,
) -> dict[str, float | None]:
    """Score predicted masks against true ones, by the same rule as readers.

    Each mask is a (height, width) array of bool, 0/1, 0..255 or probabilities. A prediction may differ
    from its truth in size. `cases` names each frame's patient or video, for `adr`. `threshold` is a share
    of full scale. The other arguments are the options of `evaluate`. All masks are held at once, since what
    their values mean is decided over all of them.

    >>> truths = np.zeros((2, 64, 64), bool)
    >>> truths[0, 10:30, 10:30] = True
    >>> probabilities = np.full((2, 32, 32), 0.1)
    >>> probabilities[0, 8:12, 8:12] = 0.9
    >>> scores = score_model(truths, probabilities)
    >>> scores["tp"], scores["fp"], scores["sens"], scores["spec"]
    (1, 0, 100.0, 100.0)
    """
    check_threshold(threshold)
    true, predicted = as_masks(truths, "truths"), as_masks(predictions, "predictions")
    keys = [""] * len(true) if cases is None else [case_name(case) for case in cases]
    if not true:
        raise InputError("There are no truths. Give one mask for each frame.")
    for what, given in (("predictions", predicted), ("cases", keys)):
        if len(given) != len(true):
            raise InputError(f"There are {len(true)} truths but {len(given)} {what}. Give one per frame.")
    typed = [str(label) for label in labels]
    try:
        with sharing_labels(typed):
            truth, notes = true_lesions(true, typed, instances, fill, as_given)
            found = detections(predicted, truth, threshold, typed, instances, as_given)
    except InputError as error:
        raise InputError(as_arguments(str(error))) from None
    for note in notes + found.notes:
        log.warning(as_arguments(note))
    frames = FrameSet.build([len(own.lesions) for own in truth], keys)
    return model_metrics(frames, model_counts(frames, lambda at: truth[at].runs, found))


def reaches_baseline(model: Mapping[str, Any], group: Mapping[str, Any]) -> bool | None:
    """The paper's test: sensitivity, specificity and accuracy all at least the group's means."""
    pairs = [(model.get(metric), group.get(metric)) for metric in BASELINE_METRICS]
    values = np.array(pairs, float)  # None becomes NaN.
    if np.isnan(values).any():
        return None
    return bool((values[:, 0] >= values[:, 1] - ROUNDING).all())


def as_arguments(message: str) -> str:
    """A message with a command's options written as the arguments of `score_model`."""
    message = re.sub(r"--labels[ =](-?\d+(?:,-?\d+)*)", r"labels=[\1]", message).replace("--labels", "labels")
    return re.sub(
        r"--(instances|fill|as-given)", lambda option: f"{option[1].replace('-', '_')}=True", message
    )
