"""Telling a network's file from predictions, and what to say of one that is not ONNX."""

from collections.abc import Collection
from pathlib import Path, PurePath

from scoring.errors import InputError
from scoring.files.kinds import UNPACK, Expected, other_kind
from scoring.files.signatures import Family

SUFFIX = ".onnx"
# Files that training saves. They are never loaded: most can run any code.
CHECKPOINT_SUFFIXES = frozenset({".pt", ".pth", ".ckpt", ".safetensors", ".keras", ".tflite", ".pb"})
EXPORT = (
    "Export the network as ONNX, and send that file.\n"
    'In PyTorch: torch.onnx.export(model.eval(), (example,), "model.onnx", external_data=False)\n'
    'In Keras: model.export("model.onnx", format="onnx")'
)
NETWORK = Expected("an ONNX network", {Family.ONNX}, EXPORT, {Family.ZIP: UNPACK, Family.ARCHIVE: UNPACK})


def is_network(name: str | PurePath) -> bool:
    return PurePath(name).suffix.lower() in {SUFFIX, *CHECKPOINT_SUFFIXES}


def network_among(names: Collection[str]) -> str | None:
    """The network among uploaded files, unless there are others that may be predictions."""
    networks = sorted(filter(is_network, names))
    weights = [name for name in names if name.lower().endswith((".data", ".onnx_data", ".bin"))]
    if not networks or len(networks) + len(weights) < len(names):
        return None
    if len(networks) > 1:
        raise InputError(f"{networks[0]} and {networks[1]} are both networks. Add one at a time.")
    return networks[0]


def not_onnx(path: Path) -> InputError:
    """The refusal of a file that cannot be read as ONNX."""
    if refusal := other_kind(path, path.name, NETWORK):
        return InputError(refusal)
    if path.suffix.lower() == SUFFIX:
        return InputError(
            f"{path.name} is damaged, cut short or not ONNX. Copy it again, or export it again."
        )
    return InputError(f"{path.name} is not named {SUFFIX}, and only such a network is run. {EXPORT}")
