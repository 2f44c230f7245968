"""A set's lesions, for the checks that compare coordinates with them."""

from collections.abc import Callable
from dataclasses import dataclass

from scoring.rules.frames import FrameSet
from scoring.rules.matching import Labels


@dataclass(frozen=True)
class GroundTruth:
    """`labels_of` gives the label image of a frame that has a lesion, by its index in `frames`."""

    frames: FrameSet
    labels_of: Callable[[int], Labels]
