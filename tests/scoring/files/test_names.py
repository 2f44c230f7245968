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


def test_a_slip_at_either_end_is_found_among_thousands():
    names = FrameNames(f"video_{number:04}_frame" for number in range(5000))
    assert names.nearest("wideo_3141_frame") == names.nearest("video_3141_frme") == "video_3141_frame"
    assert names.suggest("something else") == FrameNames([]).suggest("a") == ""
