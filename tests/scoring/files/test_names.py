import pytest

from scoring.files.names import FrameNames

NAMES = FrameNames(["Muñoz_1", "twin", "TWIN", "scan.v2", "007"])


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("mun\u0303oz_1.JPG", "Muñoz_1"),
        ("TWIN", "TWIN"),
        ("twin.png", "twin"),
        ("Twin", None),
        ("scan.v2", "scan.v2"),
        ("scan", None),
        ("7", None),
        ("", None),
    ],
)
def test_find_never_guesses(text, found):
    assert NAMES.find(text) == found


@pytest.mark.parametrize(("text", "near"), [("7", "007"), ("images\\scan.v2.png", "scan.v2")])
def test_suggestions_see_through_lost_zeros_and_folders(text, near):
    assert NAMES.suggest(text) == f' Did you mean "{near}"?'


HASH, OTHER = "a1" * 16, "b2" * 16
VIDEOS = ["video1/0000", "video1/0001", "video2/0000"]


@pytest.mark.parametrize(
    ("names", "text", "found"),
    [
        (VIDEOS, "Video2/0000.PNG", "video2/0000"),
        (VIDEOS, "video2\\0000", "video2/0000"),
        (VIDEOS, "C:\\data\\Frame\\video2\\0000.png", "video2/0000"),
        (VIDEOS, "./video2/images/0000.png", "video2/0000"),
        (VIDEOS, "video2_0000.png", "video2/0000"),
        (VIDEOS, "0001", "video1/0001"),
        (VIDEOS, "0000", None),
        (VIDEOS, "images/0000.png", None),
        (VIDEOS, "video2/0001", None),
        (VIDEOS, "video1/video3/0000", None),
        (["val/1/5", "test/1/5", "test/2/5"], "test/Image/1/5.jpg", "test/1/5"),
        (["val/1/5", "test/1/5", "test/2/5"], "2/5", "test/2/5"),
        (["val/1/5", "test/1/5", "test/2/5"], "1/5", None),
        (["f1"], "/data/images/f1.png", "f1"),
        (["f1"], f"f1_jpg.rf.{HASH}.jpg", "f1"),
        (["polyp (1).v2"], f"polyp-1-v2_png.rf.{HASH}.jpg", "polyp (1).v2"),
        ([f"f1_jpg.rf.{HASH}"], "f1.jpg", f"f1_jpg.rf.{HASH}"),
        ([f"f1_jpg.rf.{HASH}"], f"f1_jpg.rf.{OTHER}.jpg", None),
        ([f"f1_jpg.rf.{HASH}", f"f1_jpg.rf.{OTHER}"], "f1", None),
        (["x"], "imagesTs/x_0000.png", "x"),
        (["x"], "x_0001", None),
        (["x_0000", "y_0000"], "x.png", "x_0000"),
        (["x_0000", "x_0001"], "x", None),
        (["Shot 1\u202fPM"], "shot 1 pm", "Shot 1\u202fPM"),
    ],
)
def test_paths_and_the_names_that_tools_give(names, text, found):
    assert FrameNames(names).find(text) == FrameNames(names).find_file(text) == found


def test_an_ambiguous_name_is_explained():
    assert FrameNames(VIDEOS).suggest("0000.png") == ' It could be "video1/0000" or "video2/0000": say which.'


@pytest.mark.parametrize("texts", [("v1/7.png", "v2/7.png"), (f"7_jpg.rf.{HASH}", f"7_jpg.rf.{OTHER}")])
def test_a_table_cannot_give_two_files_to_one_frame(texts):
    names = FrameNames(["7"])
    assert [names.find(text) for text in (*texts, texts[0], "7")] == ["7", None, "7", "7"]
    assert 'cannot both be "7"' in names.suggest(texts[1])


def test_a_slip_at_either_end_is_found_among_thousands():
    names = FrameNames(f"video_{number:04}_frame" for number in range(5000))
    assert names.nearest("wideo_3141_frame") == names.nearest("video_3141_frme") == "video_3141_frame"
    assert names.suggest("something else") == FrameNames([]).suggest("a") == ""
