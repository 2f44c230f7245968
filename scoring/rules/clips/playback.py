"""When a clip played badly enough to be marked, as an interruption is."""

from collections.abc import Mapping

# A display of 60 Hz that shows video of 60 a second drops one now and then, which nobody sees.
DROPPED_SHARE = 0.1


def playback_faults(playback: Mapping[str, int] | None) -> list[str]:
    """`playback` counts `stalls`, and the video frames that were `shown` and `dropped`. An import has none.

    >>> playback_faults({"stalls": 0, "shown": 90, "dropped": 10})
    []
    >>> playback_faults({"stalls": 1, "shown": 89, "dropped": 11})
    ['stalled', 'dropped']
    """
    if not playback:
        return []
    due = playback["shown"] + playback["dropped"]
    signs = {"stalled": playback["stalls"], "dropped": playback["dropped"] > DROPPED_SHARE * due}
    return [name for name, present in signs.items() if present]
