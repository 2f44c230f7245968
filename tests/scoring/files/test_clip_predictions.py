"""A model's tables and masks on clips."""

import numpy as np
import pytest
from PIL import Image

from scoring import score_model_on_clips
from scoring.ambiguity import Ambiguous
from scoring.errors import InputError
from scoring.files.clip_predictions import read_clip_predictions
from scoring.files.options import ReadOptions
from scoring.rules.clips.timing import Timing
from scoring.rules.clips.video_frames import VideoFrames
from tests.support.clips import LENGTH, LOWER, SIZE, UPPER, box_of, tracks_of

VIDEO = VideoFrames(["a", "b"], [SIZE] * 2, [Timing(LENGTH, 3.0)] * 2)


def read_table(tmp_path, text, video=VIDEO, **how):
    (path := tmp_path / "model.csv").write_text(text)
    return read_clip_predictions(path, video, **how)


def placed(found, video=VIDEO):
    points = video.points(found.frame, found.xy)
    return np.column_stack([points.frame, points.video_frames, points.xy]).tolist()


@pytest.mark.parametrize(
    "text",
    [
        "clip,video_frame,x,y,score\nb,29,30,50,0.9\na,0,20,10,0.6\na,7,5,5,0.1\n",
        "Clip;Frame;x1;y1;x2;y2\nB.mp4;29;20;40;40;60\na;0;15,5;5;24,5;15\nb;;;;;\n",
    ],
)
def test_a_table_in_any_layout(tmp_path, text):
    assert placed(read_table(tmp_path, text)) == [[1, 29, 30, 50], [0, 0, 20, 10]]


def test_rows_of_a_clip_that_is_left_out_are_passed_over(tmp_path):
    only = VideoFrames(["b"], [SIZE], [Timing(LENGTH, 3.0)])
    found = read_table(tmp_path, "clip,video_frame,x,y\na,0,5,5\nb,20,30,50\n", only, known=VIDEO)
    assert placed(found, only) == [[0, 20, 30, 50]]


@pytest.mark.parametrize(
    ("given", "finding", "meant"),
    [
        ((1, 30), "count from 1", [0, 29]),
        ((1, 12), "may count from 1", [0, 11]),
        ((0.5, 2.9), "seconds", [5, 29]),
    ],
)
def test_numbers_that_are_not_video_frames_from_0_are_asked_about(tmp_path, given, finding, meant):
    text = "clip,video_frame,x,y\n" + "".join(f"a,{at},30,50\n" for at in given)
    with pytest.raises(Ambiguous, match=finding) as asked:
        read_table(tmp_path, text)
    answer = ReadOptions.of(asked.value.choices[-1].options)
    assert read_table(tmp_path, text, options=answer).frame.tolist() == meant


def test_a_numbering_that_cannot_be_told_is_noted(tmp_path):
    assert "counted from 0" in read_table(tmp_path, "clip,video_frame,x,y\na,20,30,50\n").notes[0]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("clip,video_frame,x,y\na,0,1,1\nb,30,1,1\n", "row 3: video_frame is 30, but those of b"),
        ("clip,video_frame,x,y\na,,1,1\n", "row 2: the detection has no video frame"),
        ("clip,video_frame,x,y\nc,0,1,1\n", 'there is no clip "c"'),
        ("clip,seconds,x,y\na,0.4,1,1\n", 'no column "video_frame"'),
        ("clip,video_frame,x,y\na,0,1,999\n", "is off the 320×240"),
    ],
)
def test_a_fault_in_a_table_is_named(tmp_path, text, fault):
    with pytest.raises(InputError, match=fault):
        read_table(tmp_path, text)


def test_a_table_on_a_smaller_picture_is_stopped(tmp_path):
    plans = [[(3, 29, top)] for top in range(10, 200, 20)]
    video = VideoFrames(list("abcdefghij"), [SIZE] * 10, [Timing(LENGTH, 3.0)] * 10)
    truth = video.truth([tracks_of(plan).lesions() for plan in plans], lambda at: tracks_of(plans[at]))

    def table(scale):
        return "clip,video_frame,xmin,ymin,xmax,ymax\n" + "".join(
            f"{clip},{at},{','.join(str(side * scale) for side in box_of(lesion, at))}\n"
            for clip, (lesion,) in zip(video.clips, plans, strict=True)
            for at in range(3, LENGTH)
        )

    assert len(read_table(tmp_path, table(1), video, truth=truth).frame) == 270
    with pytest.raises(Ambiguous, match="looks misread"):
        read_table(tmp_path, table(0.5), video, truth=truth)


def test_a_soft_map_for_each_video_frame(tmp_path, monkeypatch):
    monkeypatch.setattr("scoring.files.predicted.masks.MOST_CUTS_KEPT", 35)
    bump = np.exp(-(np.square(np.indices((24, 32)) - np.array([10, 20])[:, None, None]).sum(0)) / 18)
    for clip, first in (("a", 1), ("b", 0)):
        (tmp_path / clip).mkdir()
        for at in range(LENGTH):
            peak = {("a", 9): 250, ("b", 10): 200, ("b", 11): 90}.get((clip, at), 0)
            Image.fromarray((bump * peak).astype(np.uint8)).save(tmp_path / clip / f"{at + first}.png")
    found = read_clip_predictions(tmp_path, VIDEO, options=ReadOptions(for_study=True))
    assert placed(found) == [[0, 9, 205, 105], [1, 10, 205, 105]]
    assert [len(frame) for _, frame, _ in found.sweep] == [3, 3, 3, 2, 2, 2, 2, 1, 1]
    assert [list(own.heat_maps) for own in VIDEO.split(found)] == [[9], [10]]

    (tmp_path / "b" / "29.png").unlink()
    with pytest.raises(InputError, match='"b" has 30 video frames, but b holds 29 masks'):
        read_clip_predictions(tmp_path, VIDEO)


def test_arrays_need_ids_for_lesions_that_are_seen_together():
    tracks = tracks_of([UPPER, LOWER])
    truth = np.array([tracks.labels(at) for at in range(LENGTH)], np.uint8)
    predicted = truth == 2
    predicted[:13] = False
    with pytest.raises(InputError, match="instances=True"):
        score_model_on_clips([truth], [predicted], 10)
    scores = score_model_on_clips([truth], [predicted], 10, instances=True)
    assert scores["reaction_times"] == [None, 0.3]
    assert scores["mean_reaction_5s"] == pytest.approx(2.65)
    with pytest.raises(InputError, match=r"truths\[0\] has 30 masks, and predictions\[0\] has 29"):
        score_model_on_clips([truth], [predicted[1:]], 10)
