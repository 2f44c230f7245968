"""When each video frame of a clip is on screen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

# Two times this close are the same: 25 video frames at 25 a second make exactly 1 s, whatever the rounding.
ROUNDING_SECONDS = 1e-6


@dataclass(frozen=True)
class Timing:
    """`length` video frames in `seconds`. Where the rate varies, `frame_times` says when each one begins.

    >>> Timing(4, 0.16).starts.tolist()
    [0.0, 0.04, 0.08, 0.12]
    """

    length: int
    seconds: float
    frame_times: tuple[float, ...] | None = None

    @property
    def fps(self) -> float:
        """The mean rate."""
        return self.length / self.seconds

    @cached_property
    def starts(self) -> NDArray[np.float64]:
        return np.array(self.frame_times) if self.frame_times else np.arange(self.length) / self.fps

    @property
    def edges(self) -> NDArray[np.float64]:
        """The starts, and then the clip's end."""
        return np.append(self.starts, self.seconds)

    def earliest_within(self, video_frame: NDArray[np.intp], seconds: float) -> NDArray[np.intp]:
        """The first video frames that begin at most `seconds` before these do.

        >>> Timing(150, 6.0).earliest_within(np.array([10, 30, 149]), 1.0).tolist()
        [0, 5, 124]
        """
        return self.starts.searchsorted(self.starts[video_frame] - seconds - ROUNDING_SECONDS)
