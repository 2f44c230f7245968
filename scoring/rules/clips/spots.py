"""Places and moments in a clip at which many readers marked something that is not a lesion."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.rules.clips.timing import Timing
from scoring.rules.hotspots import Spot, crowds
from scoring.rules.points import Points

# Twice a frame's, since the picture moves between one reader's point and another's.
CLIP_RADIUS_SHARE = 0.08
# Two points this far apart in time count as one radius apart.
RADIUS_SECONDS = 1.0


@dataclass(frozen=True)
class ClipSpot(Spot):
    video_frame: int
    at_seconds: float


def places_in(
    timing: Timing, width: int, xy: ArrayLike, video_frame: NDArray[np.intp] | int
) -> NDArray[np.float64]:
    """Points as (n, 3), in radii of a spot: across, down and in time."""
    across = np.reshape(xy, (-1, 2)) / (CLIP_RADIUS_SHARE * width)
    return np.column_stack([across, np.ravel(timing.starts[video_frame]) / RADIUS_SECONDS])


def find_clip_spots(points: Points, readers: int, timing: Timing, width: int) -> list[ClipSpot]:
    """Cluster one clip's false points, densest first. `readers` is how many saw the clip."""
    spots = []
    for own, markers in crowds(
        places_in(timing, width, points.xy, points.video_frames), points.reader, readers, 1
    ):
        x, y = points.xy[own].mean(0).round(1).tolist()
        video_frame = round(points.video_frames[own].mean())
        spots.append(ClipSpot(x, y, markers, len(own), video_frame, float(timing.starts[video_frame])))
    return spots
