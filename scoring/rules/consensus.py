"""One truth from several experts' masks."""

from collections.abc import Sequence

import numpy as np

from scoring.rules.masks import Marked

MAJORITY, INTERSECTION, UNION = RULES = ("majority", "intersection", "union")


def combine(masks: Sequence[Marked], rule: str) -> Marked:
    """The pixels that more than half, all, or any of the experts who did a frame have marked.

    >>> masks = [np.array([[1, 1, 1, 0]], bool), np.array([[1, 1, 0, 0]], bool), np.array([[1, 0, 0, 0]], bool)]
    >>> [int(combine(masks, rule).sum()) for rule in RULES]
    [2, 1, 3]
    """
    needed = {MAJORITY: len(masks) // 2 + 1, INTERSECTION: len(masks), UNION: 1}[rule]
    votes = np.zeros(masks[0].shape, np.uint16)
    for mask in masks:
        votes += mask
    return votes >= needed
