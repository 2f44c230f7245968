"""Still frames and videos in one source, as a recorder's folder holds them."""

from dataclasses import replace

import pytest

from scoring.ambiguity import Ambiguous
from scoring.errors import InputError
from scoring.files.options import ReadOptions
from scoring.files.stimuli import read_stimuli
from tests.support.clip_sources import LEFT, images, masks, video
from tests.support.layouts import notes


def test_neither_kind_is_left_out_unsaid(tmp_path):
    video(tmp_path, "take.mp4")
    images(tmp_path, "images/{}.jpg", [1, 2])
    asking = ReadOptions(ask=True)
    with pytest.raises(Ambiguous, match="both videos and still pictures") as asked:
        list(read_stimuli(tmp_path, options=asking))
    as_clips, as_stills = (replace(asking, **one.options) for one in asked.value.choices)
    clips = list(read_stimuli(tmp_path, options=as_clips))
    assert [one.name for one in clips] == ["take"] and "images/1.jpg" in notes(clips)
    for options in (as_stills, ReadOptions()):
        frames = list(read_stimuli(tmp_path, options=options))
        assert [one.name for one in frames] == ["1", "2"] and "no video: take.mp4" in notes(frames)

    masks(tmp_path, "masks/{}.png", (LEFT, 0, 1), numbers=[1, 2])
    with pytest.raises(InputError, match="make a study of each") as refused:
        list(read_stimuli(tmp_path, options=as_clips))
    assert "masks/" not in str(refused.value)
