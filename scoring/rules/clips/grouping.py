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
    """Each region's lesion. Those seen at once stay apart if they can, and each follows the one most like it.

    The differences are squared, so a move of the camera, which shifts all regions alike, swaps none of them.
    """
    # Loading it would slow the start of every command.
    from scipy.optimize import linear_sum_assignment

    centres = (regions.bounds[:, :2] + regions.bounds[:, 2:]) / 2
    looks = np.column_stack([centres / (MOVE * np.hypot(*size)), np.log(regions.areas)])
    lesion, doubt = np.zeros(len(looks), np.uint16), np.full(len(looks), -1.0)
    latest = np.full(min(count, regions.most_at_once), -1)
    for own in regions.by_video_frame:
        costs = np.where(latest < 0, UNSEEN, ((looks[own, None] - looks[latest]) ** 2).sum(2))
        rows, taken = linear_sum_assignment(costs)
        unseen_for = regions.video_frame[own[rows]] - regions.video_frame[latest[taken]]
        doubt[own[rows]] = np.where(latest[taken] < 0, -1, costs[rows, taken] + np.log(unseen_for.clip(1)))
        latest[taken] = own[rows]
        lesion[own] = taken[((looks[own, None] - looks[own[rows]]) ** 2).sum(2).argmin(1)] + 1
        lesion[own[rows]] = taken + 1
    # Further lesions begin where a region is least like the one before it, or longest after it.
    cuts = np.sort((-doubt).argsort(kind="stable")[: count - len(latest)])
    for number, cut in enumerate(cuts[doubt[cuts] >= 0].tolist(), len(latest) + 1):
        lesion[cut:][lesion[cut:] == lesion[cut]] = number
    return lesion
