"""How a network's run is described, in the methods and in messages."""

from collections.abc import Mapping, Sequence
from typing import Any

from scoring.networks.settings import CLASSES, LOGITS, NORMALISATIONS

LONGEST_NAME = 60
LEGEND = "Blue is what it marks, a yellow dot is a point that is scored, and the true lesions are outlined."
SEND_MAPS = "run it yourself and send its maps"
SEND_INSTEAD = f"Send a segmentation network, which takes one picture and gives a map of it, or {SEND_MAPS}."


def methods_sentence(record: Mapping[str, Any]) -> str:
    """Whole sentences on how a network was run, from the record that `run_network` gave."""
    (width, height), (across, down) = record["input_size"], record["output_size"]
    order = {"RGB": "in RGB order", "BGR": "in BGR order", "grey": "in grey"}[record["colours"]]
    named = f' "{record["output_name"]}"' if record["output_name"] else ""
    nouns, each = ("clips", "video frame") if record.get("clips") else ("frames", "frame")
    seen = (
        f" on the {nouns} as readers saw them, with any blanked areas" if record.get("stored_frames") else ""
    )
    return (
        f"The network (ONNX, SHA-256 {record['sha256']}) was run with ONNX Runtime {record['runtime']}{seen}. "
        f"Each {each} was stretched to {width}×{height} pixels with a bilinear filter, and its values were "
        f"{NORMALISATIONS[record['normalise']].words}, {order}. "
        f"The output{named}, of {across}×{down} pixels, was read as {_reading(record)}."
    )


def _reading(record: Mapping[str, Any]) -> str:
    classes = record["classes"]
    lesion = f"{'class' if len(classes) == 1 else 'classes'} {listed(classes)}" if classes else ""
    if record["output"] == CLASSES:
        return f"class numbers, with {lesion or 'every class above 0'} as lesion"
    several = f", with {lesion} of {record['channels']} (counted from 0) as lesion" if lesion else ""
    if record["output"] == LOGITS:
        return f"logits and passed through a {'softmax' if several else 'sigmoid'}{several}"
    return f"probabilities{several}"


def listed(items: Sequence[object], most: int = 8) -> str:
    """A list as a sentence has it.

    >>> listed([1]), listed([1, 2, 3]), listed(range(9), 2)
    ('1', '1, 2 and 3', '0, 1 and 7 more')
    """
    shown = [*map(str, items[:most]), *([f"{len(items) - most} more"] if len(items) > most else [])]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def printable(text: object, most: int = LONGEST_NAME) -> str:
    """Text from a network's file, made fit for one line of a message."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text)[:most])


def shape_words(shape: Sequence[int | None]) -> str:
    """A tensor's shape, with N for a length that the file leaves open."""
    return "×".join("N" if length is None else str(length) for length in shape) or "one number"
