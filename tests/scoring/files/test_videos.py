"""Names that repeat in the folders of videos, and the cases that those give."""

import pytest

from scoring.errors import InputError
from scoring.files.layouts.videos import cases_of
from scoring.files.predictions import read_predictions
from scoring.files.sources import read_source
from tests.support.layouts import SIZE, notes, write

VIDEOS = "Frame/video1/0000.png Frame/video1/0001.png Frame/video2/0000.png"
SIZES = dict.fromkeys(["video1/0000", "video1/0001", "video2/0000"], SIZE)


@pytest.mark.parametrize(
    ("folders", "cases"),
    [
        ("video1 video2", "video1 video2"),
        ("1 2 30", "1 2 30"),
        ("patient_garcia videoB seq_3 case4", "patient_garcia videoB seq_3 case4"),
        ("2021-03-04_a 2021-03-05_a", "2021-03-04_a 2021-03-05_a"),
        ("patient1/video1 patient1/video2 patient2/video1", "patient1 patient1 patient2"),
        ("P01/clip1 P01/clip2 P02/clip1", "P01 P01 P02"),
        ("patient1_video1 patient1_video2 patient2_video1", "patient1 patient1 patient2"),
        ("WLI/p1 NBI/p1 NBI/p2", "p1 p1 p2"),
        ("p1_WLI p1_NBI p2_NBI", "p1 p1 p2"),
        ("train/case1_1 test/case1_2 test/case2", "case1 case1 case2"),
        ("val2019/1 test2019/1 test2019/2 train2019", "val2019/1 test2019/1 test2019/2 -"),
        ("C1/patient1 C2/patient1", "C1/patient1 C2/patient1"),
        ("train valid test", "- - -"),
        ("fold1 fold2 batch_1 batch_2", "- - - -"),
        ("C1 C2 center3 center4 hospital_1 hospital_2", "- - - - - -"),
        ("CVC-300 CVC-612 Kvasir", "- - -"),
        ("adenoma hyperplastic WLI NBI", "- - - -"),
        ("polyps lesions cases videos", "- - - -"),
        ("class0 class1 day1 day2", "- - - -"),
    ],
)
def test_only_videos_and_patients_are_cases(folders, cases):
    places = {f"{folder}/0": tuple(folder.split("/")) for folder in folders.split()}
    assert [cases_of(places).get(name, "-") for name in places] == cases.split()


def test_the_folders_give_the_cases_unless_the_table_does(tmp_path):
    write(tmp_path, VIDEOS, VIDEOS.replace("Frame", "GT"))
    assert {one.name: one.case for one in read_source(tmp_path)} == {name: name[:6] for name in SIZES}
    (tmp_path / "frames.csv").write_text("frame,case\nvideo1/0000.png,Ana\nFrame\\video2\\0000,Ana\n")
    assert [one.case for one in read_source(tmp_path)] == ["Ana", "", "Ana"]


def test_splits_give_names_and_no_cases(tmp_path):
    write(tmp_path, "train/images/1.jpg test/images/1.jpg", "train/masks/1.png test/masks/1.png")
    read = list(read_source(tmp_path))
    assert [(one.name, one.case) for one in read] == [("test/1", ""), ("train/1", "")]
    assert "not plainly videos" in notes(read)


def test_no_name_leads_out_of_a_folder(tmp_path):
    write(tmp_path, r"v1\..\..\x/0.jpg v2/images../0.jpg", r"v1\..\..\x/masks/0.png v2/masks../0.png")
    assert [one.name for one in read_source(tmp_path, display=False)] == ["v1/x/0", "v2/0"]


@pytest.mark.parametrize(
    "path",
    [
        "{}/{}.png",
        "run_2/{}/{}_pred.png",
        "{}/masks/{}.png",
        "{}/unet_v2/{}.png",
        "{}_{}.png",
        "{}/pred_{}.png",
    ],
)
def test_predicted_masks_find_their_videos(tmp_path, path):
    for name in SIZES:
        write(tmp_path, "", path.format(*name.split("/")), (10, 5, 20, 15) if name == "video2/0000" else None)
    assert read_predictions(tmp_path, SIZES).frame.tolist() == [2]


def test_a_bare_name_that_repeats_is_refused(tmp_path):
    (tmp_path / "points.csv").write_text("frame,x,y\n0000,15,10\n")
    with pytest.raises(InputError, match='could be "video1/0000" or "video2/0000"'):
        read_predictions(tmp_path / "points.csv", SIZES)
    with pytest.raises(InputError, match='"video2/0000" has no mask'):
        read_predictions(write(tmp_path / "masks", "", "0000.png 0001.png"), SIZES)
