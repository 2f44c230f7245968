"""Whole seconds in a column of video frames."""

import numpy as np
import pytest

from scoring.errors import InputError
from scoring.files.clips.video_frame_column import check_video_frames
from scoring.files.coordinates.doubts import Doubts
from scoring.files.options import ReadOptions
from scoring.rules.clips.timing import Timing


@pytest.mark.parametrize(("clips", "length"), [(3, 150), (12, 140)], ids=["few clips", "rounded up"])
def test_whole_seconds_are_asked_about(clips, length):
    doubts, given = Doubts("readings.csv", ReadOptions()), np.tile([2.0, 6.0], clips)
    check_video_frames(given, np.arange(clips).repeat(2), [Timing(length, length / 25)] * clips, doubts)
    with pytest.raises(InputError, match="look like seconds"):
        doubts.stop()
