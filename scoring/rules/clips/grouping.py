"""Sorting a clip's regions into as many lesions as the researcher sees, for them to check."""

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.stretches import ClipRegions
from scoring.rules.frames import Size

# A move by this share of the diagonal counts as much as growing to e times the area.
MOVE = 0.25
# A region takes a lesion that is yet unseen only when the others are taken.
UNSEEN = 1e6


def grouped(regions: ClipRegions, size: Size, count: int) -> NDArray[np.uint16]:
    """Each region's lesion. Those seen at once stay apart if they can, and each follows the one most like it."""
    # Loading it would slow the start of every command.
    from scipy.optimize import linear_sum_assignment

    looks = _looks(regions, size)
    lesion, doubt = np.zeros(len(looks), np.uint16), np.full(len(looks), -1.0)
    latest = np.full(min(count, regions.most_at_once), -1)
    for own in regions.by_video_frame:
        # As for a random walk: the longer a lesion has been out of view, the less its last look says.
        unseen_for = (regions.video_frame[own[0]] - regions.video_frame[latest]).clip(1)
        costs = ((looks[own, None] - looks[latest]) ** 2).sum(2) / unseen_for + np.log(unseen_for)
        rows, taken = linear_sum_assignment(np.where(latest < 0, UNSEEN, costs))
        doubt[own[rows]] = np.where(latest[taken] < 0, -1, costs[rows, taken])
        latest[taken] = own[rows]
        lesion[own] = taken[((looks[own, None] - looks[own[rows]]) ** 2).sum(2).argmin(1)] + 1
        lesion[own[rows]] = taken + 1
    # Further lesions begin where a region is least like the one before it, or longest after it.
    cuts = np.sort((-doubt).argsort(kind="stable")[: count - len(latest)])
    for number, cut in enumerate(cuts[doubt[cuts] >= 0].tolist(), len(latest) + 1):
        lesion[cut:][lesion[cut:] == lesion[cut]] = number
    return lesion


def _looks(regions: ClipRegions, size: Size) -> NDArray[np.float64]:
    """Each region's place, its size, and where it lies among those seen with it, which a camera changes least."""
    centres = (regions.bounds[:, :2] + regions.bounds[:, 2:]) / 2
    among = np.zeros_like(centres)
    for own in regions.by_video_frame:
        offsets = centres[own] - centres[own].mean(0)
        among[own] = offsets / max(np.sqrt((offsets**2).sum(1).mean()), 1)
    return np.column_stack([centres / (MOVE * np.hypot(*size)), np.log(regions.areas), among])
