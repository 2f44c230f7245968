"""Our pixels are pycocotools' own."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from pycocotools import mask

from scoring.errors import InputError
from scoring.files.shapes import rle
from scoring.files.shapes.drawing import draw
from scoring.files.shapes.parts import Polygon
from scoring.files.shapes.shape import Category, Shape
from tests.support.annotations import encoded


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=6)), st.sampled_from([1, 50]))
def test_any_mask_survives_its_encoding(small, zoom):
    marked = small.repeat(zoom, 0).repeat(zoom, 1)
    own, size = encoded(marked), marked.shape[::-1]
    left, top, right, bottom = bounds = rle.checked_bounds(own["counts"], size)
    assert [left, top, right - left, bottom - top] == mask.toBbox(own).tolist()
    assert np.array_equal(rle.decode(own["counts"], size, bounds), marked[top:bottom, left:right])


def test_polygons_mark_what_pycocotools_marks():
    for vertices in np.random.default_rng(0).uniform(0, (90, 60), (40, 7, 2)):
        (patch,) = draw([(Shape("", [Polygon(vertices)], Category()), (90, 60))])
        whole = np.zeros((60, 90), bool)
        whole[patch.slices] = patch.marked
        (expected,) = mask.frPyObjects([vertices.ravel().tolist()], 60, 90)
        assert mask.iou([encoded(whole)], [expected], [0]) > 0.995


@pytest.mark.parametrize(
    "counts",
    [
        [4, 4],
        [4, 4, 4],
        [10, -1],
        [4, "5"],
        [2**70],
        [4.5, 4.5],
        [],
        "",
        "4",
        "9P",
        "4O6",
        "9é",
        "o" * 30 + "0",
    ],
)
def test_runs_that_do_not_fill_their_image_are_refused(counts):
    with pytest.raises(InputError, match="Encode the mask again"):
        rle.checked_bounds(counts, (3, 3))
