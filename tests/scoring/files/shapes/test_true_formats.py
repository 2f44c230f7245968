"""Each format as truth, as its tools write it."""

import numpy as np
import pytest

from scoring.errors import InputError
from tests.support.annotations import (
    SQUARE,
    TRIANGLE,
    coco,
    drawn,
    encoded,
    labelme,
    lesions,
    marks,
    png_text,
    source,
    voc,
    warnings,
)

BOX = marks((20, 10, 60, 40))
PLAIN_RLE = {"size": [100, 200], "counts": [2010, *[30, 70] * 39, 30, 14060]}
YOLO_BOX = "0 0.2 0.25 0.2 0.3\n"
ROBOFLOW_POLYGON = "".join(
    f"<{'xy'[at % 2]}{at // 2 + 1}>{n}</{'xy'[at % 2]}{at // 2 + 1}>" for at, n in enumerate(TRIANGLE)
)


def in_voc(text):
    return {"Annotations/a.xml": text, "Annotations/b.xml": voc()}


def in_labelme(*shapes):
    return {"images/a.json": labelme(*shapes), "images/b.json": labelme()}


SAME_BOX = {
    "COCO box": ("boxes", {"t.json": coco({"bbox": [20, 10, 40, 30], "segmentation": []})}),
    "COCO box in text": ("boxes", {"t.json": coco({"bbox": [20, 10, "40.0", "30.0"]})}),
    "COCO box with two vertices": (
        "boxes",
        {"t.json": coco({"bbox": [20, 10, 40, 30], "segmentation": [[1, 2, 3, 4]]})},
    ),
    "COCO corners as a polygon": ("boxes", {"t.json": coco({"segmentation": [SQUARE]})}),
    "COCO flat polygon": (
        "polygons",
        {"t.json": coco({"segmentation": [*SQUARE, 20, 20], "bbox": [0, 0, 9, 9]})},
    ),
    "COCO pairs": ("boxes", {"t.json": coco({"segmentation": np.reshape(SQUARE, (4, 2)).tolist()})}),
    "COCO RLE": ("mask", {"t.json": coco({"segmentation": encoded(BOX)})}),
    "COCO plain RLE": ("mask", {"t.json": coco({"segmentation": PLAIN_RLE, "iscrowd": 1})}),
    "COCO RLE at half size": ("mask", {"t.json": coco({"segmentation": encoded(BOX[::2, ::2])})}),
    "COCO at twice the size": ("boxes", {"t.json": coco({"bbox": [40, 20, 80, 60]}, size=(400, 200))}),
    "YOLO": ("boxes", {"labels/a.txt": YOLO_BOX, "labels/b.txt": "", "README.txt": "Version 1 2 3"}),
    "YOLO beside frames": ("boxes", {"images/a.txt": YOLO_BOX, "images/classes.txt": "polyp"}),
    "YOLO from Windows": ("boxes", {"labels/A.TXT": "0\t0,2\t0,25\t0,2\t0,3\r\n\r\n".encode("utf-16")}),
    "YOLO with commas": ("boxes", {"labels/a.txt": "\ufeff0.0,0.2,0.25,2e-1,0.3"}),
    "YOLO with a name": ("boxes", {"labels/a.txt": "flat polyp 0.2 0.25 0.2 0.3"}),
    "YOLO with a track": ("boxes", {"labels/a.txt": "0 0.2 0.25 0.2 0.3 7"}),
    "YOLO segment": ("polygons", {"labels/a.txt": "0 .1 .1 .3 .1 .3 .4 .1 .4 .1 .2"}),
    "YOLO OBB": ("boxes", {"labels/a.txt": "0 .1 .1 .3 .1 .3 .4 .1 .4"}),
    "PolypGen": ("boxes", {"bbox/a_mask.txt": "polyp 20 10 60 40\n", "bbox/b_mask.txt": ""}),
    "LDPolypVideo": ("boxes", {"Annotations/a.txt": "1\n20 10 60 40\n", "Annotations/b.txt": "0\n"}),
    "VOC": ("boxes", in_voc(voc((21, 11, 60, 40)))),
    "VOC from CVAT": ("boxes", in_voc(voc((20.0, 10.2, 59.9, 40.0)))),
    "VOC of size 0": ("boxes", in_voc(voc((21, 11, 60, 40), size=(0, 0)))),
    "VOC in a namespace": (
        "boxes",
        in_voc(voc((21, 11, 60, 40)).replace("<annotation", '<annotation xmlns="x"')),
    ),
    "VOC with a part": (
        "boxes",
        in_voc(voc((21, 11, 60, 40, "<part><bndbox><xmin>1</xmin></bndbox></part>"))),
    ),
    "labelme polygon": ("polygons", in_labelme(drawn("polygon", [*SQUARE, 20, 20]))),
    "labelme rectangle from below": ("boxes", in_labelme(drawn("rectangle", [60, 10, 20, 40]))),
    "labelme rectangle of four": ("boxes", in_labelme(drawn("rectangle", SQUARE))),
    "labelme mask": ("mask", in_labelme(drawn("mask", [15, 5, 64, 44], mask=png_text(BOX[5:45, 15:65])))),
    "labelme with a keypoint": (
        "boxes",
        in_labelme(drawn("point", [1, 1], group_id=0), drawn("rectangle", SQUARE, group_id=0)),
    ),
}


@pytest.mark.parametrize("case", SAME_BOX)
def test_one_box_in_every_spelling(tmp_path, case):
    form, files = SAME_BOX[case]
    frames = source(tmp_path, files)
    assert np.array_equal(frames["a"].truth.labels, BOX)
    assert (frames["a"].form, lesions(frames["a"]), lesions(frames["b"])) == (form, [(1200, 40, 25)], [])


def test_circles_and_roboflows_polygons(tmp_path):
    files = {
        "a.json": labelme(drawn("circle", [50, 50, 62, 66])),
        "b.xml": voc((101, 21, 160, 80, f"<polygon>{ROBOFLOW_POLYGON}</polygon>")),
    }
    frames = source(tmp_path, files)
    assert lesions(frames["a"]) == [pytest.approx((400 * np.pi, 50, 50), rel=0.01)]
    assert lesions(frames["b"]) == [pytest.approx((1800, 120, 40), rel=0.02)]
    assert warnings(frames) == ""


def test_difficult_objects_count_and_are_named(tmp_path):
    frames = source(tmp_path, in_voc(voc((0, 0, 10, 10, "<difficult>1</difficult>"))))
    assert lesions(frames["a"]) == [(100, 5, 5)]
    assert 'though "difficult": 1 objects, such as Annotations/a.xml, object 1' in warnings(frames)


def test_a_vertex_on_the_bottom_edge_is_no_track_id(tmp_path):
    frames = source(tmp_path, {"labels/a.txt": "0 0 0.5 0.1 0.5 0.1 1 0 1"})
    assert lesions(frames["a"]) == [(1000, 10, 75)]


def test_roboflows_splits_and_its_spare_class(tmp_path):
    names = [f"f_jpg.rf.{digit * 32}.jpg" for digit in "12"]
    classes = [
        {"id": 0, "name": "polyps", "supercategory": "none"},
        {"id": 1, "name": "polyp", "supercategory": "polyps"},
    ]
    files = {
        f"{split}/_annotations.coco.json": coco({"bbox": [x, 10, 10, 10]}, categories=classes, images=[name])
        for split, name, x in zip(("train", "valid"), names, (20, 50), strict=True)
    }
    frames = source(tmp_path, files, [f"train/{names[0]}", f"valid/{names[1]}"], ask=True)
    assert [lesions(frame) for frame in frames.values()] == [[(100, 25, 15)], [(100, 55, 15)]]


@pytest.mark.parametrize(
    ("frame", "file"),
    [
        ("Image/{}/1.jpg", "Annotation/{}/1.xml"),
        ("00{0}_frames/00{0}_7.jpg", "00{0}_annotations/00{0}_7.xml"),
    ],
    ids=["KUMC", "REAL-Colon"],
)
def test_voc_in_folders_by_video(tmp_path, frame, file):
    files = {file.format(1): voc((21, 11, 60, 40, "<unique_id>001_1</unique_id>")), file.format(2): voc()}
    frames = source(tmp_path, files, [frame.format(1), frame.format(2)])
    assert [lesions(frame) for frame in frames.values()] == [[(1200, 40, 25)], []]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"labels/a.txt": "0 40 25 40 30"}, "a.txt, line 1 has coordinates over 1"),
        ({"labels/a.txt": "0 0.2 0.25 0.2"}, "line 1 has 3 numbers"),
        ({"labels/a.txt": "0.93 polyp"}, 'line 1 is "0.93 polyp"'),
        ({"labels/a.txt": "0 0.2 nan 0.2 0.3"}, "A YOLO line is"),
        ({"labels/a.txt": "2\n20 10 60 40"}, 'the count "2", but lists 1'),
        ({"labels/a.txt": "0 .6 .6 .9 .9\n0 .7 .1 .8 .4"}, "look like xmin, ymin, xmax and ymax"),
        ({"labels/a.txt": "0 0 0 .3 .3\n0 .5 .05 .2 .4"}, "look like the top-left corner's"),
        ({"labels/a.txt": YOLO_BOX, "data.yaml": "kpt_shape: [2, 2]"}, "data.yaml describes keypoints"),
        (
            {"t.json": coco({"bbox": [120, 60, 160, 90]}, {"bbox": [150, 10, 190, 30]})},
            "look like xmin, ymin",
        ),
        ({"t.json": coco({"bbox": [0.1, 0.1, 0.5, 0.5]})}, "look normalised"),
        ({"t.json": coco({"bbox": [300, 10, 40, 30]})}, "annotation 1 lies off its frame"),
        ({"t.json": coco({"bbox": [20, 10, 40, 30], "image_id": 9})}, 'image_id "9" is not in "images"'),
        ({"t.json": coco({"segmentation": PLAIN_RLE | {"size": [200, 100]}})}, "image of 100×200"),
        ({"t.json": coco({"segmentation": [[1, 2, 3, 4, 5]]})}, "an x and a y for each point"),
        ({"t.json": '{"images": ['}, "t.json, line 1, column 13"),
        ({"t.json": [{"image_id": "a", "bbox": [1, 2, 3, 4]}]}, "a model's results"),
        ({"annotations.xml": "<annotations><image/></annotations>"}, "in CVAT's own format"),
        (in_voc(voc((60, 11, 21, 40))), "a.xml, object 1: the box is -38 wide"),
        (in_voc(voc(("left", 11, 21, 40))), '"xmin" is "left"'),
        (in_voc(voc()[:-5]), "a.xml is not valid XML"),
        (in_voc("<annotation><object><robndbox/></object></annotation>"), 'no "bndbox"'),
        (in_labelme(drawn("point", [5, 5])), "shape 1 is a point, which has no area"),
        (in_labelme(drawn("linestrip", SQUARE)), "shape 1 is a line"),
        (in_labelme(drawn("cuboid", SQUARE)), '"shape_type" is "cuboid"'),
        (in_labelme(drawn("mask", SQUARE, mask="AAAA")), "not a PNG image"),
    ],
)
def test_files_that_would_be_misread_are_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        source(tmp_path, files)
