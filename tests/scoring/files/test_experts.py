"""Several experts' masks, in a source and for stored frames."""

import pytest

from scoring.errors import InputError
from scoring.files.experts import read_experts
from scoring.files.options import ReadOptions
from scoring.files.sources import read_source
from tests.support.layouts import SIZE, labelme, lesions, notes, refusal, write


@pytest.fixture
def source(tmp_path):
    """On "a", boxes 10 px high that begin at 10 and are 10, 20 and 30 px wide. On "b", only two have answered."""
    write(tmp_path, "images/a.jpg images/b.jpg")
    for who, right, value in (("one", 20, 1), ("two", 30, 255), ("three", 40, 255)):
        write(tmp_path, "", f"experts/{who}/a.png", (10, 5, right, 15), value)
    write(tmp_path, "", "experts/one/b_mask.png", None)
    return write(tmp_path, "", "experts/two/b.png")


def areas(truth):
    return [lesion.area for lesion in truth.lesions]


@pytest.mark.parametrize(
    ("rule", "on_a", "on_b"), [("majority", [200], []), ("intersection", [100], []), ("union", [300], [100])]
)
def test_the_rule_counts_the_experts_who_did_the_frame(source, rule, on_a, on_b):
    a, b = read_source(source, options=ReadOptions(truth=rule))
    assert (areas(a.truth), areas(b.truth), a.rule, notes([a, b])) == (on_a, on_b, rule, "")
    assert {who: areas(own) for who, own in b.experts.items()} == {"one": [], "two": [100]}


def test_a_note_on_mask_values_names_its_expert(source):
    write(source, "", "experts/one/b_mask.png", value=2)
    assert "one: In the masks, 2 labels are marked" in notes(read_source(source))


def test_a_frame_that_nobody_did_needs_an_outline(source):
    read = list(read_source(write(source, "images/c.jpg")))
    assert (lesions(read)["c"], "Done by no expert" in notes(read)) == (None, True)
    assert "images/c.jpg has no mask" in refusal(source, require_truth=True)
    (source / "frames.csv").write_text("frame,lesions\nc,0\n")
    assert lesions(read_source(source, require_truth=True))["c"] == 0


def test_masks_beside_the_experts_are_the_truth(source):
    a, b = read_source(write(source, "", "masks/a.png", (0, 0, 8, 8)))
    assert (areas(a.truth), a.rule, len(a.experts), b.rule) == ([64], "", 3, "majority")
    assert "truth of its own" in notes([a])
    assert "images/c.jpg has no mask" in refusal(write(source, "images/c.jpg"))


def test_every_fault_of_the_experts_is_listed(source):
    write(source, "", "experts/one/z.png experts/two/a.bmp experts/loose.png experts/ONE/a.png")
    write(source, **{"experts/four/notes.doc": "?", "experts/three/b.png": "?"})
    message = refusal(source)
    for part in (
        "z.png has no frame",
        'both masks of "a"',
        "names no expert",
        "one name",
        "has no masks",
        "three/b.png",
    ):
        assert part in message


@pytest.mark.parametrize(
    ("frames", "masks"),
    [
        ("", "experts/one/v1/0.png experts/two/v1/0.png experts/two/v2/0.png"),
        ("", "all/one/v1/0.png all/two/v1/0.png all/two/v2/0.png"),
        ("", "v1/experts/one/0.png v1/experts/two/0.png v2/experts/two/0.png"),
        ("", "v1/one/0.png v1/two/0.png v2/two/0.png"),
        ("one/images/v1/0.jpg one/images/v2/0.jpg", "one/masks/v1/0.png two/v1_0.png two/v2_0.png"),
    ],
)
def test_masks_for_stored_frames(tmp_path, frames, masks):
    read = read_experts(write(tmp_path, frames, masks), {"v1/0": SIZE, "v2/0": SIZE})
    assert {frame: list(own) for frame, own in read.by_frame.items()} == {
        "v1/0": ["one", "two"],
        "v2/0": ["two"],
    }
    assert read.forms == {"one": "mask", "two": "mask"}


def test_an_expert_may_send_shapes(source):
    write(source, **{"experts/four/a.json": labelme(10, 5, 40, 15)})
    assert areas(next(read_source(source)).experts["four"]) == [300]
    read = read_experts(source / "experts", {"a": SIZE, "b": SIZE})
    assert (read.forms["four"], areas(read.by_frame["a"]["four"])) == ("boxes", [300])


def test_one_expert_can_be_added_and_must_be_named(tmp_path):
    assert list(read_experts(write(tmp_path / "1", "", "all/one/masks/a.png"), {"a": SIZE}).forms) == ["one"]
    with pytest.raises(InputError, match="differ in size"):
        read_experts(tmp_path / "1", {"a": (40, 40)})
    for number, path in enumerate(("a.png", "masks/a.png", "experts/a.png")):
        with pytest.raises(InputError, match="no expert's folder"):
            read_experts(write(tmp_path / f"x{number}", "", path), {"a": SIZE})
