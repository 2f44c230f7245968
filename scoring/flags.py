"""Signs of a careless reading. They point the researcher to it, and exclude nobody."""

import numpy as np
from numpy.typing import NDArray

ENOUGH_FRAMES = 10
RUSHED_SECONDS = 1.5
INTERRUPTED_SHARE = 0.15
MIN_INTERRUPTED = 3


def flag_reading(seconds: NDArray[np.float64], points: int, interrupted: int, frames: int) -> list[str]:
    """`seconds` has a value, or NaN, for each frame seen; `interrupted` counts frames; `frames` is the study's."""
    if len(seconds) < min(ENOUGH_FRAMES, frames):
        return []
    timed = seconds[~np.isnan(seconds)]
    signs = {
        "rushed": len(timed) and np.median(timed) < RUSHED_SECONDS,
        "never clicked": not points,
        "often interrupted": interrupted >= max(MIN_INTERRUPTED, INTERRUPTED_SHARE * len(seconds)),
    }
    return [name for name, present in signs.items() if present]
