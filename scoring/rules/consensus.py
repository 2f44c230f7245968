"""One truth from several experts' masks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.rules.lesions import Truth, find_lesions
from scoring.rules.masks import Marked
from scoring.rules.regions import Indices, RunLengthLabels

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


@dataclass(frozen=True)
class Segments:
    """Several label images of one frame, cut wherever one of them changes. Millions of pixels give a few thousand.

    Segment n runs from `edges[n]` to `edges[n + 1]`, and `numbers` is (images, segments).
    """

    shape: tuple[int, ...]
    edges: Indices
    numbers: NDArray[np.uint16]

    @classmethod
    def of(cls, images: Sequence[RunLengthLabels]) -> "Segments":
        shape = images[0].shape
        edges = np.unique(np.concatenate([ends for image in images for ends in (image.starts, image.stops)]))
        pixels = np.divmod(edges[:-1], shape[1] + 1)
        return cls(shape, edges, np.array([image[pixels] for image in images]))

    def consensus(self, rule: str) -> Truth:
        kept = combine(list(self.numbers > 0), rule)
        ones = np.ones(np.count_nonzero(kept), np.uint16)
        runs = RunLengthLabels(self.shape, self.edges[:-1][kept], self.edges[1:][kept], ones)
        return find_lesions(runs.to_array() > 0, f"The experts' {rule}")


def consensus_of(outlines: Sequence[Truth], rule: str) -> Truth:
    """The lesions in the pixels that the rule marks. One outline stands as it is, with touching lesions apart."""
    if len(outlines) == 1:
        return outlines[0]
    return Segments.of([outline.runs for outline in outlines]).consensus(rule)
