"""Checking a table's column `video_frame`, in which people also write times, or count from 1."""

import math
from collections.abc import Sequence

import numpy as np

from scoring.files.coordinates.coordinate_doubts import KEPT
from scoring.files.coordinates.doubts import Doubt, Doubts, Remedy
from scoring.rules.clips.timing import Timing
from scoring.rules.coordinates.given import Floats, Indices

# Whole numbers pass for seconds once video frames would all be so early less often than this.
BY_CHANCE = 1e-3
# Times are written in whole milliseconds, which may fall just short of their video frame's start.
SHORT_BY_SECONDS = 0.0006
FIX = "Give the number of the video frame, counted from 0."


def check_video_frames(
    given: Floats, clip: Indices, timings: Sequence[Timing], doubts: Doubts, whose: str = ""
) -> Floats:
    """The values after any correction that the user chose. `clip` indexes `timings`; `whose` names any readers.

    Once the doubts are settled, the caller still asks of each value whether it is `misplaced`.
    """
    if not len(given) or given.min() < 0:
        return given
    lengths, seconds = np.array([(one.length, one.seconds) for one in timings])[clip].T
    fractions, past = given % 1 > 0, given >= lengths
    subject = f"The values of video_frame{' of some readers' if whose else ''}"

    def chosen(finding: str, label: str, detail: str, possible: bool = False) -> bool:
        remedy = Remedy(label, detail, "They were converted, as the researcher chose.")
        keep = Remedy("They are video frames", "They lie at the very start of the clips.", KEPT)
        return bool(
            doubts.settle(Doubt(f"{subject} {finding}", FIX, [remedy], keep if possible else None, whose))
        )

    shown = "Each becomes the video frame that was shown then."
    early = sum(min(math.log((timings[at].seconds + 1) / timings[at].length), 0) for at in np.unique(clip))
    # Whole seconds may have been rounded up.
    latest = seconds + 0.05 if fractions.any() else np.ceil(seconds)
    if (given <= latest).all() and (fractions.any() or early < math.log(BY_CHANCE)):
        finding = f"look like seconds: the highest is {given.max():g}, and none exceeds its clip's length in seconds."
        if chosen(finding, "They are seconds", shown, not fractions.any()):
            return _shown_at(given, clip, timings)
    elif (
        2 * past.sum() > len(given) and (given / 1000 <= seconds + 0.05).all() and (given > 3 * lengths).any()
    ):
        finding = f"look like milliseconds: {past.sum():,} of {len(given):,} are past their clip's last video frame."
        if chosen(finding, "They are milliseconds", shown):
            return _shown_at(given / 1000, clip, timings)
    elif past.any() and given.min() >= 1 and (given <= lengths).all() and not fractions.any():
        finding = "seem to count from 1: none is 0, and some are one past their clip's last video frame."
        if chosen(finding, "They count from 1", "1 is taken from each."):
            return given - 1
    return given


def check_start(given: Floats, doubts: Doubts, otherwise: str) -> Floats:
    """Boxes that count from 1 may never reach a clip's last video frame. `otherwise` is what a start at 1 means."""
    if doubts.notes or doubts.unsettled or given.min(initial=2) != 1:
        return given
    remedy = Remedy(
        "They count from 1", "1 is taken from each.", "They were converted, as the researcher chose."
    )
    finding = "The values of video_frame may count from 1: some are 1, and none is 0."
    return given - bool(
        doubts.settle(Doubt(finding, FIX, [remedy], Remedy("They count from 0", otherwise, KEPT)))
    )


def _shown_at(seconds: Floats, clip: Indices, timings: Sequence[Timing]) -> Floats:
    found = np.empty(len(seconds))
    for at in np.unique(clip).tolist():
        found[clip == at] = (
            timings[at].starts.searchsorted(seconds[clip == at] + SHORT_BY_SECONDS, "right") - 1
        )
    return found


def misplaced(video_frame: float, clip: str, timing: Timing) -> str:
    """Why a value is no video frame of the clip, or ""."""
    if video_frame % 1 or not 0 <= video_frame < timing.length:
        return f"video_frame is {video_frame:g}, but those of {clip} are the whole numbers 0 to {timing.length - 1}."
    return ""
