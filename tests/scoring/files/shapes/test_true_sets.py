"""What is decided over a source's annotations: classes, sizes, scores, and files that are missing or doubled."""

import pytest
from PIL import Image

from scoring.ambiguity import Ambiguous
from scoring.errors import InputError
from scoring.files.options import ReadOptions
from scoring.files.sources import read_source
from tests.support.annotations import SQUARE, coco, drawn, labelme, lesions, put, source, voc, warnings

BOX, YOLO_BOX, ONE = {"bbox": [20, 10, 40, 30]}, "0 0.2 0.25 0.2 0.3\n", [(1200, 40, 25)]
TWO_CLASSES = {
    "COCO": {"t.json": coco(BOX, {"bbox": [100, 50, 20, 20], "category_id": 2})},
    "data.yaml": {
        "labels/a.txt": "1 .2 .25 .2 .3\n2 .55 .6 .1 .2",
        "data.yaml": "names:\n  1: polyp\n  2: Tool",
    },
    "classes.txt": {
        "labels/a.txt": "1 .2 .25 .2 .3\n2 .55 .6 .1 .2",
        "labels/classes.txt": "x\npolyp\nTool\n",
    },
}


def answers(tmp_path, files, **options):
    """The question that the admin asks, and the first frame's lesions after each answer."""
    with pytest.raises(Ambiguous) as raised:
        source(tmp_path, files, ask=True, **options)
    choices = raised.value.choices
    assert all(choice.previews[0].regions.any() and choice.previews[0].jpeg for choice in choices)
    after = [
        read_source(tmp_path, options=ReadOptions.of(choice.options | {"ask": True})) for choice in choices
    ]
    return raised.value, [lesions(next(iter(list(frames)))) for frames in after]


@pytest.mark.parametrize("case", TWO_CLASSES)
def test_all_classes_count_unless_some_are_chosen(tmp_path, case):
    files = TWO_CLASSES[case]
    frames = source(tmp_path, files)
    assert len(lesions(frames["a"])) == 2
    assert "all count: 1 of class 1 (polyp), 1 of class 2 (Tool)" in warnings(frames)
    for label in ("1", "POLYP"):
        frames = source(tmp_path, files, labels=(label,))
        assert lesions(frames["a"]) == ONE
        assert "Left out for their class: 1 of class 2 (Tool)" in warnings(frames)
    with pytest.raises(InputError, match=r'"adenoma", which does not occur.*1 \(polyp\)'):
        source(tmp_path, files, labels=("adenoma",))
    assert answers(tmp_path, files)[1] == [ONE, [(400, 110, 60)]]


def test_a_name_comes_before_an_id(tmp_path):
    classes = [{"id": 1, "name": "0"}, {"id": 2, "name": "1"}]
    file = coco({"bbox": [100, 50, 20, 20]}, BOX | {"category_id": 2}, categories=classes)
    assert lesions(source(tmp_path, {"t.json": file}, labels=("1",))["a"]) == ONE


def test_background_is_no_lesion_and_a_class_has_one_spelling(tmp_path):
    shapes = drawn("polygon", SQUARE), drawn("rectangle", [0, 0, 200, 100], label="_background_")
    files = {"a.json": labelme(*shapes), "b.json": labelme(drawn("polygon", SQUARE, label="Polyp "))}
    assert [lesions(frame) for frame in source(tmp_path, files, ask=True).values()] == [ONE, ONE]


def test_a_stated_size_of_another_shape_is_asked_about(tmp_path):
    files = {"t.json": coco(BOX, size=(100, 100))}
    error, after = answers(tmp_path, files)
    assert "image of 100×100, but its frame is 200×100" in error.message
    assert after == [[(2400, 80, 25)], ONE]
    assert lesions(source(tmp_path, files, as_given=True)["a"]) == ONE


def test_a_stated_size_that_cannot_hold_its_objects_is_not_scaled(tmp_path):
    with pytest.raises(Ambiguous, match="image of 50×25"):
        source(tmp_path, {"t.json": coco(BOX, size=(50, 25))})


def test_scores_are_a_models(tmp_path):
    error, after = answers(tmp_path, files := {"labels/a.txt": "0 0.2 0.25 0.2 0.3 0.1"})
    assert "has a score" in error.message
    assert after == [ONE] == [lesions(source(tmp_path, files, as_given=True)["a"])]
    frames = source(tmp_path, {"t.json": coco({"bbox": [0, 0, 10, 10], "score": 1})})
    assert lesions(frames["a"]) == [(100, 5, 5)]
    assert "Not read as truth, for having scores: the .txt files" in warnings(frames)


def test_an_exif_rotation_that_nothing_settles(tmp_path):
    exif = Image.Exif()
    exif[274] = 3
    Image.new("RGB", (200, 100)).save(tmp_path / "a.jpg", exif=exif)
    with pytest.raises(InputError, match="EXIF rotation"):
        source(tmp_path, {"a.xml": voc((21, 11, 60, 40))}, [])
    (tmp_path / "a.xml").unlink()
    assert lesions(source(tmp_path, {"a.json": labelme(drawn("polygon", SQUARE))}, [])["a"]) == ONE


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({"labels/a.txt": YOLO_BOX}, 'as YOLO has it: 1 of 2 frames, such as "b"'),
        ({"t.json": coco(BOX)}, 'without a lesion: 1 of 2 frames, such as "b"'),
        (
            {"t.json": coco(BOX, BOX | {"image_id": 2}, images=["a.png", "b.png", "c.png"])},
            "naming no frame: 1",
        ),
        ({"a.xml": voc((21, 11, 60, 40)), "frames.csv": "frame,lesions\nb,0"}, ""),
        ({"t.json": coco(BOX), "labels/a.txt": YOLO_BOX}, "The same objects are in"),
    ],
)
def test_frames_without_a_lesion(tmp_path, files, note):
    frames = source(tmp_path, files)
    assert (lesions(frames["a"]), lesions(frames["b"])) == (ONE, [])
    assert note in warnings(frames)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.xml": voc((21, 11, 60, 40))}, "images/b.png has no"),
        ({"a.json": labelme()}, "images/b.png has no"),
        ({"bbox/a.txt": "polyp 20 10 60 40"}, "images/b.png has no"),
        ({"t.json": coco(BOX, images=["a.png"])}, "images/b.png has no"),
        ({"labels/a.txt": YOLO_BOX, "images/test/c.png": None}, "test/c.png has no"),
        ({"labels/a.txt": YOLO_BOX, "labels/bb.txt": YOLO_BOX}, "labels/bb.txt is named after no frame"),
        ({"labels/x.txt": YOLO_BOX}, "labels/x.txt is named after no frame"),
        ({"t.json": coco(BOX, images=["x.png"])}, 'there is no frame "x.png"'),
        ({"t.json": coco(BOX), "u.json": coco({"bbox": [90, 10, 40, 30]})}, 'different truth for "a"'),
        ({"t.json": coco(BOX), "frames.csv": "frame,lesions\na,2"}, '"lesions" is 2'),
    ],
)
def test_missing_truth_is_not_taken_for_no_lesion(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        source(tmp_path, files)


def test_notes_and_metadata_are_no_truth(tmp_path):
    files = {"a.txt": "Sessile, 5 mm", "a.json": {"age": 60}, "a.xml": "<exam/>", "a.png": None}
    assert [
        frame.truth for frame in read_source(put(tmp_path, files), options=ReadOptions(as_given=True))
    ] == [None]
