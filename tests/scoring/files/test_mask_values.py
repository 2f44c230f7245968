"""Void, classes, instances, outlines and stretched maps: what is said, asked and counted."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from scoring.ambiguity import Ambiguous
from scoring.errors import InputError
from scoring.rules.masks.label_checks import sharing_labels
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
    as_predictions,
    as_truth,
    blurred,
    disc,
    draw,
    jpeg,
    painter,
    palette,
)

CREAM = (224, 224, 192)
RIM = disc(30, 40, 21) & ~LEFT
TOUCHING = LEFT + 2 * (disc(56, 40, 14) & ~LEFT)
BINARY, NUMBERS, COLOURS = painter(0, 255, 255), painter(0, 1, 2), painter(BLACK, RED, GREEN)


def lesions(truths):
    return [len(truth.lesions) for truth in truths]


def asked(read, *given, **options):
    with pytest.raises(Ambiguous) as caught:
        read(*given, ask=True, **options)
    return caught.value


@pytest.mark.parametrize("void", [RIGHT, RIM, ~disc(64, 48, 56) & ~LEFT], ids=["patch", "rim", "surround"])
@pytest.mark.parametrize(
    "paint",
    [
        painter(0, 1, 255),
        painter(0, 1, 65535, dtype=np.uint16),
        painter(0, 1, -1, dtype=np.int32),
        painter(0, 1, 255, dtype=np.float32),
        palette(BLACK, (128, 0, 0), CREAM, order=(0, 1, 255)),
        palette(BLACK, RED, BLACK, order=(0, 1, 255)),
        painter(BLACK, (128, 0, 0), CREAM),
    ],
)
def test_void_is_no_lesion_even_in_a_mask_by_itself(tmp_path, paint, void):
    images = [paint(labels) for labels in (2 * void, LEFT + 2 * void, LEFT * 1)]
    truths, said = as_truth(tmp_path, images, ask=True)
    assert [np.count_nonzero(truth.labels) for truth in truths] == [0, LEFT.sum(), LEFT.sum()]
    assert "is void" in said and "in 2 masks" in said
    assert as_predictions(tmp_path, images).frame.tolist() == [1, 2]


INSIDE = (abs(COLUMNS - 64) < 58) & (abs(ROWS - 48) < 44)


@pytest.mark.parametrize(
    ("paint", "inside"),
    [
        (painter(1, 2, 255), INSIDE),
        (painter(1, 2, 0), INSIDE),
        (painter(GREEN, RED, BLACK), ROWS + COLUMNS > 12),
        (jpeg(painter(128, 255, 0)), INSIDE),
    ],
)
def test_a_border_around_another_background_is_no_lesion(tmp_path, paint, inside):
    images = [paint(labels + 2 * ~inside) for labels in (LEFT, NOTHING, LEFT | RIGHT, NOTHING)]
    truths, said = as_truth(tmp_path, images)
    assert lesions(truths) == [1, 0, 2, 0] and "is void" in said
    assert as_predictions(tmp_path, images).frame.tolist() == [0, 2, 2]


def test_a_whole_frame_may_be_void(tmp_path):
    images = [NUMBERS(LEFT), BINARY(NOTHING + 1)]
    assert lesions(as_truth(tmp_path, images)[0]) == [1, 0]
    assert as_predictions(tmp_path, images).frame.tolist() == [0]


def test_void_can_be_overruled_and_is_asked_about_where_it_outnumbers_the_labels(tmp_path):
    images = [painter(0, 1, 255)(labels) for labels in (LABELS, 2 * RIGHT, 2 * RIGHT)]
    assert lesions(as_truth(tmp_path, images, labels=("1", "255"))[0]) == [2, 1, 1]
    choices = asked(as_truth, tmp_path, images).choices
    assert [(choice.label, choice.ticked) for choice in choices] == [("Value 1", True), ("Value 255", False)]


def test_a_stray_label_does_not_make_void_of_every_lesion(tmp_path):
    truths, said = as_truth(tmp_path, [BINARY(LEFT), BINARY(LEFT), NUMBERS(2 * RIGHT)])
    assert lesions(truths) == [1, 1, 1] and "all count" in said


def test_binary_masks_of_two_tools_all_count_unless_the_admin_is_told_of_void(tmp_path):
    images = [
        BINARY(LABELS),
        draw(LEFT),
        jpeg(BINARY)(LEFT),
        draw(LEFT, bool),
        jpeg(BINARY, 60, "png")(RIGHT),
    ]
    assert lesions(as_truth(tmp_path, images)[0]) == [2, 1, 1, 1, 1]
    one, full = (choice.options["labels"] for choice in asked(as_truth, tmp_path, images).choices)
    assert lesions(as_truth(tmp_path, images, ask=True, labels=(*one, *full))[0]) == [2, 1, 1, 1, 1]
    assert lesions(as_truth(tmp_path, images[:2], ask=True, labels=tuple(one))[0]) == [0, 1]


@pytest.mark.parametrize(
    ("paint", "typed"),
    [
        (NUMBERS, "2"),
        (painter(0, 128, 255), "255"),
        (jpeg(painter(0, 255, 128)), "128"),
        (COLOURS, "Green"),
        (COLOURS, "#00FF00"),
        (jpeg(COLOURS), "green"),
        (blurred(COLOURS), "00ff00"),
        (palette(BLACK, RED, GREEN), "2"),
    ],
)
def test_labels_choose_the_lesions(tmp_path, paint, typed):
    images = [paint(labels) for labels in (LABELS, LEFT * 1, TOUCHING)]
    truths, said = as_truth(tmp_path, images, labels=(typed,))
    assert lesions(truths) == [1, 0, 1] and "left out as no lesion" in said
    assert ((truths[0].labels > 0) != RIGHT).sum() < 0.06 * RIGHT.sum()
    assert as_predictions(tmp_path, images, labels=(typed,)).frame.tolist() == [0, 2]
    for read in (as_truth, as_predictions):
        with pytest.raises(InputError, match=r'"7", which does not occur.* in 3 masks'):
            read(tmp_path, images, labels=(typed, "7"))


def test_the_background_can_be_named_as_the_lesion(tmp_path):
    (truth,), _ = as_truth(tmp_path, [BINARY(~LEFT)], labels=("255",), as_given=True)
    assert np.array_equal(truth.labels, ~LEFT)


def test_class_names_beside_the_masks_name_the_values(tmp_path):
    (tmp_path / "grey").mkdir()
    (tmp_path / "grey/labelmap.txt").write_text("polyp:255,255,255::\nvoid:128,128,128::\n")
    assert lesions(as_truth(tmp_path / "grey", [painter(0, 255, 128)(LABELS)], labels=("polyp",))[0]) == [1]
    (tmp_path / "class_names.txt").write_text("_background_\npolyp\ntool\n")
    assert "polyp (1), tool (2)" in as_truth(tmp_path, [NUMBERS(LABELS)])[1]
    assert lesions(as_truth(tmp_path, [NUMBERS(LABELS)], labels=("Polyp",))[0]) == [1]


@pytest.mark.parametrize(
    ("true", "predicted", "labels", "expected"),
    [
        (NUMBERS, BINARY, "1", (1, 2)),
        (NUMBERS, painter(0, 1, 1), "2", (1, 2)),
        (NUMBERS, blurred(BINARY), "1", (1, 2)),
        (BINARY, NUMBERS, "2", (2, 1)),
        (NUMBERS, painter(0, 0, 2), "1", (1, 0)),
        (COLOURS, NUMBERS, "red,1", (1, 1)),
        (painter(255, 0, 1), BINARY, "0", (1, 2)),
        (BINARY, painter(255, 0, 1), "0", (2, 1)),
        (NUMBERS, painter(1, 2, 2), "1", (1, 2)),
        (COLOURS, painter(GREEN, RED, RED), "green", (1, 2)),
        (BINARY, painter(255, 0, 0), "255", (2, 1)),
        (COLOURS, NUMBERS, "red", "In the predictions, the values are: 1, 2"),
        (BINARY, BINARY, "7", "In the masks, the values are: 255. In the predictions"),
    ],
)
def test_truth_and_predictions_share_the_labels(tmp_path, true, predicted, labels, expected):
    labels = tuple(labels.split(","))

    def read():
        with sharing_labels(labels):
            (truth,), _ = as_truth(tmp_path / "a", [true(LABELS)], labels=labels)
            return len(truth.lesions), len(
                as_predictions(tmp_path / "b", [predicted(LABELS)], labels=labels).xy
            )

    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            read()
    else:
        assert read() == expected


@pytest.mark.parametrize("paint", [NUMBERS, COLOURS, jpeg(COLOURS)])
@pytest.mark.parametrize("read", [as_truth, as_predictions])
def test_the_admin_asks_for_the_labels_and_then_for_instances(tmp_path, read, paint):
    def count(**options):
        found = read(tmp_path, images, **options)
        return (
            (sum(lesions(found[0])), found[1]) if read is as_truth else (len(found.xy), " ".join(found.notes))
        )

    images = [paint(TOUCHING), paint(LEFT)]
    assert (
        count()[0] == 2
        and "were joined into one. If they are separate lesions, give --instances" in count()[1]
    )
    first = asked(read, tmp_path, images)
    assert first.multiple and sorted(len(choice.previews) for choice in first.choices) == [1, 2]
    shown = sorted(choice.previews[0].regions.sum() for choice in first.choices)
    assert shown == pytest.approx([(TOUCHING == 2).sum(), LEFT.sum()], rel=0.05)
    labels = tuple(choice.options["labels"][0] for choice in first.choices)
    apart, together = asked(read, tmp_path, images, labels=labels).choices
    assert (apart.previews[0].regions.max(), together.previews[0].regions.max()) == (2, 1)
    assert count(ask=True, labels=labels, **apart.options)[0] == 3
    total, said = count(ask=True, labels=labels, **together.options)
    assert total == 2 and "--" not in said


def test_a_models_few_greys_are_its_confidence_unless_they_are_named(tmp_path):
    images = [painter(0, 230, 60)(LABELS)]
    found = as_predictions(tmp_path, images)
    assert (found.kind, len(found.xy)) == ("soft maps", 1) and "--labels 60,230" in found.notes[0]
    assert len(as_predictions(tmp_path, images, threshold=0.2, ask=True).xy) == 2
    assert len(as_predictions(tmp_path, images, labels=("60", "230")).xy) == 2
    assert [choice.ticked for choice in asked(as_predictions, tmp_path, images).choices] == [False, True]


def test_a_thin_rim_of_another_class_does_not_make_labels_a_soft_map(tmp_path):
    found = as_predictions(tmp_path, [NUMBERS(2 * LEFT + (disc(30, 40, 19.5) & ~LEFT)), NUMBERS(RIGHT)])
    assert (found.kind, found.frame.tolist()) == ("masks", [0, 1])


def outline(box, width, end=360):
    image = Image.new("L", SIZE)
    ImageDraw.Draw(image).arc(box, 0, end, 255, width)
    return image


@pytest.mark.parametrize(
    "image",
    [
        outline((12, 22, 48, 58), 1),
        outline((23, 33, 37, 47), 1),
        outline((12, 22, 48, 58), 4),
        outline((12, 22, 48, 58), 1).point(lambda value: value // 255),
        jpeg(lambda _: outline((12, 22, 48, 58), 2))(None),
        draw(disc(64, 48, 45) & ~disc(64, 48, 43) | RIGHT),
    ],
)
def test_hollow_outlines_stop_until_they_are_filled_or_accepted(tmp_path, image):
    def hit(**options):
        return bool(as_truth(tmp_path, images, **options)[0][0].labels[40, 30])

    images = [image, *[draw(LEFT * np.asarray(image).max())] * 3]
    with pytest.raises(Ambiguous, match=r"0\.\w+ holds hollow outlines.*--fill.*--as-given"):
        hit()
    assert hit(fill=True) and not hit(as_given=True)
    fill, leave = asked(as_truth, tmp_path, images, as_given=True).choices
    assert fill.previews[0].regions[40, 30] and not leave.previews[0].regions[40, 30]
    assert hit(ask=True, **fill.options) and not hit(ask=True, **leave.options)


def test_an_outline_may_run_off_the_frame_but_may_not_have_a_gap(tmp_path):
    (truth,), _ = as_truth(tmp_path, [outline((-20, 20, 30, 60), 3)], fill=True)
    assert truth.labels[40, 10] and not truth.labels[40, 40]
    gapped = [outline((12, 22, 48, 58), 2, 340)] * 2
    with pytest.raises(Ambiguous, match="hollow"):
        as_truth(tmp_path, gapped)
    assert (
        "0.png has an outline near (12, 22) that does not close" in as_truth(tmp_path, gapped, fill=True)[1]
    )


@pytest.mark.parametrize(
    "marked",
    [
        LEFT & ~disc(30, 40, 11),
        LEFT & ~disc(36, 40, 17),
        LEFT & ~disc(30, 34, 16),
        LEFT & (abs(COLUMNS - 30) > 3),
    ],
    ids=["hole", "crescent", "cup", "halves"],
)
def test_real_lesions_are_not_hollow(tmp_path, marked):
    truths, _ = as_truth(tmp_path, [BINARY(marked)] * 3, ask=True)
    assert np.array_equal(truths[0].labels > 0, marked)


HILL = np.exp(-((COLUMNS - 30) ** 2 + (ROWS - 40) ** 2) / 200)


def test_a_model_s_one_colour_that_is_not_among_the_labels_is_named(tmp_path):
    with sharing_labels(["red"]):
        as_truth(tmp_path / "a", [COLOURS(LABELS)], labels=("red",))
        found = as_predictions(tmp_path / "b", [painter(BLACK, GREEN, GREEN)(LABELS)], labels=("red",))
    assert len(found.xy) == 2 and "none of the labels" in found.notes[0]


@pytest.mark.parametrize(
    "image", [draw(HILL * 255), draw(HILL * 249), jpeg(draw)(HILL * 255), draw(HILL.round(6), np.float32)]
)
def test_stretched_maps_stop_only_where_they_would_cost_true_negatives(tmp_path, image):
    images, some = [image] * 4, [1, 1, 1, 0]
    with pytest.raises(Ambiguous, match=r"even on the lesion-free frame.*no TN is possible.*--as-given"):
        as_predictions(tmp_path, images, some)
    assert "no TN is possible" in as_predictions(tmp_path, images, some, as_given=True).notes[0]
    (choice,) = asked(as_predictions, tmp_path, images, some).choices
    assert [preview.frame for preview in choice.previews] == ["3"]
    assert len(as_predictions(tmp_path, images, some, ask=True, **choice.options).xy) == 4
    assert as_predictions(tmp_path, images, [1] * 4).notes == []
    (told,) = as_predictions(tmp_path, images, some, hidden=True).notes
    assert "no TN is possible" in told and "lesion-free" not in told


@pytest.mark.parametrize("images", [[draw(HILL * 255)] * 3 + [draw(HILL * 240)], [BINARY(LEFT)] * 4])
def test_a_model_that_is_often_wrong_is_not_called_stretched(tmp_path, images):
    assert as_predictions(tmp_path, images, [1, 1, 0, 0]).notes == []


@pytest.mark.parametrize(
    "image", [draw(NOTHING + 1), draw(NOTHING + 255), palette(BLACK, RED, RED)(NOTHING + 1)]
)
def test_a_model_may_mark_everything(tmp_path, image):
    assert len(as_predictions(tmp_path, [image] * 2).xy) == 2
