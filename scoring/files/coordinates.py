"""The check of a file's coordinates."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from scoring.files.options import ReadOptions
from scoring.rules.detections import Detections
from scoring.rules.frames import Size
from scoring.rules.ground_truth import GroundTruth


def check_masks(
    found: Detections,
    name: str,
    frames: Mapping[str, Size],
    own_sizes: Sequence[Size],
    options: ReadOptions,
    truth: GroundTruth | None,
) -> Detections:
    """Check the centroids of masks that were stretched from `own_sizes` onto their frames."""
    own, sizes = np.array(own_sizes, float), np.array(list(frames.values()), float)
    stretch = sizes / own
    if reshaped := int((abs(np.log(stretch[:, 0] / stretch[:, 1])) > 0.02).sum()):
        note = f"Of another shape than their frame: {reshaped} of the masks. Each was taken to show the whole frame."
        return replace(found, notes=[*found.notes, note])
    return found
