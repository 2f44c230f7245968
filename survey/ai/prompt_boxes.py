"""The boxes that aided readers see: one for each detection that is scored."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from survey.ai.clip_files import detections_on
from survey.ai.models import ModelRun
from survey.studies.models import Stimulus

Floats = NDArray[np.float64]

# As shares of a frame's longer side: the square around a bare point, and the shortest side that a phone can show.
SQUARE, SHORTEST = 0.1, 0.025


def has_regions(run: ModelRun) -> bool:
    """Whether its boxes are those around the regions of masks."""
    return run.kind in ("masks", "soft maps") if run.on_clips else run.bounds is not None


def has_extents(run: ModelRun) -> bool:
    return has_regions(run) or (run.kind == "boxes" if run.on_clips else run.boxes is not None)


def shown_boxes(run: ModelRun, frames: Sequence[Stimulus]) -> tuple[NDArray[np.intp], Floats]:
    """Each box's index in `frames`, and (n, 4) x, y, width and height. Their order is that of `ModelScores.points`."""
    if run.on_clips:
        by_clip = [clip_boxes(run, clip)[:, 1:] for clip in frames]
        return np.arange(len(frames)).repeat(list(map(len, by_clip))), np.vstack([np.empty((0, 4)), *by_clip])
    column_of = {frame.id: column for column, frame in enumerate(frames)}
    points = np.array(run.points, float).reshape(-1, 3)
    column = np.array([column_of.get(int(frame), -1) for frame in points[:, 0]], np.intp)
    kept, boxes = column >= 0, None
    sizes = np.array([(frame.width, frame.height) for frame in frames], float).reshape(-1, 2)[column[kept]]
    if has_extents(run):
        boxes = np.array(run.bounds if run.boxes is None else run.boxes, float).reshape(-1, 4)[kept]
    return column[kept], _visible(points[kept, 1:], boxes, sizes, decimals=1)


def clip_boxes(run: ModelRun, clip: Stimulus) -> NDArray[np.intp]:
    """(n, 5) video frame, x, y, width and height in whole pixels, in the order of time."""
    stored = detections_on(run, clip.id)
    video_frame, xy = stored.points()
    boxes = _visible(xy, stored.extents(), np.array([[clip.width, clip.height]], float), decimals=0)
    return np.column_stack([video_frame, boxes]).astype(np.intp)


def _visible(xy: Floats, boxes: Floats | None, sizes: Floats, decimals: int) -> Floats:
    longer = sizes.max(1, keepdims=True)
    if boxes is None:
        centre, extent = xy, SQUARE * longer
    else:
        centre, extent = boxes[:, :2] + boxes[:, 2:] / 2, np.maximum(boxes[:, 2:], SHORTEST * longer)
    near, far = ((centre + side * extent / 2).clip(0, sizes).round(decimals) for side in (-1, 1))
    return np.hstack([near, (far - near).round(decimals)])
