"""Other ways to judge a model's boxes than by their centres, as detection benchmarks do."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from scoring.rules.counts import Counts, count
from scoring.rules.frames import FrameSet
from scoring.rules.matching import Labels, Matches
from scoring.rules.points import Points
from scoring.rules.regions import RunLengthLabels

Floats = NDArray[np.float64]

HOLDS_CENTRE = "A box contains the lesion's centre"
OVERLAPS = {f"A box overlaps the lesion's by IoU ≥ {least:g}": least for least in (0.25, 0.5)}
BOX_RULES = (HOLDS_CENTRE, *OVERLAPS)


def count_boxes(
    frames: FrameSet, labels_of: Callable[[int], Labels], frame: NDArray[np.intp], boxes: Floats
) -> dict[str, Counts]:
    """A model's counts under each of BOX_RULES. `boxes` is (n, 4): x, y, width and height on the given frames.

    Like a point, a box finds one lesion at most: of those that the rule allows, the one that it overlaps most.
    """
    found = {rule: np.full(len(frame), -1, np.intp) for rule in BOX_RULES}
    corners, first = np.column_stack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]]), frames.first_lesion
    for at in np.intersect1d(frame, np.flatnonzero(frames.lesions)).tolist():
        (own,) = np.nonzero(frame == at)
        centres, bounds = _lesion_geometry(labels_of(at))
        near, far = corners[own, None, :2], corners[own, None, 2:]
        overlap = _iou(near, far, bounds[:, :2], bounds[:, 2:])
        allowed = {HOLDS_CENTRE: np.all((near <= centres) & (centres <= far), axis=2)}
        allowed |= {rule: overlap >= least for rule, least in OVERLAPS.items()}
        for rule, pairs in allowed.items():
            best = np.where(pairs, overlap, -1).argmax(1)
            found[rule][own] = np.where(pairs.any(1), first[at] + best, -1)
    points = Points(np.zeros(len(frame), np.intp), frame, boxes[:, :2] + boxes[:, 2:] / 2)
    shown = np.ones((1, len(frames.lesions)), bool)
    return {
        rule: count(frames, shown, points, Matches(lesion, np.zeros(len(frame))), 0.0)
        for rule, lesion in found.items()
    }


def _lesion_geometry(labels: Labels) -> tuple[Floats, Floats]:
    """Each lesion's centroid, as (lesions, 2), and its bounding box's corners, as (lesions, 4)."""
    image = labels.to_array() if isinstance(labels, RunLengthLabels) else labels
    (used,) = np.nonzero(image.max(1))
    band, centres, bounds = image[used[0] : used[-1] + 1], [], []
    for number in range(1, int(band.max()) + 1):
        marked = band == number
        by_column, by_row = marked.sum(0), marked.sum(1)
        columns, rows = np.flatnonzero(by_column), np.flatnonzero(by_row)
        x, y = np.average(columns, weights=by_column[columns]), np.average(rows, weights=by_row[rows])
        centres.append((x + 0.5, used[0] + y + 0.5))
        bounds.append((columns[0], used[0] + rows[0], columns[-1] + 1, used[0] + rows[-1] + 1))
    return np.array(centres, float), np.array(bounds, float)


def _iou(near: Floats, far: Floats, other_near: Floats, other_far: Floats) -> Floats:
    """Intersection over union of boxes, given by their corners along the last axis."""
    shared = (np.minimum(far, other_far) - np.maximum(near, other_near)).clip(0).prod(-1)
    return shared / ((far - near).prod(-1) + (other_far - other_near).prod(-1) - shared)
