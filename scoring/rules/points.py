"""Points on frames, and which of a reader's clicks are left as points when a frame ends."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

# x and y, and on a clip the video frame.
Point = tuple[float, ...]
POINT_FIELDS = ("x", "y", "video_frame")


@dataclass(frozen=True)
class Points:
    """n points: who made each, on which frame, and (n, 2) x, y in frame coordinates.

    On clips, `frame` is the clip's index, and `video_frame` says what was on screen.
    """

    reader: NDArray[np.intp]
    frame: NDArray[np.intp]
    xy: NDArray[np.float64]
    video_frame: NDArray[np.intp] | None = None

    @property
    def video_frames(self) -> NDArray[np.intp]:
        """For the rules of clips, which must not take points on frames."""
        if self.video_frame is None:
            raise ValueError("These points have no video frames.")
        return self.video_frame

    def take(self, chosen: NDArray[np.bool_ | np.intp]) -> "Points":
        video_frame = None if self.video_frame is None else self.video_frame[chosen]
        return Points(self.reader[chosen], self.frame[chosen], self.xy[chosen], video_frame)


@dataclass(frozen=True)
class Removal:
    """Takes away the latest point at this very place."""

    point: Point


def live_points(actions: Iterable[Point | Removal | None], limit: int) -> list[Point]:
    """Replay clicks, where None takes the last point back. A replaced point does not return. A limit of 0 is none.

    >>> live_points([(1, 1), (2, 2), (3, 3), (4, 4), None], limit=3)
    [(2, 2), (3, 3)]
    >>> live_points([(1, 1), (2, 2), (1, 1), Removal((1, 1)), (4, 4)], limit=3)
    [(1, 1), (2, 2), (4, 4)]
    """
    points: list[Point] = []
    for action in actions:
        if not isinstance(action, Removal):
            points = points[:-1] if action is None else [*points, action][-limit:]
        elif action.point in points:
            del points[-1 - points[::-1].index(action.point)]
    return points


def points_left(events: Iterable[Mapping[str, Any]], limit: int) -> list[Point]:
    """The points that a trial's events leave. A second look begins with the first's points, as `kept` events."""

    def action(event: Mapping[str, Any]) -> Point | Removal | None:
        if event["type"] == "undo":
            return None
        point = tuple(event[name] for name in POINT_FIELDS if name in event)
        return Removal(point) if event["type"] == "remove" else point

    return live_points(map(action, events), limit)


def point_fields(point: Point) -> dict[str, float]:
    """A point as an event names its values."""
    return dict(zip(POINT_FIELDS, point, strict=False))


def on_frame(point: Point, width: int, height: int) -> bool:
    return 0 <= point[0] < width and 0 <= point[1] < height
