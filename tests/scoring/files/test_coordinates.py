"""A model's coordinates that follow another convention."""

import json

import numpy as np
import pytest

from scoring.ambiguity import Ambiguous
from scoring.errors import InputError
from scoring.files.options import ReadOptions
from scoring.files.predictions import read_predictions
from tests.support.drawn_truth import FRAMES, HITS, LESIONS, TRUTH, discs, truth_of

RIGHT = np.array([hit[1:] for hit in HITS])
POINTS, BOXES, CORNERS, CENTRES = "x,y", "x,y,w,h", "xmin,ymin,xmax,ymax", "cx,cy,w,h"
MISREAD = [
    (POINTS, lambda x, y: (x / 480, y / 270), "as fractions of the frame"),
    (POINTS, lambda x, y: (x / 4.8, y / 2.7), "as percentages"),
    (POINTS, lambda x, y: (x / 2, y / 2), "240×135"),
    (POINTS, lambda x, y: (x * 2, y * 2), "960×540"),
    (POINTS, lambda x, y: (x * 900 / 480, y * 506 / 270), "a picture of 900×506"),
    (POINTS, lambda x, y: (x * 352 / 480, y * 352 / 270), "a picture of 352×352"),
    (POINTS, lambda x, y: (x * 0.77, y * 0.77), "about 3(69|70|71)×20."),
    (POINTS, lambda x, y: (x * 0.42, y * 0.9), "about 20.×24."),
    (POINTS, lambda x, y: (y, x), "x and y swapped"),
    (POINTS, lambda x, y: (x / 48, y / 27), r"the frame measures about (9\.9|10)"),
    (POINTS, lambda x, y: (y / 270, x / 480), "fractions .* with x and y swapped"),
    (POINTS, lambda x, y: (x, 270 - y), "from the bottom"),
    (POINTS, lambda x, y: (480 - x, y), "x measured from the right"),
    (POINTS, lambda x, y: (480 - x, 270 - y), "upside down"),
    (POINTS, lambda x, y: (270 - y, x), "swapped and y measured from the bottom"),
    (POINTS, lambda x, y: (y, 480 - x), "swapped and x measured from the right"),
    (POINTS, lambda x, y: (x - 240, y - 135), "origin at the centre"),
    (
        POINTS,
        lambda x, y: ((x - 240) / 270, (135 - y) / 270),
        "height with the origin at the centre and y up",
    ),
    (POINTS, lambda x, y: (x / 0.75, y / 0.75 + 140), "640×640 with padding on both sides"),
    (POINTS, lambda x, y: (x, y * 270 / 480), "square picture with padding below"),
    (BOXES, lambda x, y: (x, y, 32, 32), "x and y as each box's centre"),
    (BOXES, lambda x, y: (x - 16, y - 16, x + 16, y + 16), "far corner in place of the width"),
    (BOXES, lambda x, y: (x / 480, y / 270, 0.07, 0.12), "fractions .* each box's centre"),
    (BOXES, lambda x, y: (y - 16, x - 16, 32, 32), "swapped"),
    (BOXES, lambda x, y: (x / 0.75 - 20, y / 0.75 + 120, 40, 40), "padding on both sides"),
    (CENTRES, lambda x, y: (x - 16, y - 16, 32, 32), "corner in place of its centre"),
    (CORNERS, lambda x, y: (x - 16, y - 16, 32, 32), "width and height in place of the far corner"),
]


@pytest.fixture
def read(tmp_path):
    def read(columns, rows, truth=TRUTH, frames=FRAMES, **options):
        lines = [f"frame,{columns}", *(",".join(map(str, row)) for row in rows)]
        (tmp_path / "model.csv").write_text("\n".join(lines))
        return read_predictions(tmp_path / "model.csv", frames, options=ReadOptions(**options), truth=truth)

    return read


def written(write, hits=HITS):
    return [(frame, *write(x, y)) for frame, x, y in hits]


def asked(read, *given, **options):
    with pytest.raises(Ambiguous) as caught:
        read(*given, **options)
    return caught.value


@pytest.mark.parametrize(("columns", "write", "name"), MISREAD)
def test_a_convention_is_named_and_undone_only_when_chosen(read, columns, write, name):
    with pytest.raises(Ambiguous, match=f"{name}.* 12 of 12 when read that way") as caught:
        read(columns, written(write))
    better = caught.value.choices[-1]
    found = read(columns, written(write), **better.options)
    assert found.xy == pytest.approx(RIGHT, abs=4)
    assert "as the researcher chose" in found.notes[0]
    shown = better.previews[0]
    assert shown.points.tolist() == found.xy[found.frame == list(FRAMES).index(shown.frame)].tolist()


@pytest.mark.parametrize(
    ("columns", "write"), [(POINTS, lambda x, y: (x / 2, y / 2)), (BOXES, lambda x, y: (x, y, 32, 32))]
)
def test_five_points_are_enough(read, columns, write):
    assert "5 of 5 when read" in asked(read, columns, written(write, HITS[::2][:5])).message


@pytest.mark.parametrize(
    ("write", "name"),
    [
        (lambda x, y: (x, y, 32, 32), "the frame's own pixels"),
        (lambda x, y: (y / 270, x / 480, 0.12, 0.07), "swapped"),
        (lambda x, y: ((x - 16) / 480, (y - 16) / 270, 32 / 480, 32 / 270), "corner in place of its centre"),
        (lambda x, y: (x / 480, (y + 105) / 480, 0.07, 0.07), "padding on both sides"),
        (lambda x, y: (x / 640, y / 640, 0.05, 0.05), r"measures about 0\.7\d+ by 0\.4\d+"),
    ],
)
def test_yolo_labels(tmp_path, write, name):
    for frame, own in LESIONS.items():
        (tmp_path / f"{frame}.txt").write_text(
            "".join("0 {} {} {} {} 0.9\n".format(*write(*xy)) for xy in own)
        )
    with pytest.raises(Ambiguous, match=f"{name}.* 12 of 12 when read"):
        read_predictions(tmp_path, FRAMES, truth=TRUTH)


def test_fractions_are_not_fitted_to_the_lesions(read):
    rows = written(lambda x, y: (x / 480 * 0.95, y / 270 * 0.95))
    found = read(POINTS, rows, **asked(read, POINTS, rows).choices[1].options)
    assert found.xy == pytest.approx(RIGHT * 0.95)


def test_a_crop_is_not_passed_off_as_a_size(read):
    assert (
        "A crop or a shift can look the same"
        in asked(read, POINTS, written(lambda x, y: (x - 40, y))).message
    )


def test_a_stated_image_of_another_shape_is_noted_without_lesions(tmp_path):
    def notes(height):
        images = [{"id": 1, "file_name": "a.png", "width": 640, "height": height}]
        boxes = [{"image_id": 1, "bbox": [300, 200, 40, 40], "score": 0.9}]
        (tmp_path / "model.json").write_text(json.dumps({"images": images, "annotations": boxes}))
        return " ".join(read_predictions(tmp_path / "model.json", FRAMES).notes)

    assert "undo the padding" in notes(640) and "padding" not in notes(360)


def test_as_given_goes_on_with_a_note(read):
    rows = written(lambda x, y: (x / 2, y / 2))
    question = asked(read, POINTS, rows)
    assert question.message.endswith("add --as-given.")
    for options in ({"as_given": True}, question.choices[0].options):
        found = read(POINTS, rows, **options)
        assert found.xy.tolist() == (RIGHT / 2).tolist()
        assert found.notes[0].endswith("They were taken as given.")


def test_points_off_the_frame_cannot_go_on_as_given(read):
    question = asked(read, POINTS, written(lambda x, y: (x * 2, y * 2)), as_given=True)
    assert len(question.choices) == 1
    assert "--as-given" not in question.message


def test_an_answer_holds_only_for_what_was_shown(read):
    answer = asked(read, POINTS, written(lambda x, y: (x / 2, y / 2))).choices[1].options
    assert "from the bottom" in asked(read, POINTS, written(lambda x, y: (x, 270 - y)), **answer).message


def test_only_the_detections_that_are_scored_are_judged(read):
    weak = [(frame, x / 2, y / 2, 0.1) for frame, x, y in HITS * 3]
    assert len(read("x,y,score", [(*hit, 0.9) for hit in HITS[:2]] + weak).xy) == 2


@pytest.mark.parametrize(
    ("write", "name"),
    [
        (lambda xy, size: xy * 352 / size, "352×352"),
        (lambda xy, size: xy * 320 / size[0], "a width of 320"),
        (lambda xy, size: xy * min(1, 500 / size[0]), "at most 500 wide"),
    ],
)
def test_frames_of_mixed_sizes(read, write, name):
    sizes = np.array([(360, 270), (960, 540), (720, 576), (1000, 700)])
    centres = [np.array(own) / (480, 270) * size for own, size in zip(LESIONS.values(), sizes, strict=False)]
    truth = truth_of([discs(own, tuple(size)) for own, size in zip(centres, sizes, strict=True)])
    frames = {f"f{at}": tuple(size.tolist()) for at, size in enumerate(sizes)}
    rows = [(f"f{at}", *write(xy, sizes[at])) for at, own in enumerate(centres) for xy in own]
    assert name in asked(read, POINTS, rows, truth, frames).message


def test_models_that_are_only_poor_are_not_stopped(read):
    rng = np.random.default_rng(3)
    for _ in range(15):
        random = [(frame, *rng.random(2) * (480, 270)) for frame in list(FRAMES) * 2]
        missing = written(lambda x, y: (rng.normal((x, y), 18)).clip(1, 269 + np.array([210, 0])))
        assert [len(read(POINTS, rows).xy) for rows in (random, missing, random + HITS[:3])] == [12, 12, 15]


def test_one_place_for_every_frame_shows_nothing_though_a_scale_would_put_it_on_every_lesion(read):
    truth = truth_of([discs([(240, 136)])] * 6)
    assert len(read(POINTS, [(frame, 120, 68) for frame in FRAMES], truth).xy) == 6


@pytest.mark.parametrize(("columns", "write", "name"), MISREAD)
def test_an_outside_team_is_told_nothing_of_the_lesions(read, columns, write, name):
    try:
        told = " ".join(read(columns, written(write), None).notes)
    except InputError as error:
        told = str(error)
    assert "lesion" not in told and "--as-given" not in told


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda x, y: (x / 480, y / 270), "normalised"),
        (lambda x, y: (x / 4.8, y / 2.7), "percentages"),
        (lambda x, y: (y, x), "would fit their frames if read with x and y swapped"),
        (lambda x, y: (x - 240, y - 135), "would fit their frames if read with the origin at the centre"),
        (lambda x, y: (x * 2, y * 2), "reach x = 869 and y = 469"),
    ],
)
def test_the_numbers_alone_give_some_conventions_away(read, write, message):
    with pytest.raises(InputError, match=message):
        read(POINTS, written(write), None)


@pytest.mark.parametrize(
    ("columns", "write", "nothing"),
    [
        (POINTS, lambda x, y: (x, y), (0, 0)),
        (POINTS, lambda x, y: (x, y), (-1, -1)),
        (POINTS, lambda x, y: (x, y), (999, 999)),
        (BOXES, lambda x, y: (x - 5, y - 5, 10, 10), (0, 0, 0, 0)),
        (CORNERS, lambda x, y: (x - 5, y - 5, x + 5, y + 5), (-1, -1, -1, -1)),
        (CENTRES, lambda x, y: (x, y, 10, 10), (-1, -1, -1, -1)),
    ],
)
def test_a_value_for_no_detection(read, columns, write, nothing):
    rows = [*written(write), ("e", *nothing), ("f", *nothing)]
    question = asked(read, columns, rows)
    assert (
        f"2 of the 14 {'points' if columns == POINTS else 'boxes'} are at exactly {nothing[:2]}"
        in question.message
    )
    assert len(question.choices) == 1 + (nothing == (0, 0))
    assert read(columns, rows, **question.choices[-1].options).xy.tolist() == RIGHT.tolist()


def test_a_place_among_its_neighbours_or_under_the_threshold_is_no_such_value(read):
    assert len(read(POINTS, [*HITS, ("e", 0, 0), ("f", 0, 0), ("e", 1, 0), ("f", 0, 1)]).xy) == 16
    assert len(read("x,y,score", [("a", 70, 200, 0.9), ("e", 0, 0, 0), ("f", 0, 0, 0)]).xy) == 1
