"""A label image as a short text, for a database row."""

import base64
import zlib

import numpy as np

from scoring.rules.regions import RunLengthLabels

WHOLE = np.dtype("<i4")


def pack(runs: RunLengthLabels) -> str:
    """The shape, then each run's step from the last, length and number. They repeat, and so compress well."""
    parts = (runs.shape, np.diff(runs.starts, prepend=0), runs.stops - runs.starts, runs.numbers)
    return base64.b64encode(zlib.compress(np.concatenate(parts).astype(WHOLE).tobytes())).decode()


def unpack(text: str) -> RunLengthLabels:
    values = np.frombuffer(zlib.decompress(base64.b64decode(text)), WHOLE).astype(np.intp)
    steps, lengths, numbers = values[2:].reshape(3, -1)
    starts = steps.cumsum()
    return RunLengthLabels(tuple(values[:2].tolist()), starts, starts + lengths, numbers.astype(np.uint16))
