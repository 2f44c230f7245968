"""Scoring a model by the readers' rule, with no database."""

import logging
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.errors import InputError
from scoring.rules.centroids import Detector, find_centroids
from scoring.rules.counts import Counts, count
from scoring.rules.detections import DEFAULT_THRESHOLD, Detections, check_threshold
from scoring.rules.frames import FrameSet, case_name
from scoring.rules.lesions import find_lesions
from scoring.rules.masks import Marked, Mask, as_plane, marked_values
from scoring.rules.matching import Labels, Matches, match_inside, match_points
from scoring.rules.metrics import named, reader_metrics
from scoring.rules.points import Points
from scoring.rules.scales import ValueStats, checked_peak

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
    return points, matches, _count_as_reader(frames, points, matches)


def model_counts(frames: FrameSet, labels_of: Callable[[int], Labels], found: Detections) -> Counts:
    """The counts of `count_detections`, without measuring how far each false point is from a lesion."""
    points = Points(np.zeros(len(found.frame), np.intp), found.frame, found.xy)
    return _count_as_reader(frames, points, match_inside(frames, labels_of, points))


def _count_as_reader(frames: FrameSet, points: Points, matches: Matches) -> Counts:
    """A model counts as one reader who was shown every frame and gets no tolerance."""
    return count(frames, np.ones((1, len(frames.lesions)), bool), points, matches, 0.0)


def model_metrics(frames: FrameSet, counts: Counts) -> dict[str, float | None]:
    """METRICS by name: counts as int, ratios in percent, and None where undefined."""
    return named(reader_metrics(frames, counts)[0])


def score_model(
    truths: Iterable[ArrayLike],
    predictions: Iterable[ArrayLike],
    cases: Iterable[object] | None = None,
    threshold: float = DEFAULT_THRESHOLD,
) -> dict[str, float | None]:
    """Score predicted masks against true ones, by the same rule as readers.

    Each mask is a (height, width) array of bool, 0/1, 0..255 or probabilities. A prediction may differ
    from its truth in size. `cases` names each frame's patient or video, for `adr`. `threshold` is a share
    of full scale. All predictions are held at once, since their scale is decided over all of them.

    >>> truths = np.zeros((2, 64, 64), bool)
    >>> truths[0, 10:30, 10:30] = True
    >>> probabilities = np.full((2, 32, 32), 0.1)
    >>> probabilities[0, 8:12, 8:12] = 0.9
    >>> scores = score_model(truths, probabilities)
    >>> scores["tp"], scores["fp"], scores["sens"], scores["spec"]
    (1, 0, 100.0, 100.0)
    """
    check_threshold(threshold)
    truth = [find_lesions(_marked(_as_mask(mask, f"truths[{index}]"))) for index, mask in enumerate(truths)]
    # A generator may hand out one buffer again and again.
    copy = True if iter(predictions) is predictions else None
    masks = [_as_mask(mask, f"predictions[{index}]", copy) for index, mask in enumerate(predictions)]
    keys = [""] * len(truth) if cases is None else [case_name(case) for case in cases]
    if not truth:
        raise InputError("There are no truths. Give one mask for each frame.")
    for what, given in (("predictions", masks), ("cases", keys)):
        if len(given) != len(truth):
            raise InputError(f"There are {len(truth)} truths but {len(given)} {what}. Give one per frame.")
    scale = sum(map(ValueStats.of, masks), ValueStats()).scale()
    for note in scale.notes:
        log.warning(note)
    detector = Detector(scale, threshold, sweep=False)
    for mask, own in zip(masks, truth, strict=True):
        height, width = own.runs.shape
        detector.add(find_centroids(mask, scale, threshold, [threshold]), (width, height))
    frames = FrameSet.build([len(own.lesions) for own in truth], keys)
    return model_metrics(frames, model_counts(frames, lambda at: truth[at].runs, detector.detections()))


def reaches_baseline(model: Mapping[str, Any], group: Mapping[str, Any]) -> bool | None:
    """The paper's test: sensitivity, specificity and accuracy all at least the group's means."""
    pairs = [(model.get(metric), group.get(metric)) for metric in BASELINE_METRICS]
    values = np.array(pairs, float)  # None becomes NaN.
    if np.isnan(values).any():
        return None
    return bool((values[:, 0] >= values[:, 1] - ROUNDING).all())


def _as_mask(mask: ArrayLike, name: str, copy: bool | None = None) -> Mask:
    values = np.asarray(mask)
    if values.ndim == 3 and 1 in (values.shape[0], values.shape[2]):
        values = values[0] if values.shape[0] == 1 else values[..., 0]
    if values.ndim != 2 or not values.size or values.dtype.kind not in "buif":
        raise InputError(
            f"{name} has shape {values.shape} and type {values.dtype}. "
            "Give one (height, width) array of numbers for each frame."
        )
    return Mask(name, np.array(values, copy=copy))


def _marked(truth: Mask) -> Marked:
    """The rule for a mask file, so that arrays and files give the same lesions."""
    values = truth.values
    if values.dtype == bool:
        return values
    peak = checked_peak(truth)
    if values.dtype == np.uint8 and peak > 1:
        return marked_values(values)
    # Most truths hold only 0 and full scale, and need no conversion.
    if peak in (1, 255) and np.count_nonzero(marked := values == peak) == np.count_nonzero(values != 0):
        return marked
    return marked_values(as_plane(values.astype(np.float32)))
