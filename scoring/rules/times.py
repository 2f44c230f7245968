"""Times on a frame that are too long to be seconds."""

from collections.abc import Sequence
from statistics import median

# Nobody keeps looking at frames for this many seconds each, and hardly anyone answers in fewer milliseconds.
TOO_LONG = 200
FASTEST = 30  # Milliseconds. A reader whose median is under this is timed in seconds.
TELLING = 3  # With fewer frames, a reader may have walked away from each.


def in_milliseconds(times: Sequence[Sequence[float]], limit: float = 0) -> list[int]:
    """The indices of the readers whose `times` are not seconds. `limit` is the time allowed for a frame.

    >>> in_milliseconds([[3.7, 900, 4.1], [3700, 4100, 950], [5200], []])
    [1, 2]
    >>> in_milliseconds([[3.7, 900, 4.1], [5200]])
    []
    """
    too_long = max(TOO_LONG, 2 * limit)
    timed = {reader: own for reader, given in enumerate(times) if (own := [time for time in given if time])}
    usual = {reader: median(own) for reader, own in timed.items()}
    evident = any(
        len(timed[reader]) >= TELLING
        and 3 * sum(time >= too_long for time in timed[reader]) > 2 * len(timed[reader])
        for reader in usual
        if usual[reader] >= too_long
    )
    if usual and min(usual.values()) >= FASTEST and (evident or median(usual.values()) >= 5 * too_long):
        return list(usual)
    return [reader for reader in usual if evident and usual[reader] >= too_long / 2]


def to_seconds(milliseconds: float) -> float:
    """A spreadsheet that takes 5.441 for 5441 leaves 5.44 as it is, so a small fraction is in seconds already.

    >>> to_seconds(5441), to_seconds(5.44), to_seconds(80)
    (5.441, 5.44, 0.08)
    """
    return milliseconds if milliseconds < FASTEST and milliseconds % 1 else milliseconds / 1000
