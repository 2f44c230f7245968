import numpy as np
import pytest
from scipy import ndimage

from survey.studies.synthetic import draw_frame

SMALL = (320, 180)


def field_of_view(drawing):
    regions, _ = ndimage.label((np.asarray(drawing.image) != 8).any(axis=2))
    return ndimage.binary_fill_holes(regions == np.bincount(regions[regions > 0]).argmax())


@pytest.mark.parametrize("lesions", [0, 1, 2])
def test_lesions_are_separate_large_and_in_view_with_decoys_away_from_them(lesions):
    for seed in range(20):
        drawing = draw_frame(seed, lesions, SMALL)
        view = ndimage.binary_erosion(field_of_view(drawing), iterations=2)
        regions, count = ndimage.label(drawing.marked)
        assert count == lesions
        assert (np.bincount(regions.ravel())[1:] > 100).all()
        assert view[drawing.marked].all()
        assert 1 <= len(drawing.decoys) <= 3
        rows, columns = np.nonzero(drawing.marked)
        for x, y in drawing.decoys:
            assert view[int(y), int(x)]
            assert (np.hypot(columns - x, rows - y) > 0.18 * SMALL[1]).all()


def test_the_seed_decides_the_frame():
    first, again, other = (draw_frame(seed, 2, SMALL) for seed in (1, 1, 2))
    assert first.image.tobytes() == again.image.tobytes() != other.image.tobytes()
    assert np.array_equal(first.marked, again.marked)
    assert first.decoys == again.decoys


@pytest.mark.parametrize("size", [(1280, 720), (144, 144), (301, 403)])
def test_image_and_mask_have_the_size_asked_for(size):
    drawing = draw_frame(3, 2, size)
    assert (drawing.image.mode, drawing.image.size) == ("RGB", size)
    assert (drawing.marked.dtype, drawing.marked.shape) == (bool, size[::-1])
    assert ndimage.label(drawing.marked)[1] == 2


def test_narrow_band_light_changes_the_colour_and_not_the_lesions():
    white, narrow = (draw_frame(4, 1, SMALL, nbi=nbi) for nbi in (False, True))
    assert np.array_equal(white.marked, narrow.marked)
    white_rgb, narrow_rgb = (np.asarray(d.image)[field_of_view(d)].mean(axis=0) for d in (white, narrow))
    assert white_rgb[0] / white_rgb[1] > 1.4 > narrow_rgb[0] / narrow_rgb[1]


def test_only_the_caption_corner_has_writing():
    grey = np.asarray(draw_frame(5, 0).image.convert("L"))
    assert (grey[-50:, :200] > 128).sum() > 200
    assert grey[:-50, :200].max() < 16


@pytest.mark.parametrize(("lesions", "size"), [(-1, SMALL), (3, SMALL), (1, (320, 100))])
def test_impossible_frames_are_refused(lesions, size):
    with pytest.raises(ValueError, match="A synthetic frame"):
        draw_frame(0, lesions, size)
