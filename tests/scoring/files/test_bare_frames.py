"""Frames without any truth, and what must not be taken for them."""

import io

import pytest
from PIL import Image

from scoring.ambiguity import Ambiguous
from scoring.files.layouts.bare import looks_like_mask
from scoring.files.options import ReadOptions
from scoring.files.sources import read_source
from tests.support.layouts import SIZE, lesions, notes, refusal, write


def test_bare_frames_have_no_truth_unless_they_show_no_lesion(tmp_path):
    write(tmp_path, "a.jpg b.jpg", **{"frames.csv": "frame,lesions\nb,0\n", "README.txt": "Frames."})
    (tmp_path / "c.jpg").write_bytes((tmp_path / "a.jpg").read_bytes())
    read = list(read_source(tmp_path))
    assert lesions(read) == {"a": None, "b": 0, "c": None}
    assert notes(read) == "c.jpg has the same pixels as a.jpg, so readers will see it twice."
    assert "3 images and no masks" in refusal(tmp_path, require_truth=True)


def test_one_mask_makes_the_others_missing(tmp_path):
    assert "b.jpg has no mask" in refusal(write(tmp_path, "a.jpg b.jpg", "a_mask.png"))


@pytest.mark.parametrize(
    "frames",
    [
        "video1/0.jpg video2/0.jpg",
        "train/0.jpg test/0.jpg",
        "val/1/0.jpg test/1/0.jpg test/2/0.jpg",
        "polyp/video1/0.jpg normal/video2/0.jpg",
        "WLI/0.jpg NBI/0.jpg",
        "patient1/WLI/0.jpg patient1/NBI/0.jpg patient2/WLI/0.jpg",
        "anna/a.jpg luis/b.jpg",
        "a.jpg a_2.jpg b.jpg b_copy.jpg c.jpg",
        "imagesTs/a_0000.png imagesTs/b_0000.png",
    ],
)
def test_sound_sources_are_not_asked_about(tmp_path, frames):
    assert list(lesions(read_source(write(tmp_path, frames))).values()) == [None] * len(frames.split())


@pytest.mark.parametrize(
    ("frames", "masks", "texts", "reason"),
    [
        ("photos/a.jpg", "contorno/a.png", {}, "named after others"),
        ("images/a.jpg drawn/a.jpg", "", {}, "drawn/a.jpg is after images/a.jpg"),
        ("video1/0.jpg video1_drawn/0.jpg", "", {}, "video1_drawn/0.jpg is after"),
        ("video1/0.jpg video1/drawn/0.jpg", "", {}, "video1/drawn/0.jpg is after"),
        ("Frame/video1/0.jpg drawn/video1/0.jpg", "", {}, "drawn/video1/0.jpg is after"),
        ("images/train/0.jpg drawn/train/0.jpg", "", {}, "drawn/train/0.jpg is after"),
        ("a.jpg a_marked.jpg", "", {}, "a_marked.jpg is after a.jpg"),
        ("", "masks/a.jpg masks/b.png", {}, "look like masks: 2 files"),
        ("1/a.jpg", "2/a.png", {}, "look like masks: 2/a.png"),
        ("a.jpg", "m1.png", {}, "look like masks: m1.png"),
        ("images/a.jpg", "", {"masks/x.npy": "?"}, "may mark lesions"),
        ("a.jpg", "", {"a.roi": "?"}, "may mark lesions"),
        ("a.jpg", "", {"boxes.csv": "frame,xmin\n"}, "may mark lesions"),
    ],
)
def test_what_may_be_another_layout_is_shown_and_asked_about(tmp_path, frames, masks, texts, reason):
    write(tmp_path, frames, masks, **texts)
    with pytest.raises(Ambiguous, match=f"{reason}.*--as-given") as caught:
        list(read_source(tmp_path, options=ReadOptions(ask=True)))
    (choice,) = caught.value.choices
    assert {(one.size, Image.open(io.BytesIO(one.jpeg)).size) for one in choice.previews} == {(SIZE, SIZE)}
    read = list(read_source(tmp_path, options=ReadOptions.of(choice.options)))
    assert len(read) == len(f"{frames} {masks}".split())


def test_a_video_beside_its_masks_is_named(tmp_path):
    (write(tmp_path, "", "masks/0.png") / "clip.mp4").write_bytes(b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom")
    assert "clip.mp4 is an MP4 video" in refusal(tmp_path)


def test_faults_come_before_questions(tmp_path):
    write(tmp_path, "a.jpg a_marked.jpg", **{"frames.csv": "frame\nz\n"})
    assert 'there is no frame "z"' in refusal(tmp_path)


def test_real_masks_look_like_masks_and_real_frames_do_not(real_data):
    for folder, like in (("kvasir100/images", False), ("kvasir100/masks", True), ("bkai8/train_gt", True)):
        files = sorted((real_data / folder).iterdir())[:8]
        assert {looks_like_mask(Image.open(file).convert("RGB")) for file in files} == {like}
