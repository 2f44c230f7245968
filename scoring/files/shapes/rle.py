"""COCO's run-length encoding: the lengths of unmarked and marked runs in turn, down each column.

pycocotools trusts its input. It reads past the end of a text that is cut short, and returns stale memory for
runs that do not fill the image. Checking for that takes the runs themselves, so they are expanded here too,
and only within the object's bounds.
"""

import re

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.rules.frames import Size

MAX_LENGTH = 2_000_000  # Numbers in a list, or characters in the compressed form.
COMPRESSED = re.compile(r"(?:[P-o]{0,6}+[0-O])++")
ENCODE_AGAIN = "Encode the mask again with pycocotools."

Counts = str | list[int]


def checked_bounds(counts: Counts, size: Size) -> tuple[int, int, int, int]:
    """The left, top, right and bottom of the marked pixels, or zeros. Runs that do not fill `size` are refused."""
    width, height = size
    if len(counts) > MAX_LENGTH:
        raise InputError(f'"counts" is longer than {MAX_LENGTH:,}. Remove the noise from its mask.')
    if isinstance(counts, str):
        sound = bool(COMPRESSED.fullmatch(counts))
    else:
        sound = all(type(run) in (int, float) and 0 <= run <= width * height for run in counts)
    if not sound:
        raise InputError(f'"counts" is not a run-length encoding. {ENCODE_AGAIN}')
    runs = _runs(counts)
    if runs.min(initial=0) < 0 or runs.sum(dtype=float) != width * height:
        raise InputError(f'"counts" does not add up to its "size" of {width}×{height} pixels. {ENCODE_AGAIN}')
    starts, stops = _marked(runs)
    if not starts.size:
        return 0, 0, 0, 0
    (first_columns, tops), (last_columns, bottoms) = np.divmod(starts, height), np.divmod(stops - 1, height)
    wraps = (first_columns != last_columns).any()
    top, bottom = (0, height) if wraps else (int(tops.min()), int(bottoms.max()) + 1)
    return int(first_columns[0]), top, int(last_columns[-1]) + 1, bottom


def decode(counts: Counts, size: Size, bounds: tuple[int, int, int, int]) -> NDArray[np.bool_]:
    """The pixels of checked counts within `bounds`, which hold all that are marked, as (rows, columns).

    >>> decode([4, 2, 1, 2], (3, 3), (1, 1, 3, 3)).tolist()
    [[True, True], [True, True]]
    """
    left, top, right, bottom = bounds
    starts, stops = _marked(_runs(counts))
    columns, rows = np.divmod(starts, size[1])
    own = (columns - left) * (bottom - top) + rows - top
    edges = np.column_stack([own, own + stops - starts]).ravel()
    lengths = np.diff(edges, prepend=0, append=(right - left) * (bottom - top))
    return (np.arange(len(lengths)) % 2 == 1).repeat(lengths).reshape(right - left, bottom - top).T


def _runs(counts: Counts) -> NDArray[np.int64]:
    """Compressed, a run is a signed number in groups of five bits, less the run two before it."""
    if not isinstance(counts, str):
        return np.array(counts, np.int64)
    groups = np.frombuffer(counts.encode(), np.uint8).astype(np.int64) - ord("0")
    (last,) = np.nonzero(groups < 32)
    sizes = np.diff(last, prepend=-1)
    first = last - sizes + 1
    bits = np.where(groups < 32, (groups ^ 16) - 16, groups - 32)
    runs = np.add.reduceat(bits << 5 * (np.arange(len(groups)) - first.repeat(sizes)), first)
    runs[1::2], runs[2::2] = runs[1::2].cumsum(), runs[2::2].cumsum()
    return runs


def _marked(runs: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The position of each marked run's first pixel, and that just after its last."""
    stops, lengths = runs.cumsum()[1::2], runs[1::2]
    return (stops - lengths)[lengths > 0], stops[lengths > 0]
