"""A set's lesions, for the checks that compare coordinates with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.rules.frames import FrameSet
from scoring.rules.lesions import Region
from scoring.rules.matching import Labels
from scoring.rules.regions import RunLengthLabels, find_regions


@dataclass(frozen=True)
class GroundTruth:
    """`labels_of` gives the label image of a frame that has a lesion, by its index in `frames`.

    `lesions_of` gives that frame's lesions, where they are known without reading the image. Where the frames
    are video frames, `clip_starts` has the index at which each clip begins.
    """

    frames: FrameSet
    labels_of: Callable[[int], Labels]
    lesions_of: Callable[[int], Sequence[Region]] | None = None
    clip_starts: Sequence[int] = ()

    def runs(self, frame: int) -> RunLengthLabels:
        """A frame's labels, in little memory. Lesions that touch may share a number."""
        labels = self.labels_of(frame)
        return labels if isinstance(labels, RunLengthLabels) else find_regions(labels > 0).labels

    def lesions(self, frame: int) -> Sequence[Region]:
        if self.lesions_of:
            return self.lesions_of(frame)
        runs = self.runs(frame)
        rows, columns = np.divmod(runs.starts, runs.shape[1] + 1)
        lengths = runs.stops - runs.starts
        sums = [np.bincount(runs.numbers, lengths * of) for of in (1, columns + lengths / 2, rows + 0.5)]
        return [Region(int(area), x / area, y / area) for area, x, y in np.transpose(sums).tolist() if area]
