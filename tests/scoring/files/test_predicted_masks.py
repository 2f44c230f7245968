import shutil
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image

from scoring.errors import InputError
from scoring.files.predicted import masks as predicted_masks
from scoring.files.predictions import read_predictions

FRAMES = {"b": (60, 40), "a": (60, 40)}
BOX = np.zeros((40, 60), bool)
BOX[10:20, 20:40] = True
ROWS, COLUMNS = np.mgrid[:40, :60]
HILL = np.exp(-((COLUMNS - 29.5) ** 2 + (ROWS - 14.5) ** 2) / 60)


def picture(values, dtype=np.uint8):
    return Image.fromarray(np.asarray(values).astype(dtype))


def painted(marked, colour):
    return picture(marked[..., None] * colour)


def palette(marked, colours):
    image = picture(marked)
    image.putpalette(colours)
    return image


def read(folder, a, b=None, extension="png", **options):
    a.save(folder / f"a.{extension}")
    (b or picture(BOX * 0)).save(folder / f"b.{extension}")
    return read_predictions(folder, FRAMES, **options)


@pytest.mark.parametrize(
    ("draw", "extension"),
    [
        (Image.fromarray, "png"),
        (picture, "png"),
        (lambda marked: picture(marked * 255), "bmp"),
        (lambda marked: picture(marked * 255), "gif"),
        (lambda marked: picture(marked * 255), "jpg"),
        (lambda marked: picture(marked * 76), "png"),
        (lambda marked: picture(marked * (1 + (COLUMNS > 30))), "png"),
        (lambda marked: picture(marked, np.uint16), "png"),
        (lambda marked: picture(marked * 65535, np.uint16), "png"),
        (lambda marked: picture(marked, np.float32), "tif"),
        (lambda marked: painted(marked, (255, 0, 0)), "png"),
        (lambda marked: painted(marked, (0, 255, 0)), "jpg"),
        (lambda marked: painted(marked, (1, 1, 1)), "png"),
        (lambda marked: painted(marked, (0, 0, 0, 255)), "png"),
        (lambda marked: picture(np.where(marked[..., None], (253, 231, 37), (68, 1, 84))), "png"),
        (lambda marked: palette(marked, [0, 0, 0, 0, 0, 90]), "png"),
        (lambda marked: palette(marked, [0] * 6), "png"),
    ],
)
def test_hard_masks(tmp_path, draw, extension):
    found = read(tmp_path, draw(BOX), draw(BOX & False), extension)
    assert (found.frame.tolist(), found.xy.tolist()) == ([1], [[30, 15]])
    assert (found.kind, found.threshold, found.outside, found.sweep) == ("masks", None, 0, [])


@pytest.mark.parametrize(
    ("draw", "extension"),
    [
        (lambda share: picture(share * 255), "png"),
        (lambda share: picture(share * 255), "jpg"),
        (lambda share: picture(share * 255).convert("P"), "png"),
        (lambda share: picture(share * 65535, np.uint16), "png"),
        (lambda share: picture(share, np.float32), "tif"),
        (lambda share: painted(share, (255, 0, 0)), "png"),
        (lambda share: painted(share, (0, 0, 0, 255)), "png"),
    ],
)
def test_soft_maps_are_cut_on_the_models_scale(tmp_path, draw, extension):
    found = read(tmp_path, draw(HILL), draw(HILL * 0.33), extension)
    assert (found.kind, found.threshold, found.frame.tolist(), found.notes) == ("soft maps", 0.5, [1], [])
    assert found.xy[0] == pytest.approx([30, 15], abs=0.2)
    assert [len(frame) for _, frame, _ in found.sweep] == [2] * 6 + [1] * 13


@pytest.mark.parametrize(("value", "threshold", "points"), [(128, 0.5, 2), (127, 0.5, 1), (51, 0.2, 2)])
def test_the_cut_includes_its_own_value(tmp_path, value, threshold, points):
    found = read(tmp_path, picture(HILL * 255), picture(BOX * value), threshold=threshold, sweep=False)
    assert (len(found.frame), found.sweep) == (points, [])


@pytest.mark.parametrize(
    ("a", "b", "points", "note"),
    [
        (BOX * 255, BOX, 1, "only 0 and 1 count as empty"),
        (BOX * 255, BOX * 85, 1, "85 in 1 mask, 255 in 1 mask. They were cut as soft maps"),
        (HILL * 100, BOX * 0, 0, "reach only 99 of 255"),
        (~BOX * 255, BOX * 0, 1, "a.png looks inverted"),
        (BOX * 0, BOX * 0, 0, "no detection on any frame"),
    ],
)
def test_doubts_are_noted(tmp_path, a, b, points, note):
    found = read(tmp_path, picture(a), picture(b))
    assert len(found.frame) == points
    assert note in found.notes[0]


def test_every_region_gives_a_point_on_the_frame(tmp_path):
    small = np.zeros((10, 10), bool)
    small[1:6, 1:6] = small[9, 9] = small[8, 8] = True
    small[2:5, 2:5] = False
    found = read(tmp_path, picture(small))
    assert (found.xy.tolist(), found.outside) == ([[21, 14], [54, 36]], 1)
    assert "10×10 to 60×40" in found.notes[0]


def test_a_cluttered_zip(tmp_path):
    inner = tmp_path / "zip" / "run 1"
    inner.mkdir(parents=True)
    for name in ("A_pred_mask.PNG", "b-Mask.tif", "c.png"):
        picture(BOX * 255).save(inner / name)
    (inner / "._b.png").write_text("clutter")
    upload = tmp_path / "upload.zip"
    shutil.make_archive(tmp_path / "upload", "zip", inner.parent)
    calls = []
    found = read_predictions(upload, FRAMES, progress=lambda *call: calls.append(call))
    assert found.frame.tolist() == [0, 1]
    assert found.notes == ["Ignored for naming no frame: 1 of the images, such as run 1/c.png."]
    assert calls == sorted(calls) and calls[-1] == (2, 2)
    with pytest.raises(InputError, match=r"A zip must end in \.zip"):
        read_predictions(upload.rename(tmp_path / "upload"), FRAMES)


def test_missing_and_doubled_masks_are_named_together(tmp_path):
    for name in ("a.png", "a_pred.png", "polyp 1.png"):
        picture(BOX).save(tmp_path / name)
    with pytest.raises(InputError, match=r'(?s)a.png and a_pred.png.*"polyp_01" has no mask.*polyp 1.png'):
        read_predictions(tmp_path, {"a": (60, 40), "polyp_01": (60, 40)})


@pytest.mark.parametrize(
    ("image", "extension", "options", "message"),
    [
        (picture(HILL * 9 - 4, np.float32), "tif", {}, "a.tif holds values from -4 .* logits"),
        (picture(np.dstack([HILL, 4 * HILL * (1 - HILL), 1 - HILL]) * 255), "png", {}, "heat map"),
        (picture(BOX), "jpg", {}, "JPEG has blurred"),
        (picture(BOX.T), "png", {}, "a.png is 40×60"),
        (picture(HILL * 255), "png", {"threshold": 128}, "share of full scale"),
    ],
)
def test_masks_that_would_be_misread_are_refused(tmp_path, image, extension, options, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, image, extension=extension, **options)


def test_a_mask_far_larger_than_its_frame_is_refused_before_it_is_decoded(tmp_path, monkeypatch):
    Image.new("1", (3840, 2160), 1).save(tmp_path / "a.png")
    assert read_predictions(tmp_path, {"a": (64, 36)}).xy.tolist() == [[32, 18]]
    Image.new("1", (7680, 5200), 1).save(tmp_path / "a.png")
    monkeypatch.delattr("PIL.ImageFile.ImageFile.load")
    with pytest.raises(InputError, match=r"a\.png has more than 9 million pixels\. Save it at a smaller"):
        read_predictions(tmp_path, {"a": (64, 36)})


def test_a_large_frame_may_have_a_large_mask(tmp_path, monkeypatch):
    monkeypatch.setattr("scoring.files.predicted.masks.ANY_MASK_PIXELS", 1)
    assert read(tmp_path, picture(BOX * 255)).xy.tolist() == [[30, 15]]


@pytest.mark.parametrize(("last", "points", "read_again"), [(1, 30, False), (255, 1, True)])
def test_masks_are_read_again_only_if_a_later_one_changes_the_scale(
    tmp_path, monkeypatch, last, points, read_again
):
    for number in range(30):
        picture(BOX * (last if number == 29 else 1)).save(tmp_path / f"{number}.png")
    opened = Mock(wraps=predicted_masks.open_image)
    monkeypatch.setattr(predicted_masks, "open_image", opened)
    found = read_predictions(tmp_path, {str(number): (60, 40) for number in range(30)})
    assert (len(found.frame), opened.call_count > 30) == (points, read_again)
