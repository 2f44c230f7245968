"""From strokes to lesions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.measure import points_in_poly

from scoring.errors import InputError
from scoring.rules.lesions import find_lesions
from scoring.rules.outlines import apply_strokes, inside, instance_runs
from tests.support.outlining import rectangle, stroke

BLANK = np.zeros((60, 80), np.uint16)
ROWS, COLUMNS = np.indices(BLANK.shape)


def areas(start, *strokes):
    return sorted(lesion.area for lesion in apply_strokes(start, strokes).lesions)


def add(*sides):
    return stroke("add", rectangle(*sides))


def cut(*sides):
    return stroke("cut", rectangle(*sides))


@pytest.fixture
def touching():
    """Two lesions of 200 px side by side, and one of 100 px apart."""
    labels = BLANK.copy()
    labels[10:30, 10:20], labels[10:30, 20:30], labels[45:55, 10:20] = 1, 2, 3
    return labels


@given(st.integers(0, 10**6))
def test_a_polygon_marks_the_pixels_whose_centres_it_holds(seed):
    random = np.random.default_rng(seed)
    angles = (np.arange(12) + random.uniform(0, 1, 12)) * np.pi / 6
    star = random.uniform(0, 70, 2) + random.uniform(3, 60, (12, 1)) * np.c_[np.cos(angles), np.sin(angles)]
    centres = np.c_[COLUMNS.ravel(), ROWS.ravel()] + 0.5
    expected = points_in_poly(centres, star).reshape(BLANK.shape)
    assert (inside(star, (80, 60)) == expected).all()
    assert (inside(star[::-1], (80, 60)) == expected).all()


def test_fractions_decide_a_pixel():
    assert areas(BLANK, add(10.49, 10.49, 20.51, 20.51)) == [121]
    assert areas(BLANK, add(10.51, 10.51, 20.49, 20.49)) == [81]


def test_a_stroke_that_overshoots_or_crosses_itself_is_filled():
    assert areas(BLANK, stroke("add", rectangle(10, 10, 30, 30) * 2)) == [400]
    eight = [(0, 10), (20, 10), (20, 50), (40, 50), (40, 30), (0, 30)]
    assert areas(BLANK, stroke("add", eight)) == [800]


def test_the_crossed_ends_of_a_stroke_make_no_second_lesion():
    crossed = [(79, 27), (40, 32), (30, 55), (5, 55), (5, 5), (30, 5), (40, 28), (79, 33)]
    assert len(find_lesions(inside(crossed, (80, 60))).lesions) == 2
    assert len(areas(BLANK, stroke("add", crossed))) == 1


def test_a_stroke_may_leave_the_frame():
    assert areas(BLANK, add(-500, -500, 10, 10), add(70, 50, 9e5, 9e5)) == [100, 100]
    arch = [(0, 10), (0, -9), (30, -9), (30, 10), (20, 10), (20, -1), (10, -1), (10, 10)]
    assert areas(BLANK, stroke("add", arch)) == [100, 100]
    assert areas(BLANK, add(-9, -9, 99, 99)) == [80 * 60]
    assert areas(BLANK, add(90, 0, 99, 50), add(0, -30, 50, -1), stroke("remove", [(-1, 70)])) == []


def test_a_speck_is_no_lesion_and_does_not_come_back():
    assert areas(BLANK, add(0, 0, 7, 7)) == []
    assert areas(BLANK, add(0, 0, 10, 5)) == [50]
    assert areas(BLANK, add(0, 0, 30, 10), cut(2, 0, 30, 10), add(2, 0, 12, 10)) == [100]


def test_cutting_splits_and_hollows_and_adding_joins():
    split = [add(0, 0, 30, 10), cut(10, 0, 12, 10)]
    assert areas(BLANK, *split) == [100, 180]
    assert areas(BLANK, *split, add(9, 0, 13, 1)) == [282]
    assert areas(BLANK, *split, stroke("remove", [(29.5, 9.5)])) == [100]
    assert areas(BLANK, *split, stroke("remove", [(11, 5)])) == [100, 180]
    assert areas(BLANK, add(0, 0, 30, 30), cut(10, 10, 20, 20)) == [800]
    assert areas(BLANK, *split, stroke("clear"), add(40, 40, 50, 50)) == [100]


def test_what_is_not_touched_stays_exactly(touching):
    assert (apply_strokes(touching, []).labels == touching).all()
    after = apply_strokes(touching, [cut(10, 45, 12, 55)]).labels
    touching[45:55, 10:12] = 0
    assert (after == touching).all()


def test_touching_lesions_stay_apart(touching):
    assert areas(touching, add(25, 10, 35, 30)) == [100, 200, 300]
    assert areas(touching, add(18, 5, 30, 15)) == [100, 200, 260]
    assert areas(touching, stroke("remove", [(25, 15)])) == [100, 200]
    assert areas(touching, add(10, 25, 20, 50)) == [200, 450]


def test_the_editor_gets_every_pixel(touching):
    rebuilt = BLANK.copy()
    for row, first, stop, instance in instance_runs(touching):
        rebuilt[row, first:stop] = instance
    assert (apply_strokes(rebuilt, []).labels == touching).all()
    assert instance_runs(BLANK) == []


def test_an_endless_stroke_is_refused():
    with pytest.raises(InputError, match="too long"):
        inside([(n, 60 * (n % 2)) for n in range(2000)], (80, 60))
