"""Six small frames with twelve round lesions, for tests of coordinates that are misread."""

import numpy as np

from scoring.rules.frames import FrameSet
from scoring.rules.ground_truth import GroundTruth

SIZE = (480, 270)
# Each lesion's centre.
LESIONS = {
    "a": [(70, 200), (250, 75), (410, 50)],
    "b": [(130, 45), (190, 205), (380, 225)],
    "c": [(55, 95), (300, 160), (435, 130)],
    "d": [(110, 235), (205, 35), (345, 60)],
    "e": [],
    "f": [],
}
RADIUS = 16
FRAMES = dict.fromkeys(LESIONS, SIZE)
# A point close to each centre, as frame, x, y.
HITS = [(name, x + 1.5 - at, y - 0.5 + at) for name, own in LESIONS.items() for at, (x, y) in enumerate(own)]
# The same lesions for `make_study`, as squares.
PLAN = {
    name: [
        tuple((np.add((x, y, x, y), (-RADIUS, -RADIUS, RADIUS, RADIUS)) / (SIZE * 2)).tolist())
        for x, y in own
    ]
    for name, own in LESIONS.items()
}


def discs(centres, size=SIZE, radius=RADIUS):
    """A label image with a numbered disc at each centre."""
    rows, columns = np.ogrid[: size[1], : size[0]]
    labels = np.zeros(size[::-1], np.uint8)
    for number, (x, y) in enumerate(centres, 1):
        labels[np.hypot(columns + 0.5 - x, rows + 0.5 - y) <= radius] = number
    return labels


def truth_of(labels):
    return GroundTruth(FrameSet.build([int(one.max()) for one in labels]), labels.__getitem__)


TRUTH = truth_of([discs(own) for own in LESIONS.values()])
