"""Signs of a careless reading: flags, which only point it out, and the limits past which it is excluded."""

from statistics import median

import numpy as np
from numpy.typing import NDArray

RUSHED, NEVER_CLICKED, POOR_PLAYBACK = "rushed", "never clicked", "poor playback"
CONSTANT_CLICKING = "constant clicking"
FLAGS = (RUSHED, NEVER_CLICKED, "often interrupted", POOR_PLAYBACK, CONSTANT_CLICKING)
ENOUGH_FRAMES = 10
RUSHED_SECONDS = 1.5
INTERRUPTED_SHARE = 0.15
MIN_INTERRUPTED = 3
# Clips have no cap on points, so lesions can be found by chance. This is a third of the most that can be counted.
CONSTANT_ALARMS_A_MINUTE = 20

# A reading that saw every frame is excluded by default if it is this fast, or has no point for this many lesions.
TOO_FAST_SECONDS = 0.5
MIN_LESIONS_UNMARKED = 10


def flag_reading(
    seconds: NDArray[np.float64],
    points: int | None,
    interrupted: int,
    frames: int,
    disturbed: int = 0,
    alarms_per_minute: float = 0,
) -> list[str]:
    """`seconds` has a value, or NaN, for each frame seen; `interrupted` counts frames; `frames` is the study's.

    `points` is None in a task without points. `disturbed` counts the clips that played badly.
    """
    if len(seconds) < min(ENOUGH_FRAMES, frames):
        return []
    timed = seconds[~np.isnan(seconds)].tolist()
    often = max(MIN_INTERRUPTED, INTERRUPTED_SHARE * len(seconds))
    signs = (
        timed and median(timed) < RUSHED_SECONDS,
        points == 0,
        interrupted >= often,
        disturbed >= often,
        alarms_per_minute >= CONSTANT_ALARMS_A_MINUTE,
    )
    return [name for name, present in zip(FLAGS, signs, strict=True) if present]
