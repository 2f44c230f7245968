"""A network reads no other file, and has only so much memory and time."""

import os
import shlex
import sys
import zipfile
from contextlib import closing
from functools import partial

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from scoring.child_process import CappedProcess
from scoring.errors import InputError
from scoring.networks import session
from scoring.networks.files import network_among
from scoring.networks.graph import check_graph
from tests.support.networks import COUNTS, LOGITS, ints, network, write_network

ENDLESS = f"""{LOGITS} yes = Constant <value = bool {{1}}> ()
y = Loop("", yes, logits) <body = again (int64 i, bool on, float[] a) => (bool still, float[] z) {{
    still = Identity(on) z = Neg(a)
}}>"""


def external(location="secret.bin"):
    tensor = onnx.TensorProto(name="b", data_type=1, dims=[1], data_location=onnx.TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value=location)
    return tensor


def sparse():
    return helper.make_sparse_tensor(external(), numpy_helper.from_array(np.zeros(1, np.int64)), [1])


def holding(**attributes):
    return helper.make_node("Constant", [], ["b"], **attributes)


def subgraph():
    return helper.make_graph([], "inner", [], [], [external()])


PLACES = {
    "an initializer": lambda model: model.graph.initializer.append(external()),
    "a sparse initializer": lambda model: model.graph.sparse_initializer.append(sparse()),
    "an attribute": lambda model: model.graph.node.append(holding(value=external())),
    "a list in an attribute": lambda model: model.graph.node.append(holding(values=[external()])),
    "a sparse attribute": lambda model: model.graph.node.append(holding(sparse_value=sparse())),
    "a subgraph": lambda model: model.graph.node.append(holding(body=subgraph())),
    "a function": lambda model: model.functions.add(node=[holding(branches=[subgraph()])]),
    "a function's default": lambda model: model.functions.add(
        attribute_proto=holding(v=external()).attribute
    ),
    "the training graph": lambda model: model.training_info.add(algorithm=subgraph()),
}


@pytest.mark.parametrize("place", PLACES)
def test_external_data_is_refused_wherever_it_is(place):
    check_graph((model := network()).SerializeToString(), "net.onnx")
    PLACES[place](model)
    with pytest.raises(InputError, match=r'another file, "secret\.bin"'):
        check_graph(model.SerializeToString(), "net.onnx")


@pytest.mark.parametrize(
    "operator",
    ['com.microsoft.EPContext <ep_cache_context = "own.so">', 'StringNormalizer <locale = "/own">'],
)
def test_an_operator_that_names_a_file_is_refused(operator):
    with pytest.raises(InputError, match="can load other files"):
        check_graph(network(f"y = {operator} (x)").SerializeToString(), "net.onnx")


def with_weights_beside(folder):
    model = network("y = Conv(x, w, b)")
    for name, values in (("w", [[[[-12]], [[12]], [[0]]]]), ("b", [-1])):
        model.graph.initializer.append(numpy_helper.from_array(np.array(values, np.float32), name))
    onnx.save(
        model, folder / "net.onnx", save_as_external_data=True, location="net.onnx.data", size_threshold=0
    )
    return folder / "net.onnx"


def test_the_line_in_the_message_makes_one_file_that_runs(spots, tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"net\.onnx\.data") as error:
        spots.run(with_weights_beside(tmp_path))
    _, flag, code = shlex.split(str(error.value).splitlines()[-1])
    monkeypatch.chdir(tmp_path)
    exec(code)
    (tmp_path / "net.onnx.data").unlink()
    assert flag == "-c" and spots.counts(spots.run(tmp_path / "single.onnx")[0]) == COUNTS


def test_the_child_opens_no_file_even_if_the_check_misses_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = with_weights_beside(tmp_path)
    with closing(CappedProcess(4 * 10**9)) as child:
        unchecked = "import scoring.networks.session as s; s.check_graph = lambda *_: None"
        child.call(partial(exec, unchecked), 10)
        with pytest.raises(InputError, match="cannot load"):
            child.call(partial(session.load, path, path.name), 10)
        assert child.call(partial(os.getenv, "ORT_DISABLE_TELEMETRY"), 10) == "1"
        for opening in (path.read_bytes, partial(eval, "__import__('os').pipe()")):
            with pytest.raises(OSError, match="Too many open files"):
                child.call(opening, 10)


def test_a_file_sets_no_option_and_nothing_is_reported(spots, tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    monkeypatch.chdir(home)
    for name, value in {"ORT_LOAD_CONFIG_FROM_MODEL": "1", "HOME": home, "XDG_CACHE_HOME": home}.items():
        monkeypatch.setenv(name, str(value))
    model = network()
    # Were it read, it would be an error.
    model.metadata_props.add(key="ort_config", value='{"session_options": {"enable_profiling": 7}}')
    onnx.save(model, tmp_path / "net.onnx")
    assert spots.counts(spots.run(tmp_path / "net.onnx")[0]) == COUNTS
    assert not list(home.iterdir()) and "onnxruntime" not in sys.modules


def test_a_loop_that_never_ends_is_stopped(spots, tmp_path, monkeypatch):
    monkeypatch.setattr("scoring.networks.network.CPU_SECONDS", 1)
    with pytest.raises(InputError, match=r"more than 1 s of CPU time.*for one frame"):
        spots.run(write_network(tmp_path, ENDLESS))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")
def test_a_huge_tensor_is_stopped(spots, tmp_path):
    body = f"{LOGITS} {ints('huge', 1, 3 * 10**6, 32, 32)} y = Expand(logits, huge)"
    with pytest.raises(InputError, match="GB of memory"):
        spots.run(write_network(tmp_path, body))


def test_an_unknown_operator_is_named(spots, tmp_path):
    with pytest.raises(InputError, match=r"(?s)cannot load net.onnx: .*DeformConv2d.*standard operators"):
        spots.run(write_network(tmp_path, "y = own.DeformConv2d(x)"))


def test_a_file_that_is_no_onnx_is_named(spots, tmp_path):
    whole = write_network(tmp_path)
    whole.write_bytes(whole.read_bytes()[:90])
    for name in ("torch.onnx", "torch.pt"):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("archive/data.pkl", b"")
            archive.writestr("archive/version", b"3")
    for name, message in {
        "net.onnx": "damaged, cut short",
        "torch.onnx": r"(?s)a PyTorch checkpoint.*torch\.onnx\.export",
        "torch.pt": r"(?s)a PyTorch checkpoint.*torch\.onnx\.export",
        "absent.onnx": "does not exist",
    }.items():
        with pytest.raises(InputError, match=message):
            spots.run(tmp_path / name)


def test_which_uploads_are_a_network():
    assert network_among(["a/Net.ONNX", "a/Net.onnx.data"]) == "a/Net.ONNX"
    assert network_among(["masks/1.png", "net.onnx"]) is None and network_among(["weights.bin"]) is None
    with pytest.raises(InputError, match="one at a time"):
        network_among(["a.onnx", "b.onnx"])
