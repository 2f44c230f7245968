import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from scoring.rules.boxes import BOX_RULES, count_boxes
from scoring.rules.frames import FrameSet
from scoring.rules.lesions import find_lesions


def counted(lesions, boxes, as_runs=False):
    """(TP, FP) under each rule, for one frame of rectangular lesions beside a lesion-free one."""
    marked = np.zeros((100, 200), bool)
    for x, y, width, height in lesions:
        marked[y : y + height, x : x + width] = True
    truth = find_lesions(marked)
    frames = FrameSet.build([0, len(truth.lesions)])
    found = count_boxes(
        frames,
        lambda _: truth.runs if as_runs else truth.labels,
        np.ones(len(boxes), np.intp),
        np.array(boxes, float).reshape(-1, 4),
    )
    assert all(one.tn.tolist() == [[1, 0]] for one in found.values())
    return [(found[rule].tp.sum(), found[rule].fp.sum()) for rule in BOX_RULES]


def test_a_loose_box_holds_the_centre_and_overlaps_little():
    lesion = (10, 10, 20, 20)
    assert counted([lesion], [(10, 10, 100, 80)]) == [(1, 0), (0, 1), (0, 1)]
    assert counted([lesion], [(10, 10, 40, 40)]) == [(1, 0), (1, 0), (0, 1)]
    assert counted([lesion], [(10, 10, 40, 20)], as_runs=True) == [(1, 0), (1, 0), (1, 0)]
    assert counted([lesion], [(20.5, 10, 9.5, 20)]) == [(0, 1), (1, 0), (0, 1)]
    assert counted([lesion], []) == [(0, 0)] * 3


def test_a_box_finds_one_lesion_and_a_second_box_on_it_adds_nothing():
    lesions = [(10, 10, 20, 20), (50, 10, 30, 30)]
    assert counted(lesions, [(0, 0, 200, 100)])[0] == (1, 0)
    assert counted(lesions, [lesions[0], lesions[0]]) == [(1, 0)] * 3
    assert counted(lesions, [(0, 0, 200, 100), lesions[0]])[0] == (2, 0)


rectangles = st.tuples(st.integers(0, 60), st.integers(0, 60), st.integers(8, 40), st.integers(8, 40))


@given(rectangles, rectangles)
def test_overlap_is_that_of_the_pixels(lesion, box):
    one, other = (
        {(x + i, y + j) for i in range(width) for j in range(height)} for x, y, width, height in (lesion, box)
    )
    iou = len(one & other) / len(one | other)
    assert [tp for tp, _ in counted([lesion], [box])[1:]] == [iou >= 0.25, iou >= 0.5]
