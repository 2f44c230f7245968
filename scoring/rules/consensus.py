"""One truth from several experts' masks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.rules.lesions import MIN_LESION_AREA, Truth, find_lesions, lesions_by_number
from scoring.rules.masks.mask import Marked
from scoring.rules.regions import Indices, RunLengthLabels, find_regions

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
        """The regions of the rule's pixels, but with no lesions joined or split that every expert numbered alike."""
        name, marking = f"The experts' {rule}", self.numbers[self.numbers.any(1)]
        truth = find_lesions(self._image(combine(list(self.numbers > 0), rule)) > 0, name)
        is_same_count = (marking.max(1, initial=0) == len(truth.lesions)).all()
        if is_same_count or not truth.lesions or all(_is_plain(self._image(own)) for own in marking):
            return truth
        regions = truth.runs[np.divmod(self.edges[:-1], self.shape[1] + 1)]
        return lesions_by_number(self._image(_renumbered(regions, marking, np.diff(self.edges))), name)

    def _image(self, numbers: NDArray) -> NDArray[np.uint16]:
        kept = numbers > 0
        starts, stops = self.edges[:-1][kept], self.edges[1:][kept]
        return RunLengthLabels(self.shape, starts, stops, numbers[kept].astype(np.uint16)).to_array()


def _is_plain(labels: NDArray[np.uint16]) -> bool:
    """Whether a black and white mask would give the same lesions: none touch, and none lies in pieces."""
    return np.array_equal(find_regions(labels > 0).labels.to_array(), labels)


def _renumbered(regions: NDArray[np.uint16], experts: NDArray[np.uint16], lengths: Indices) -> Indices:
    """Each segment's lesion. Those that every expert has keep their segments, by vote, and the rest go by region."""
    partners = [_partners(own, experts[0], lengths) for own in experts]
    shared = set.intersection(*(set(own.values()) for own in partners))
    partners = [{mine: first for mine, first in own.items() if first in shared} for own in partners]
    lesions = np.zeros(len(regions), np.intp)
    for at in regions.nonzero()[0]:
        votes = [own.get(number, 0) for own, number in zip(partners, experts[:, at], strict=True) if number]
        lesions[at] = np.bincount(votes).argmax()
    lesions[np.bincount(lesions, lengths)[lesions] < MIN_LESION_AREA] = 0
    for region in range(1, regions.max() + 1):
        here = regions == region
        areas = np.bincount(lesions[here], lengths[here], 2)[1:]
        lesions[here & (lesions == 0)] = areas.argmax() + 1 if areas.any() else int(experts.max()) + region
    return lesions


def _partners(own: NDArray[np.uint16], other: NDArray[np.uint16], lengths: Indices) -> dict[int, int]:
    """From one expert's lesions to another's, where each of the two overlaps no lesion more."""
    overlaps: Counter[tuple[int, int]] = Counter()
    for mine, theirs, length in zip(own.tolist(), other.tolist(), lengths.tolist(), strict=True):
        if mine and theirs:
            overlaps[mine, theirs] += length
    rising = sorted(overlaps, key=overlaps.__getitem__)
    back = {theirs: mine for mine, theirs in rising}
    return {mine: theirs for mine, theirs in dict(rising).items() if back[theirs] == mine}


def consensus_of(outlines: Sequence[Truth], rule: str) -> Truth:
    """The lesions in the pixels that the rule marks. One outline stands as it is."""
    if len(outlines) == 1:
        return outlines[0]
    return Segments.of([outline.runs for outline in outlines]).consensus(rule)
