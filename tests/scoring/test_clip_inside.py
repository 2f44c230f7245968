"""The quick matching of a model's points on clips gives what the readers' gives at a tolerance of 0."""

import numpy as np
import pytest

from scoring.rules.clips.inside import match_clip_inside
from scoring.rules.clips.matching import match_clip_points
from scoring.rules.clips.timing import Timing
from scoring.rules.clips.tracks import Tracks
from scoring.rules.frames import FrameSet
from scoring.rules.points import Points


@pytest.mark.parametrize("allowance", [0, 0.3, 1])
def test_overlapping_lesions_at_a_varying_rate(allowance):
    rng, length = np.random.default_rng(1), 40
    video_frame, lesion = np.nonzero(rng.random((length, 3)) < 0.4)
    corners = rng.integers(0, 20, (len(lesion), 2))
    boxes = np.hstack([corners, corners + rng.integers(1, 14, corners.shape)]).astype(np.int16)
    tracks = Tracks((32, 32), length, video_frame.astype(np.int32), (lesion + 1).astype(np.uint16), boxes)
    uneven = Timing(length, 9.0, (0.0, *rng.uniform(0.02, 0.2, length - 1).cumsum().tolist()))
    clips = FrameSet.build([3, 0, 3], timings=[Timing(length, 4.0), uneven, uneven])
    clip, at = rng.integers(0, 3, 3000), rng.integers(0, length, 3000)
    points = Points(np.zeros(3000, np.intp), clip, rng.uniform(0, 32, (3000, 2)), at)

    measured = match_clip_points(clips, lambda _: tracks, points, allowance)
    inside = match_clip_inside(clips, lambda _: tracks, points, allowance)
    assert set(inside.lesion) == set(range(-1, 6))
    assert inside.lesion.tolist() == np.where(measured.distance == 0, measured.lesion, -1).tolist()
