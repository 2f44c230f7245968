"""The calls that run in the child process, which alone loads ONNX Runtime."""

import hashlib
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.child_process import forbid_opening_files
from scoring.errors import InputError
from scoring.networks.graph import check_graph
from scoring.networks.wording import SEND_MAPS, printable, shape_words

FATAL = 4  # The level of log that leaves out errors, which are raised anyway.
OUT_OF_MEMORY = re.compile(r"bad_alloc|Failed to allocate|Integer overflow")
# Error codes, and places in ONNX Runtime's own source.
CLUTTER = re.compile(
    r"\[ONNXRuntimeError\] : \d+ : \w+ : |/\S+\.(?:cc|h):\d+ (?:[^()]*\([^()]*\)(?: const)? )?"
)

_session: Any = None


class RuntimeRefusal(Exception):
    """ONNX Runtime could not run the network on its input. The text is its reason."""


@dataclass(frozen=True)
class Tensor:
    """An input or output. `type` is ONNX's name for it, such as "float16", and None is a length left open."""

    name: str
    type: str
    shape: tuple[int | None, ...]

    def __str__(self) -> str:
        return f'"{printable(self.name)}" ({shape_words(self.shape)})'


@dataclass(frozen=True)
class Loaded:
    """The hash of the bytes that were loaded, the version of ONNX Runtime, and what the network takes."""

    sha256: str
    runtime: str
    inputs: list[Tensor]


def load(path: Path, name: str) -> Loaded:
    global _session
    content = path.read_bytes()
    check_graph(content, name)
    # Both are read as the library starts. With the second on, a file could set the session's options.
    os.environ.update(ORT_DISABLE_TELEMETRY="1", ORT_LOAD_CONFIG_FROM_MODEL="0")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = FATAL
    # Bytes that also pass for ONNX Runtime's own format must be read as they were checked.
    options.add_session_config_entry("session.load_model_format", "ONNX")
    # Idle threads would spin on the cores that decode the next frames.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # This holds for whatever a later ONNX Runtime adds that `check_graph` does not know.
    forbid_opening_files()
    try:
        _session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"], enable_fallback=0)
        # In a damaged file, even a name can fail to be read.
        inputs, _ = (list(map(_declared, side)) for side in (_session.get_inputs(), _session.get_outputs()))
    except Exception as error:
        raise InputError(
            f"ONNX Runtime {onnxruntime.__version__} cannot load {name}: {_reason(error)}\n"
            f"Export it again with standard operators only (opset 17 is safe), or {SEND_MAPS}."
        ) from None
    return Loaded(hashlib.sha256(content).hexdigest(), onnxruntime.__version__, inputs)


def probe(batch: NDArray) -> list[Tensor]:
    """The outputs that are arrays of numbers, with the shapes that they have for this input."""
    return [
        replace(_declared(one), shape=value.shape)
        for one, value in zip(_session.get_outputs(), _run(None, batch), strict=True)
        if isinstance(value, np.ndarray) and value.dtype.kind in "buif"
    ]


def run(batch: NDArray, output: Tensor) -> NDArray:
    (values,) = _run([output.name], batch)
    if values.shape != output.shape:
        raise RuntimeRefusal("Its output changes shape from frame to frame, as a detector's does.")
    return values


def _run(outputs: list[str] | None, batch: NDArray) -> list[Any]:
    try:
        return _session.run(outputs, {_session.get_inputs()[0].name: batch})
    except Exception as error:
        raise RuntimeRefusal(_reason(error)) from None


def _reason(error: Exception) -> str:
    if isinstance(error, MemoryError) or OUT_OF_MEMORY.search(str(error)):
        raise MemoryError
    return " ".join(printable(CLUTTER.sub("", str(error)[:2000]), 400).split())


def _declared(argument: Any) -> Tensor:
    shape = tuple(length if isinstance(length, int) and length > 0 else None for length in argument.shape)
    return Tensor(argument.name, re.sub(r"^tensor\((.*)\)$", r"\1", argument.type), shape)
