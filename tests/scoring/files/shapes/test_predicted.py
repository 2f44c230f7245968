"""Each format as a model's predictions."""

import io

import numpy as np
import pytest
from PIL import Image

from scoring.ambiguity import Ambiguous
from scoring.errors import InputError
from scoring.files.options import ReadOptions
from scoring.files.predictions import read_predictions
from scoring.rules.frames import FrameSet
from scoring.rules.ground_truth import GroundTruth
from tests.support.annotations import (
    FRAMES,
    SIZE,
    SQUARE,
    TRIANGLE,
    coco,
    drawn,
    encoded,
    labelme,
    marks,
    points,
    predicted,
    put,
    voc,
)

RESULT, CENTRE = {"image_id": "a", "score": 0.9}, [(0, 40, 25)]
YOLO = "0 0.2 0.25 0.2 0.3 0.9\n0 0.8 0.8 0.1 0.1 0.3\n"
CVAT_SCORE = "<attributes><attribute><name>score</name><value>0.3</value></attribute></attributes>"
SCORED_BOXES = {
    "YOLO": {"labels/a.txt": YOLO},
    "YOLO tracks": {"a.txt": "0 0.2 0.25 0.2 0.3 0.9 1\n0 0.8 0.8 0.1 0.1 0.3\n"},
    "YOLO OBB": {"a.txt": "0 .2 .1 .3 .25 .2 .4 .1 .25 0.9\n0 .5 .5 .6 .5 .6 .6 .5 .6 0.3"},
    "scored corners": {"a.txt": "polyp 0.9 20 10 60 40\npolyp 100 50 120 70 0.3"},
    "VOC": {"a.xml": voc((21, 11, 60, 40, "<confidence>0.9</confidence>"), (1, 1, 9, 9, CVAT_SCORE))},
    "labelme": {
        "a.json": labelme(drawn("rectangle", SQUARE, score=0.9), drawn("rectangle", [1, 1, 9, 9], score=0.3))
    },
    "Ultralytics OBB": {"p.json": [RESULT | {"poly": SQUARE}, RESULT | {"poly": SQUARE, "score": 0.3}]},
    "beside pictures": {"labels/a.txt": YOLO, "a.jpg": None, "b.jpg": None, "args.yaml": "conf: 0.25"},
    "beside a log and the truth": {"labels/a.txt": YOLO, "results.csv": "epoch,loss\n1,2", "t.json": coco()},
}


@pytest.mark.parametrize("case", SCORED_BOXES)
def test_a_box_gives_its_centre(tmp_path, case):
    found = predicted(tmp_path, SCORED_BOXES[case])
    assert (points(found), found.kind, found.threshold) == (CENTRE, "boxes", 0.5)
    assert found.boxes.round(6).tolist() == [[20, 10, 40, 30]]


@pytest.mark.parametrize(
    ("kind", "files"),
    [
        ("polygons", {"r.json": [RESULT | {"segmentation": [TRIANGLE]}]}),
        ("polygons", {"r.json": [RESULT | {"segmentation": [TRIANGLE], "bbox": [0, 0, 0, 0]}]}),
        ("polygons", {"a.txt": "0 .5 .2 .8 .2 .5 .8 0.9\n0 0.8"}),
        ("polygons", {"a.txt": "0 .5 .2 .8 .2 .5 .8 0.9 3"}),
        ("polygons", {"a.json": labelme(drawn("polygon", np.multiply(TRIANGLE, 2)), size=(400, 200))}),
        ("masks", {"r.json": [RESULT | {"segmentation": encoded(marks((55, 15, 65, 25), size=(100, 50)))}]}),
        ("points", {"a.json": labelme(drawn("point", [120, 40]))}),
    ],
)
def test_an_outline_gives_its_centroid(tmp_path, kind, files):
    found = predicted(tmp_path, files)
    assert (found.kind, found.boxes, found.frame.tolist()) == (kind, None, [0])
    assert found.xy[0] == pytest.approx((120, 40), abs=0.4)


def test_each_region_of_an_object_gives_a_point(tmp_path):
    ring = marks((20, 10, 60, 40), (100, 50, 101, 51)) & ~marks((30, 20, 50, 30))
    results = [RESULT | {"segmentation": encoded(mask)} for mask in (ring, marks())]
    found = predicted(tmp_path, {"r.json": [*results, results[0] | {"score": 0.1}]})
    assert (points(found), found.outside) == ([*CENTRE, (0, 100.5, 50.5)], 1)
    assert [len(frame) for _, frame, _ in found.sweep] == [4, 2, 2]


def test_a_box_beside_an_outline_is_what_is_scored(tmp_path):
    found = predicted(
        tmp_path, {"r.json": [RESULT | {"bbox": [100, 20, 60, 60], "segmentation": [TRIANGLE]}]}
    )
    assert points(found) == [(0, 130, 50)]
    assert any('remove "bbox"' in note for note in found.notes)


def test_classes_are_chosen_by_number_or_name(tmp_path):
    files = {"a.txt": "0 0.2 0.25 0.2 0.3\n1 0.8 0.8 0.1 0.1", "data.yaml": "names: [polyp, tool, bubble]"}
    assert len(points(predicted(tmp_path, files))) == 2
    assert points(predicted(tmp_path, files, labels=("0",))) == CENTRE
    assert points(predicted(tmp_path, files, labels=("bubble",))) == []
    with pytest.raises(Ambiguous) as raised:
        predicted(tmp_path, files, ask=True)
    first = raised.value.choices[0]
    assert first.previews[0].boxes.round(6).tolist() == [[20, 10, 40, 30]]
    assert points(predicted(tmp_path, files, ask=True, **first.options)) == CENTRE


def test_masks_and_tables_come_before_label_files(tmp_path):
    files = {"labels/a.txt": YOLO, "found.csv": "frame,x,y\nb,7,8"}
    assert points(predicted(tmp_path, files)) == [(1, 7, 8)]
    Image.fromarray(marks((0, 0, 10, 10))).convert("RGB").save(mask := io.BytesIO(), "PNG")
    masks = dict.fromkeys(("a_pred.png", "b_pred.png"), mask.getvalue())
    assert points(predicted(tmp_path, masks)) == [(0, 5, 5), (1, 5, 5)]


def test_frames_without_a_file_have_no_detection(tmp_path):
    assert 'no detection: 1 of 2 frames, such as "b"' in " ".join(predicted(tmp_path, {"a.txt": YOLO}).notes)
    assert points(predicted(tmp_path, {"a.txt": "", "b.txt": ""})) == []


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": YOLO, "bb.txt": YOLO}, "bb.txt is named after no frame"),
        ({"a.txt": YOLO, "a.xml": voc()}, "several files"),
        ({"a.txt": YOLO, "a_pred.txt": YOLO}, 'both for the frame "a"'),
        ({"a.txt": "0 0.9 0.5 0.5 0.2 0.2\n0 0.95 0.4 0.4 0.1 0.1"}, "score comes before them"),
        ({"a.txt": "0 0.2 0.25 0.2 0.3 87\n0 0.8 0.8 0.1 0.1 31"}, "like percentages"),
        ({"a.txt": "0 100 20 160 20 100 80"}, "coordinates over 1"),
        ({"a.json": labelme(drawn("line", [1, 1, 9, 9]))}, "is a line"),
        (
            {"r.json": [RESULT | {"segmentation": [np.add(TRIANGLE, 900).tolist()]}]},
            "is off the 200×100 frame",
        ),
        ({"r.json": [RESULT | {"segmentation": encoded(marks((0, 0, 9, 9)).T)}]}, "image of 100×200"),
    ],
)
def test_files_that_would_be_misread_are_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        predicted(tmp_path, files)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("net.onnx", b"\x08\x07\x12", "Run the network on the frames"),
        ("a.txt", YOLO, "YOLO's file for one frame"),
        ("a.xml", voc(), "Pascal VOC's file for one frame"),
        ("a.json", labelme(), "labelme's file for one frame"),
    ],
)
def test_one_file_of_another_kind_is_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_predictions(put(tmp_path, {name: content}) / name, FRAMES)


def test_ultralytics_ids_beside_a_file_that_numbers_images_otherwise(tmp_path):
    frames, result = {"1": SIZE, "2": SIZE}, {"image_id": 1, "bbox": [20, 10, 40, 30], "score": 0.9}
    put(tmp_path, {"t.json": coco(images=["1.png", "2.png"])})
    assert points(predicted(tmp_path, {"r.json": [result | {"file_name": "1.png"}]}, frames)) == CENTRE

    def read(lesions, **options):
        truth = GroundTruth(FrameSet.build(lesions), lambda _: marks((20, 10, 60, 40)).astype(np.uint16))
        path = put(tmp_path, {"r.json": [result]}) / "r.json"
        return points(read_predictions(path, frames, options=ReadOptions(**options), truth=truth))

    with pytest.raises(Ambiguous, match="ids in r\\.json are frames' names") as raised:
        read([1, 0])
    assert [read([1, 0], **choice.options) for choice in raised.value.choices] == [CENTRE, [(1, 40, 25)]]
    assert read([0, 1]) == read([1, 0], as_given=True) == [(1, 40, 25)]


def test_roboflows_original_names(tmp_path):
    file = coco({"bbox": [20, 10, 40, 30], "score": 0.9}, images=["renamed.jpg"])
    file["images"][0]["extra"] = {"name": "a.png"}
    assert points(predicted(tmp_path, {"r.json": file})) == CENTRE
