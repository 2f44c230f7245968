"""Regions found from runs, against SciPy's labelling of every pixel."""

import numpy as np
import pytest
from scipy import ndimage

from scoring.errors import InputError
from scoring.rules.centroids import Detector, find_centroids
from scoring.rules.lesions import find_lesions, lesions_by_number
from scoring.rules.masks.mask import Mask
from scoring.rules.masks.scales import soft_scale
from scoring.rules.masks.stats import stats_of
from scoring.rules.regions import MAX_REGIONS, enclosed, find_regions

EIGHT = np.ones((3, 3))


def blurred_noise(rng):
    values = ndimage.gaussian_filter(rng.random(rng.integers(1, 50, 2)), rng.choice([0, 0.7, 3]))
    return (values - values.min()) / (np.ptp(values) or 1)


def by_scipy(marked):
    labels, count = ndimage.label(marked, EIGHT)
    centres = np.reshape(ndimage.center_of_mass(marked, labels, range(1, count + 1)), (-1, 2))
    return labels, centres[:, ::-1] + 0.5


def assert_as_scipy(marked):
    (labels, centroids), found = by_scipy(marked), find_regions(marked)
    assert np.array_equal(found.labels.to_array(), labels)
    assert np.array_equal(found.labels[tuple(np.indices(marked.shape).reshape(2, -1))], labels.ravel())
    assert np.array_equal(found.areas, np.bincount(labels.ravel())[1:])
    assert np.array_equal(found.centroids, centroids)


def test_random_masks():
    rng = np.random.default_rng(0)
    for _ in range(300):
        assert_as_scipy(blurred_noise(rng) > rng.uniform(-0.1, 1.1))


@pytest.mark.parametrize("turns", range(4))
def test_shapes_whose_branches_join_late(turns):
    rows, columns = np.mgrid[-60:61, -60:61]
    spiral = (np.hypot(rows, columns) - np.arctan2(rows, columns) * 3 / np.pi) % 6 < 2
    comb = (columns % 2 == 0) & (rows > (columns * 37) % 50) | (rows == 60)
    for marked in (spiral, comb, (rows + columns) % 2 == 0, abs(columns) == 60):
        assert_as_scipy(np.rot90(marked, turns))


def test_specks_leave_the_label_image():
    rng = np.random.default_rng(1)
    for _ in range(50):
        marked = blurred_noise(rng) > 0.6
        labels, _ = by_scipy(marked)
        large = marked & (np.bincount(labels.ravel())[labels] >= 50)
        assert np.array_equal(find_lesions(marked).labels, by_scipy(large)[0])


def detections(*maps):
    masks = [Mask("map", values) for values in maps]
    detector = Detector(soft_scale([stats_of(mask, predicted=True) for mask in masks]), 0.5, sweep=True)
    for mask in masks:
        detector.add(find_centroids(mask, detector.scale, 0.5, detector.thresholds), mask.size)
    return detector.detections()


def test_each_threshold_of_a_sweep_is_a_cut_of_the_whole_map():
    rng = np.random.default_rng(2)
    maps = [(blurred_noise(rng) * 255).astype(np.uint8) for _ in range(10)]
    sweep = detections(*maps).sweep
    assert len(sweep) == 19
    for threshold, _, xy in sweep:
        expected = [by_scipy(values >= round(threshold * 255, 9))[1] for values in maps]
        assert xy == pytest.approx(np.vstack(expected), abs=1e-12)


def test_noise_drops_a_threshold_of_the_sweep_but_not_the_declared_one():
    dots = np.zeros((2 * MAX_REGIONS + 2, 1))
    dots[::2] = 0.12
    found = detections(np.array([[0.9]]), dots)
    assert [threshold for threshold, _, _ in found.sweep[:2]] == [0.15, 0.2]
    assert "the thresholds 0.05, 0.1." in found.notes[-1]
    with pytest.raises(InputError, match="10,001 separate regions"):
        detections(dots * 5)


def test_regions_of_different_numbers_stay_apart():
    rng = np.random.default_rng(0)
    for _ in range(200):
        numbers = rng.choice([0, 0, 1, 2, 700], rng.integers(1, 14, 2))
        expected = np.zeros(numbers.shape, int)
        for number in (1, 2, 700):
            own = ndimage.label(numbers == number, np.ones((3, 3)))[0]
            expected += np.where(own, own + expected.max(), 0)
        in_reading_order = [0, *dict.fromkeys(expected[expected > 0].tolist())]
        labels = find_regions(numbers).labels
        assert np.array_equal(labels.to_array(), np.argsort(in_reading_order)[expected])
        assert np.array_equal(
            labels[tuple(np.indices(numbers.shape).reshape(2, -1))], labels.to_array().ravel()
        )
    assert find_lesions(np.zeros((4, 4), int)).lesions == ()


def test_a_numbered_lesion_may_lie_in_pieces():
    truth = lesions_by_number(np.array([[7, 2, 0, 7]]))
    assert truth.labels.tolist() == [[1, 2, 0, 1]]
    assert [(lesion.area, lesion.x) for lesion in truth.lesions] == [(2, 2), (1, 1.5)]


def test_enclosed_pixels_are_scipys_holes():
    rng = np.random.default_rng(3)
    for _ in range(200):
        marked = np.pad(blurred_noise(rng) > 0.45, 1)
        assert np.array_equal(marked | enclosed(marked), ndimage.binary_fill_holes(marked))
