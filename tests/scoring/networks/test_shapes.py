"""What is made of the shapes and values that networks take and give. No network is run."""

import numpy as np
import pytest

from scoring.errors import InputError
from scoring.networks.classes import lesion_classes
from scoring.networks.inputs import input_layout
from scoring.networks.outputs import OutputMap, find_maps
from scoring.networks.probabilities import OutputRange, lesion_probability
from scoring.networks.session import Tensor
from scoring.networks.settings import NetworkSettings

N = None


def layout(*shape, size="", kind="float"):
    return input_layout([Tensor("x", kind, shape)], size, "net.onnx")


def maps(size=(256, 256), batch=1, **outputs):
    tensors = [Tensor(name, "float", shape) for name, shape in outputs.items()]
    found = find_maps(tensors, layout(batch, 3, size[1], size[0]), "net.onnx")
    return [(one.name, one.channels, one.size) for one in found]


@pytest.mark.parametrize(
    ("shape", "size", "fed"),
    [
        ((N, 3, 48, 64), "", (1, 3, 48, 64)),
        ((8, 3, 48, 64), "64x48", (8, 3, 48, 64)),
        ((N, N, N, 3), "64 × 48", (1, 48, 64, 3)),
        ((N, 48, 64, 1), "", (1, 48, 64, 1)),
        ((N, N, N, N), "64", (1, 3, 64, 64)),
        ((N, N, 48, 64), "", (1, 3, 48, 64)),
        ((1, 3, 48, N), "64x48", (1, 3, 48, 64)),
        ((3, 48, 64), "", (3, 48, 64)),
        ((N, N, 3), "64", (64, 64, 3)),
        ((N, 48, 64), "", (1, 48, 64)),
        ((), "64", (1, 3, 64, 64)),
    ],
)
def test_the_input_s_axes(shape, size, fed):
    found = layout(*shape, size=size)
    frame = np.zeros((*found.size[::-1], found.channels), np.uint8)
    assert found.tensor([frame], "unit", False).shape == fed


@pytest.mark.parametrize(
    ("shape", "said", "message"),
    [
        ((N, 3, N, N), {}, "Give the size that it was trained at, as --input-size"),
        ((N, 3, 64, 64), {"size": "32"}, "64×64 only, but the input size was given as 32"),
        ((N, 3, N, N), {"size": "0"}, "cannot be the input size"),
        ((N, 3, N, N), {"size": "99999"}, "cannot be the input size"),
        ((N, 4, 64, 64), {}, "N×4×64×64, which is no colour or grey picture"),
        ((N, 3, 8, 64, 64), {}, "no colour or grey picture"),
        ((N, 784), {}, "no colour or grey picture"),
        ((1000, 3, 64, 64), {}, "too large"),
        ((1, 3, 64, 64), {"kind": "int64"}, "type int64"),
    ],
)
def test_an_input_that_is_refused(shape, said, message):
    with pytest.raises(InputError, match=message):
        layout(*shape, **said)


def test_several_inputs_are_named():
    inputs = [Tensor("image", "float", (1, 3, 64, 64)), Tensor("points", "float", (1, N, 2))]
    with pytest.raises(
        InputError, match=r'2 inputs: "image" \(1×3×64×64\) and "points".*Send a segmentation'
    ):
        input_layout(inputs, "", "sam.onnx")


@pytest.mark.parametrize(
    ("normalise", "values"),
    [
        ("imagenet", [(1 - 0.485) / 0.229, (0.2 - 0.456) / 0.224, -0.406 / 0.225]),
        ("unit", [1, 0.2, 0]),
        ("signed", [1, -0.6, -1]),
        ("raw", [255, 51, 0]),
        ("caffe", [-103.939, 51 - 116.779, 255 - 123.68]),
    ],
)
def test_each_normalisation(normalise, values):
    frame = np.full((8, 8, 3), (255, 51, 0), np.uint8)
    assert layout(1, 8, 8, 3).tensor([frame], normalise, False)[0, 0, 0] == pytest.approx(values, rel=1e-5)


def test_the_output_s_axes():
    assert maps((64, 48), y=(1, 48, 64, 2)) == maps((64, 48), y=(2, 48, 64)) == [("y", 2, (64, 48))]
    assert maps((64, 48), y=(1, 48 * 64, 2)) == maps((64, 48), 2, y=(2, 2, 48, 64)) == [("y", 2, (64, 48))]
    assert maps((64, 48), y=(48, 64)) == maps((64, 48), 2, y=(2, 48, 64)) == [("y", 1, (64, 48))]
    assert maps((513, 513), y=(1, 21, 65, 65)) == [("y", 21, (65, 65))]
    assert maps(y=(1, 1, 256, 256), tokens=(1, 257, 768), label=(1, 2)) == [("y", 1, (256, 256))]


@pytest.mark.parametrize(
    ("size", "own", "covers"),
    [
        ((513, 513), (65, 65), True),
        ((640, 360), (160, 90), True),
        ((500, 300), (16, 10), True),
        ((64, 64), (62, 62), True),
        ((256, 256), (1920, 1080), True),
        ((572, 572), (388, 388), False),
        ((256, 256), (128, 64), False),
    ],
)
def test_a_pooled_map_covers_its_input_and_a_cropped_one_does_not(size, own, covers):
    assert OutputMap(Tensor("y", "float", ()), 1, own).covers(size) == covers


@pytest.mark.parametrize(
    ("outputs", "kind"),
    [
        ({"y": (1, 1000)}, "classifier"),
        ({"y": (1, 4)}, "classifier"),
        ({"y": (1, 2, 1, 1)}, "classifier"),
        ({"y": (1,)}, "classifier"),
        ({"output0": (1, 5, 1344)}, "detector"),
        ({"output0": (1, 4032, 85)}, "detector"),
        ({"output0": (1, 300, 6)}, "detector"),
        ({"output": (0, 7)}, "detector"),
        ({"output": (1, 6, 7)}, "detector"),
        ({"detection_out": (1, 1, 100, 7)}, "detector"),
        ({"output0": (1, 37, 1344), "output1": (1, 32, 64, 64)}, "detector"),
        ({"a": (1, 18, 32, 32), "b": (1, 18, 16, 16), "c": (1, 18, 8, 8)}, "detector"),
        ({"a": (1, 3, 32, 32, 6)}, "detector"),
        ({"boxes": (1, 4), "scores": (1,), "masks": (1, 1, 256, 256)}, "detector"),
        ({"logits": (1, 100, 2), "pred_boxes": (1, 100, 4)}, "detector"),
    ],
)
def test_a_network_of_another_kind_is_told_what_to_send(outputs, kind):
    with pytest.raises(InputError, match=f"looks like a {kind}.*send its (maps|boxes)"):
        maps(**outputs)


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ([-9, 4.5], "logits"),
        ([-9, -2.5], "logits"),
        ([-np.inf, np.inf], "logits"),
        ([0, 1], "probabilities"),
        ([-0.001, 1.001], "probabilities"),
        ([0, 1, 2], "classes"),
        ([0, 255], "classes"),
        (range(256), ""),
        ([0.01, 254.5], ""),
        ([-0.06, 1.07], "probabilities"),
        ([-0.06, 1.7], ""),
    ],
)
def test_what_values_look_like(values, kind):
    assert (OutputRange() + OutputRange.of(np.array([[values]], np.float32))).kind == kind


def test_which_classes_are_lesions():
    def of(channels, *labels, **said):
        output = OutputMap(Tensor("y", "float", ()), channels, (8, 8))
        return lesion_classes(output, "net.onnx", NetworkSettings.of({"output": "logits"} | said), labels)

    assert (of(1), of(1, "1"), of(2), of(2, "0"), of(3), of(3, "2", "1")) == (
        (),
        (),
        (1,),
        (0,),
        None,
        (1, 2),
    )
    assert of(3, "polyp", classes=["2"]) == of(1, output="", classes=["2"]) == (2,)
    with pytest.raises(InputError, match="numbered from 0 to 2"):
        of(3, "3")
    with pytest.raises(InputError, match="Leave out the background"):
        of(2, "0", "1")


def test_exclusive_classes_add_up_and_overlapping_ones_do_not():
    def of(values, output):
        return lesion_probability(np.array(values, np.float32).reshape(3, 1, 1), output, [1, 2]).item()

    assert of([0.4, 0.3, 0.3], "probabilities") == pytest.approx(0.6)
    assert of([0.9, 0.3, 0.3], "probabilities") == pytest.approx(0.3)
    assert of([1000, 1000, -np.inf], "logits") == pytest.approx(0.5)
