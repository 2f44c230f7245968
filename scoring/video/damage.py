"""Damage that FFmpeg passes over without an error, so that a clip would be silently shorter."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av.logging


@contextmanager
def matroska_faults() -> Iterator[list[str]]:
    """A list that, after the block, holds what Matroska's reader logged as it skipped to the next sound place."""
    faults: list[str] = []
    av.logging.set_level(av.logging.ERROR)
    av.logging.set_skip_repeated(False)
    try:
        with av.logging.Capture() as logged:
            yield faults
    finally:
        av.logging.set_level(None)
    faults += [message for _, source, message in logged if source.startswith("matroska")]


def avi_ends_early(path: Path) -> bool:
    """Whether the last of its RIFF chunks, of which a long file has several, runs past the file's end."""
    end = 0
    with path.open("rb") as file:
        while len(head := file.read(8)) == 8 and head.startswith(b"RIFF"):
            end = file.seek(end + 8 + struct.unpack("<I", head[4:])[0])
    return end > path.stat().st_size
