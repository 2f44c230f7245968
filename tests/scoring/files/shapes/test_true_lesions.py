"""Each annotated object is a lesion."""

import pytest

from tests.support.annotations import SQUARE, coco, drawn, encoded, labelme, lesions, marks, source, warnings

OTHER = [120, 10, 160, 10, 160, 40, 120, 40]


def of_boxes(tmp_path, *boxes):
    frames = source(tmp_path, {"t.json": coco(*({"bbox": list(box)} for box in boxes))})
    return frames["a"], warnings(frames)


def test_touching_boxes_stay_apart(tmp_path):
    frame, _ = of_boxes(tmp_path, (60, 10, 40, 30), (20, 10, 40, 30))
    assert lesions(frame) == [(1200, 40, 25), (1200, 80, 25)]


def test_overlapping_boxes_each_keep_their_centre(tmp_path):
    frame, said = of_boxes(tmp_path, (20, 10, 40, 30), (30, 10, 40, 30))
    assert [frame.truth.labels[25, x] for x in (20, 40, 44, 45, 50, 69)] == [1, 1, 1, 2, 2, 2]
    assert "annotation 2 overlaps t.json, annotation 1 by 75%" in said


def test_small_boxes_survive_their_overlap(tmp_path):
    frame, _ = of_boxes(tmp_path, (20, 10, 8, 8), (24, 10, 8, 8))
    assert [area for area, _, _ in lesions(frame)] == [48, 48]


def test_a_box_inside_another_is_kept_whole(tmp_path):
    frame, _ = of_boxes(tmp_path, (30, 20, 10, 10), (20, 10, 40, 30))
    assert [area for area, _, _ in lesions(frame)] == [1100, 100]


def test_a_box_that_is_cut_in_two_is_still_one_lesion(tmp_path):
    frame, _ = of_boxes(tmp_path, (20, 30, 100, 10), (80, 20, 20, 30))
    assert len(lesions(frame)) == 2


def test_what_adds_no_lesion_is_named(tmp_path):
    halves = (100, 10, 20, 30), (120, 10, 20, 30), (100, 10, 40, 30)
    frame, said = of_boxes(tmp_path, (20, 10, 40, 30), (21, 10, 40, 30), *halves, (5, 80, 5, 5), (9, 9, 0, 0))
    assert lesions(frame) == [(1200, 40, 25), (600, 110, 25), (600, 130, 25)]
    for part in (
        "2 repeats t.json, annotation 1",
        "5 is wholly covered",
        "25 px at (7, 82)",
        "7 marks no pixel",
    ):
        assert part in said


def test_a_box_is_cut_at_the_edge(tmp_path):
    frame, said = of_boxes(tmp_path, (180, -10, 40, 30))
    assert lesions(frame) == [(400, 190, 10)]
    assert "Cut off at the frame's edge: 1 of 1" in said


@pytest.mark.parametrize(
    "files",
    [
        {"t.json": coco({"segmentation": [SQUARE, OTHER, [0, 90, 3, 90, 3, 93]]})},
        {
            "a.json": labelme(drawn("polygon", SQUARE, group_id=0), drawn("polygon", OTHER, group_id=0)),
            "b.json": labelme(),
        },
    ],
    ids=["COCO", "labelme"],
)
def test_the_parts_of_one_object_are_one_lesion(tmp_path, files):
    frames = source(tmp_path, files)
    assert lesions(frames["a"]) == [(2400, 90, 25)]
    assert "2 separate parts. Together they are one lesion" in warnings(frames)


def test_each_region_of_a_crowd_is_a_lesion(tmp_path):
    crowd = {"segmentation": encoded(marks((20, 10, 60, 40), (120, 10, 160, 40))), "iscrowd": 1}
    assert lesions(source(tmp_path, {"t.json": coco(crowd)})["a"]) == [(1200, 40, 25), (1200, 140, 25)]
