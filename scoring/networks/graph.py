"""Checking that an ONNX file is whole, and names no other file, before ONNX Runtime sees it."""

import importlib.util
from collections.abc import Iterator
from functools import cache
from importlib.machinery import PathFinder
from typing import Any

from scoring.errors import InputError
from scoring.networks.wording import SEND_MAPS, printable

# Of the operators in ONNX Runtime's CPU build, these take a path: to compiled code, and to a locale.
FILE_OPERATORS = frozenset({"EPContext", "StringNormalizer"})
SINGLE_FILE = """python -c "import onnx; onnx.save(onnx.load('{name}'), 'single.onnx')\""""


class NotOnnx(Exception):
    """The bytes are no ONNX model."""


@cache
def _messages() -> Any:
    """The classes of onnx's file format. Importing the whole package takes 0.4 s, as long as 20 frames do."""
    package: Any = importlib.util.find_spec("onnx")
    spec: Any = PathFinder.find_spec("onnx_ml_pb2", package.submodule_search_locations)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def check_graph(content: bytes, name: str) -> None:
    from google.protobuf.message import DecodeError  # type: ignore[import-untyped]

    onnx = _messages()
    try:
        model = onnx.ModelProto.FromString(content)
    except DecodeError:
        raise NotOnnx from None
    if not model.graph.output:
        raise NotOnnx
    for part in _parts(model):
        if isinstance(part, onnx.TensorProto) and part.data_location == onnx.TensorProto.EXTERNAL:
            raise InputError(_external(part, name))
        if isinstance(part, onnx.NodeProto) and part.op_type in FILE_OPERATORS:
            raise InputError(
                f"{name} uses the operator {part.op_type}, which can load other files, so it is not run. "
                f"Export it as plain ONNX, or {SEND_MAPS}."
            )


def _parts(message: Any) -> Iterator[Any]:
    """Every message within one, whichever field holds it: subgraphs, functions and sparse tensors too."""
    yield message
    for field in _message_fields(message.DESCRIPTOR):
        value = getattr(message, field)
        if not hasattr(value, "DESCRIPTOR"):
            for item in value:
                yield from _parts(item)
        elif message.HasField(field):
            yield from _parts(value)


@cache
def _message_fields(descriptor: Any) -> list[str]:
    return [field.name for field in descriptor.fields if field.message_type]


def _external(tensor: Any, name: str) -> str:
    place = next((entry.value for entry in tensor.external_data if entry.key == "location"), "")
    # The line is for pasting into a shell, so it takes only a harmless name.
    harmless = all(letter.isalnum() or letter in " ._-" for letter in name)
    return (
        f'{name} keeps weights in another file, "{printable(place)}", and a network may read no other file. '
        "Run this line in its folder, and send single.onnx:\n"
        + SINGLE_FILE.format(name=name if harmless else "model.onnx")
    )
