"""However a set of masks was saved, the same pixels are marked in it as truth and as predictions."""

import numpy as np
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from scoring import score_model
from scoring.errors import InputError
from scoring.files.masks.opening import NUMBERED
from scoring.files.masks.true_masks import read_mask
from tests.support.drawn_masks import (
    BLACK,
    COLUMNS,
    GREEN,
    LABELS,
    LEFT,
    NOTHING,
    RED,
    RIGHT,
    ROWS,
    SIZE,
    WHITE,
    as_predictions,
    as_truth,
    blurred,
    disc,
    draw,
    jpeg,
    painter,
    palette,
    write,
)

SET = [LABELS, LEFT * 1, NOTHING]
NOISE = np.random.default_rng(0).integers(0, 3, LEFT.shape)
CORNER = (ROWS + COLUMNS) < 20
BINARY, ON_WHITE = painter(0, 255, 255), painter(255, 0, 0)
ON_GREEN, RED_GREEN = painter((0, 128, 0), (10, 10, 128), (10, 10, 128)), painter(BLACK, RED, GREEN)
VOC = BLACK, (128, 0, 0), (0, 128, 0)
CLASSES, BACKGROUND = "2 labels are marked, and all count", "is the background"

# How to draw the labels 0, 1 and 2, and what must be said.
EXACT = {
    "0/255": (BINARY, ""),
    "0/1": (painter(0, 1, 1), ""),
    "0/76": (painter(0, 76, 76), ""),
    "1/2": (painter(1, 2, 2), ""),
    "16/255": (painter(16, 255, 255), ""),
    "0/1 in RGB": (lambda labels: draw(labels > 0).convert("RGB"), ""),
    "1-bit": (painter(0, 1, 1, dtype=bool), ""),
    "float": (painter(0, 1, 1, dtype=np.float32), ""),
    **{f"16-bit 0/{top}": (painter(0, top, top, dtype=np.uint16), "") for top in (1, 255, 1000, 65535)},
    "reordered palette": (palette(BLACK, WHITE, WHITE, order=(1, 0, 0)), ""),
    "alpha only": (painter((0, 0, 0, 0), (0, 0, 0, 255), (0, 0, 0, 255)), ""),
    "alpha 0/1": (painter((0, 0), (0, 1), (0, 1)), ""),
    "opaque RGBA": (lambda labels: BINARY(labels).convert("RGBA"), ""),
    "white under transparency": (painter((*WHITE, 0), (*WHITE, 255), (*BLACK, 255)), ""),
    "0/1/2": (
        painter(0, 1, 2),
        "1 in 2 masks, 2 in 1 mask. If only some are lesions, name them, as in --labels 1",
    ),
    "0/127/255": (painter(0, 127, 255), CLASSES),
    "0/38/75": (painter(0, 38, 75), CLASSES),
    "16-bit ids": (painter(0, 1001, 1002, dtype=np.uint16), CLASSES),
    "red and green": (RED_GREEN, "red (ff0000) in 2 masks"),
    "two reds": (painter(BLACK, (128, 0, 0), (64, 0, 0)), "400000 in 1 mask, 800000 in 2 masks"),
    "VOC palette": (palette(*VOC), "1 (red) in 2 masks, 2 (green) in 1 mask"),
    "black palette": (palette(BLACK, BLACK, BLACK), CLASSES),
    "see-through": (painter((0, 0, 0, 0), (*RED, 140), (*GREEN, 140)), CLASSES),
    "viridis": (painter((68, 1, 84), (253, 231, 37), (253, 231, 37)), f"purple (440154) {BACKGROUND}"),
    "on white": (ON_WHITE, f"255 {BACKGROUND}"),
    "1-bit on white": (painter(1, 0, 0, dtype=bool), BACKGROUND),
    "on green": (ON_GREEN, f"green (008000) {BACKGROUND}"),
    "on grey": (painter(120, 255, 255), f"120 {BACKGROUND}"),
    "palette on grey": (palette((120,) * 3, (6, 230, 230), (6, 230, 230), order=(0, 1, 1)), BACKGROUND),
    "palette on white": (palette(WHITE, RED, BLACK), BACKGROUND),
    "-1/1": (painter(-1, 1, 1, dtype=np.int32), f"-1 {BACKGROUND}"),
}
CLOSE = {
    "JPEG": (jpeg(BINARY, 75), ""),
    "poor JPEG": (jpeg(BINARY, 30), ""),
    "JPEG as PNG": (jpeg(BINARY, 40, "png"), ""),
    "best JPEG as PNG": (jpeg(BINARY, 100, "png"), ""),
    "fine JPEG as PNG": (jpeg(BINARY, 95, "png"), ""),
    "JPEG as GIF": (jpeg(BINARY, 75, "gif"), ""),
    "red JPEG": (jpeg(painter(BLACK, RED, RED), 60), ""),
    "red JPEG as PNG": (jpeg(painter(BLACK, RED, RED), 75, "png"), ""),
    "soft edges": (blurred(BINARY), ""),
    "wide edges": (blurred(BINARY, 2), ""),
    "soft red": (blurred(painter(BLACK, RED, RED)), ""),
    "soft alpha": (lambda labels: Image.merge("LA", [draw(NOTHING), blurred(BINARY)(labels)]), ""),
    "soft 16-bit": (lambda labels: draw(np.asarray(blurred(BINARY)(labels), int) * 257, np.uint16), ""),
    "soft float": (lambda labels: draw(np.asarray(blurred(BINARY)(labels)) / 255, np.float32), ""),
    "edges in a few greys": (lambda labels: blurred(BINARY)(labels).point(lambda v: v // 64 * 85), ""),
    "red and green JPEG": (jpeg(RED_GREEN), CLASSES),
    "VOC as JPEG": (jpeg(painter(*VOC)), CLASSES),
    "0/128/255 as JPEG": (jpeg(painter(0, 128, 255)), CLASSES),
    "soft red and green": (blurred(RED_GREEN), CLASSES),
    "JPEG on white": (jpeg(ON_WHITE), BACKGROUND),
    "JPEG on green": (jpeg(ON_GREEN), BACKGROUND),
    "soft on white": (blurred(ON_WHITE), BACKGROUND),
    "soft on green": (blurred(ON_GREEN), BACKGROUND),
}


@pytest.mark.parametrize("kind", EXACT | CLOSE)
def test_truth_and_predictions_mark_what_was_drawn(tmp_path, kind):
    paint, note = (EXACT | CLOSE)[kind]
    truths, said = as_truth(tmp_path, map(paint, SET))
    for truth, labels in zip(truths, SET, strict=True):
        wrong = ((truth.labels > 0) != (labels > 0)).sum()
        assert wrong <= (0 if kind in EXACT else 0.05 * (labels > 0).sum())
    found = as_predictions(tmp_path, map(paint, SET), hidden=True)
    assert found.frame.tolist() == [0, 0, 1]
    assert found.xy == pytest.approx(np.array([[30.5, 40.5], [90.5, 60.5], [30.5, 40.5]]), abs=0.6)
    assert (
        (note in said and note.split(". ")[0] in " ".join(found.notes)) if note else not (said or found.notes)
    )
    if kind in EXACT and paint(LABELS).mode in ("L", "I", "I;16", "F"):
        arrays = [np.asarray(paint(labels)) for labels in SET]
        for given in ((arrays, [labels > 0 for labels in SET]), ([labels > 0 for labels in SET], arrays)):
            assert [score_model(*given)[name] for name in ("tp", "tn", "fp", "fn")] == [3, 1, 0, 0]
    if kind in EXACT and not note:
        as_truth(tmp_path, map(paint, SET), ask=True)


@pytest.mark.parametrize("kind", [kind for kind, (_, note) in CLOSE.items() if note != CLASSES])
def test_edges_and_noise_bring_no_question(tmp_path, kind):
    truths, _ = as_truth(tmp_path, map(CLOSE[kind][0], SET), ask=True)
    assert len(as_predictions(tmp_path, map(CLOSE[kind][0], SET), ask=True).frame) == 3
    assert [len(truth.lesions) for truth in truths] == [2, 1, 0]


@pytest.mark.parametrize(
    "image",
    [
        draw(NOISE),
        jpeg(draw, 100)(NOISE),
        jpeg(draw, 100, "png")(NOISE),
        Image.new("RGBA", (20, 20)),
        Image.new("RGBA", (20, 20), "black"),
        Image.new("RGB", (1, 1), (68, 1, 84)),
        Image.new("RGB", (20, 20), (0, 128, 0)),
    ],
)
def test_empty_masks_are_empty(tmp_path, image):
    (truth,), _ = as_truth(tmp_path, [image])
    assert not (truth.lesions or truth.specks)


@pytest.mark.parametrize("paint", [painter(0, 1), BINARY, jpeg(BINARY)])
def test_a_lesion_that_fills_most_of_the_frame_is_not_the_background(tmp_path, paint):
    (truth,), _ = as_truth(tmp_path, [paint(large := disc(64, 48, 68))])
    assert np.array_equal(truth.labels, large)


def test_a_transparent_corner_is_no_lesion(tmp_path):
    (truth,), said = as_truth(tmp_path, [draw(np.dstack([(LEFT | CORNER) * 255, ~CORNER * 255]))])
    assert np.array_equal(truth.labels, LEFT) and not said


@pytest.mark.parametrize(
    ("image", "lesions", "doubt"),
    [
        (draw(NOTHING + 255), 1, "1.png looks inverted"),
        (ON_WHITE(LABELS), 2, "1.png is inverted: unlike the others, it has the background 255"),
        (ON_GREEN(LABELS), 2, "some have another background: green"),
        (jpeg(painter(0, 1, 1), 95)(LABELS), 0, "1.jpg has an area too dim"),
        (jpeg(painter(0, 90, 255))(LABELS), 1, "1.jpg has an area too dim"),
        (jpeg(painter(0, 50, 255))(LABELS), 1, "1.jpg has an area too dim"),
        (painter((*BLACK, 0), (*WHITE, 0), (*WHITE, 0))(LABELS), 0, "wholly transparent"),
        (
            painter(0, 1, 1)(LABELS),
            2,
            "All count: 1 in 1 mask, 255 in 1 mask. If 255 is void, give --labels 1",
        ),
        (blurred(painter(0, 100, 255))(LABELS), 2, CLASSES),
    ],
)
def test_a_mask_that_is_unlike_its_set_loses_no_lesion_in_silence(tmp_path, image, lesions, doubt):
    truths, said = as_truth(tmp_path, [BINARY(LEFT), image])
    assert [len(truth.lesions) for truth in truths] == [1, lesions]
    assert doubt in said


def test_what_is_no_mask_is_refused(tmp_path):
    photograph = draw(np.dstack([COLUMNS + 120, ROWS + 40, NOISE * 20 + 40]))
    assert "0.png looks like a photograph" in as_truth(tmp_path, [photograph])[1]
    with pytest.raises(InputError, match="JPEG has blurred"):
        as_truth(tmp_path, map(jpeg(painter(0, 1, 1)), SET))


def test_polypspots_own_numbered_masks_need_no_option(tmp_path):
    image = palette(*VOC)(numbers := LEFT + 2 * (disc(52, 40, 12) & ~LEFT) + RIGHT)
    image.info["text"] = PngInfo()
    image.info["text"].add_text(*NUMBERED)
    truths, said = as_truth(tmp_path, [image, draw(LEFT, bool)], ask=True)
    assert np.array_equal(truths[0].labels, numbers) and len(truths[0].lesions) == 2 and not said


@pytest.mark.parametrize(
    ("image", "area", "warning"),
    [
        (BINARY(LEFT), LEFT.sum(), ""),
        (painter(0, 1, 255)(LABELS), LEFT.sum(), "In new.png, 255 is void"),
        (painter(0, 1, 2)(LABELS), (LABELS > 0).sum(), "all count as lesions: 1, 2."),
        (painter(0, 1, 2)(LEFT * (1 + (COLUMNS > 30))), LEFT.sum(), "touch in new.png, and were joined"),
        (ON_GREEN(LEFT), LEFT.sum(), BACKGROUND),
        (ON_GREEN(NOTHING), 0, BACKGROUND),
        (BINARY(LEFT & ~disc(30, 40, 16)), LEFT.sum(), "hollow outlines, which were filled"),
    ],
)
def test_a_corrected_mask_says_how_it_was_read(tmp_path, image, area, warning):
    ((_, file),), warnings = write(tmp_path, [image]), []
    assert np.count_nonzero(read_mask(tmp_path / file, SIZE, "new.png", warnings).labels) == area
    assert (
        warning in " ".join(warnings) and bool(warnings) == bool(warning) and "--" not in " ".join(warnings)
    )
