"""Networks as exporters write them, run in the child process."""

import hashlib

import numpy as np
import pytest

from scoring.ambiguity import Ambiguous
from scoring.errors import InputError
from scoring.files.predictions import read_predictions
from scoring.networks.wording import methods_sentence
from tests.support.networks import CONV, COUNTS, LOGITS, ints, number, write_maps, write_network

TWO = f"{LOGITS} zero = Sub(logits, logits) two = Concat <axis = 1> (zero, logits)"
THREE = f"{TWO} low = Neg(logits) three = Concat <axis = 1> (low, low, logits)"
POOLED = "small = AveragePool <kernel_shape = [2, 2], strides = [2, 2]> (logits)"
SIGMOID = f"{LOGITS} y = Sigmoid(logits)"
# The same network each time: its nodes, its input and output, and what must be said of it.
FORMS = {
    "a fixed batch": ({"takes": "float[3,3,32,32] x"}, {}),
    "an open size": ({"takes": "float[N,C,H,W] x"}, {"input_size": "32"}),
    "Keras's bytes, channels last, with a softmax": (
        {
            "body": f"real = Cast <to = 1> (bytes) {number('top', 255)} unit = Div(real, top) "
            f"x = Transpose <perm = [0, 3, 1, 2]> (unit) {TWO} soft = Softmax <axis = 1> (two) "
            "y = Transpose <perm = [0, 2, 3, 1]> (soft)",
            "takes": "uint8[N,32,32,3] bytes",
        },
        {"normalise": "", "output": "probabilities"},
    ),
    "half precision, with no channel axis": (
        {
            "body": f"x = Cast <to = 1> (half) {LOGITS} {ints('axis', 1)} flat = Squeeze(logits, axis) "
            "y = Cast <to = 10> (flat)",
            "takes": "float16[1,3,32,32] half",
            "gives": "float16[] y",
        },
        {},
    ),
    "two logits, beside labels for the masks": ({"body": TWO, "gives": "float[] two"}, {"labels": ["1"]}),
    "deep supervision and a classifier's head": (
        {
            "body": f"{LOGITS} {POOLED} mean = GlobalAveragePool(logits) label = Flatten(mean)",
            "gives": "float[] small, float[] logits, float[] label",
        },
        {},
    ),
    "blue first": (
        {
            "body": f"{ints('order', 2, 1, 0)} x = Gather <axis = 1> (bgr, order) {SIGMOID}",
            "takes": "float[1,3,32,32] bgr",
        },
        {"bgr": True, "output": "probabilities"},
    ),
    "class numbers": (
        {"body": f"{THREE} y = ArgMax <axis = 1, keepdims = 0> (three)", "gives": "int64[] y"},
        {"output": "classes", "labels": ["2"]},
    ),
}


@pytest.fixture(scope="module")
def saved(spots, tmp_path_factory):
    maps = write_maps(spots.folder, tmp_path_factory.mktemp("saved") / "maps")
    return read_predictions(maps, spots.dataset.sizes)


def test_a_network_gives_what_its_saved_maps_give(spots, saved, tmp_path):
    steps = []
    found, record = spots.run(path := write_network(tmp_path), progress=lambda *step: steps.append(step))
    assert spots.counts(found) == COUNTS and steps == [(n, 5) for n in range(1, 6)]
    assert (found.kind, found.threshold, found.outside) == (saved.kind, saved.threshold, saved.outside)
    assert len(found.sweep) == 19
    for ours, theirs in zip(found.sweep, saved.sweep, strict=True):
        assert ours[0] == theirs[0] and ours[1].tolist() == theirs[1].tolist()
        np.testing.assert_allclose(ours[2], theirs[2])
    words = methods_sentence(record)
    assert hashlib.sha256(path.read_bytes()).hexdigest() in words
    assert "32×32 pixels with a bilinear" in words and "0–1, in RGB" in words and "a sigmoid" in words


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_points(spots, saved, tmp_path, form):
    parts, said = FORMS[form]
    found, _ = spots.run(write_network(tmp_path, **parts), **said)
    assert found.frame.tolist() == saved.frame.tolist()
    np.testing.assert_allclose(found.xy, saved.xy)


def test_a_grey_network_with_a_smaller_map(spots, tmp_path):
    body = f"{number('level', 0.47)} logits = Sub(x, level) {POOLED}"
    found, record = spots.run(write_network(tmp_path, body, "float[1,1,48,64] x", "float[] small"))
    assert spots.counts(found) == COUNTS
    assert (record["colours"], record["input_size"], record["output_size"]) == ("grey", [64, 48], [32, 24])


@pytest.mark.parametrize(
    ("body", "output", "message"),
    [
        (SIGMOID, "logits", "not logits. They look like probabilities"),
        (f"{LOGITS} y = Identity(logits)", "probabilities", "not probabilities. They look like logits"),
        (f"{LOGITS} y = Sqrt(logits)", "logits", "gives NaN, which is no number, on the frame bubble"),
        (f"{TWO} y = Sigmoid(two)", "probabilities", "do not add up to 1"),
    ],
)
def test_an_output_that_contradicts_its_declaration_is_stopped(spots, tmp_path, body, output, message):
    with pytest.raises(InputError, match=message):
        spots.run(write_network(tmp_path, body), output=output)


def test_logits_that_are_never_negative_can_be_confirmed_when_asked(spots, tmp_path):
    path, said = write_network(tmp_path, f"{LOGITS} y = Relu(logits)"), {"ask": True, "threshold": 0.6}
    with pytest.raises(Ambiguous, match="logits all the same, add --as-given") as question:
        spots.run(path, **said)
    said |= question.value.choices[0].options
    with pytest.raises(Ambiguous) as question:
        spots.run(path, **said)
    assert spots.counts(spots.run(path, **said | question.value.choices[0].options)[0]) == COUNTS


def test_probabilities_may_overshoot_after_bicubic_resizing(spots, tmp_path):
    resize = f'{ints("size", 1, 1, 96, 96)} y = Resize <mode = "cubic"> (soft, "", "", size)'
    path = write_network(tmp_path, f"{LOGITS} soft = Sigmoid(logits) {resize}")
    found, _ = spots.run(path, output="probabilities")
    assert spots.counts(found) == COUNTS and "ran from -0." in found.notes[0]


def test_nothing_is_guessed(spots, tmp_path):
    with pytest.raises(InputError, match=r"(?s)--normalise imagenet.*--output logits.*like probabilities"):
        spots.run(write_network(tmp_path, SIGMOID), normalise="", output="")


def test_whoever_can_answer_is_asked_in_turn(spots, saved, tmp_path):
    path = write_network(
        tmp_path, f"{THREE} aux = Neg(three)", "float[N,3,H,W] x", "float[] aux, float[] three"
    )
    said, asked = {"ask": True, "normalise": "", "output": "probabilities"}, []
    for answer in ("224×224", "three", "Class 2", "From 0 to 1."):
        with pytest.raises(Ambiguous) as question:
            spots.run(path, **said)
        (choice,) = [one for one in question.value.choices if one.label == answer]
        said |= choice.options
        asked.append(str(question.value))
    assert "--input-size" in asked[0] and "--output-name" in asked[1] and "--labels" in asked[2]
    assert "3 of 4. False points: 1." in choice.detail and "logits, not probabilities as you" in choice.detail
    assert [(one.frame, len(one.points)) for one in choice.previews] == [
        *[("flat", 0), ("one", 1), ("two", 2)],
        *[("bubble", 1), ("clear", 0)],
    ]
    found, record = spots.run(path, **said)
    assert spots.counts(found) == COUNTS
    assert '"three", of 224×224 pixels' in (words := methods_sentence(record))
    assert "softmax, with class 2 of 3" in words


def test_a_map_of_only_the_middle_is_not_stretched_unasked(spots, tmp_path):
    body = f"{CONV} logits = Conv(x, w, b) {ints('cut', 0, 0, -5, -5, 0, 0, -5, -5)} y = Pad(logits, cut)"
    with pytest.raises(Ambiguous, match=r"map of 22×22 for an input of 32×32.*--as-given"):
        spots.run(write_network(tmp_path, body))


def test_a_size_that_the_network_cannot_take_is_named(spots, tmp_path):
    body = f"{LOGITS} {POOLED} {ints('twice', 1, 1, 2, 2)} up = Tile(small, twice) y = Add(up, logits)"
    with pytest.raises(
        InputError, match=r"(?s)fails on an input of 1×3×33×33: .*Add.*multiple of 32"
    ) as error:
        spots.run(write_network(tmp_path, body, "float[N,3,H,W] x"), input_size="33")
    assert "onnxruntime_src" not in str(error.value)
