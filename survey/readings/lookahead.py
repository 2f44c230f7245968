"""How many positions past the last stored trial a browser may fetch: enough to read through a gap in the Wi-Fi."""

import math
from collections.abc import Sequence
from statistics import fmean

LOOKAHEAD = 32
# Clips wait in a phone's memory, and are paid for even if the reader stops.
CLIP_SECONDS_AHEAD, MOST_CLIPS = 45, 8


def lookahead(clip_seconds: Sequence[float], second_look: bool) -> int:
    """`clip_seconds` has the length of each of a study's clips. A second look takes two positions for each.

    >>> [lookahead(seconds, False) for seconds in ([], [3], [10, 30], [120])]
    [32, 8, 4, 2]
    """
    if not clip_seconds:
        return LOOKAHEAD
    return min(1 + math.ceil(CLIP_SECONDS_AHEAD / fmean(clip_seconds)), MOST_CLIPS) * (1 + second_look)
