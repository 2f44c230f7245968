"""Reading part of a stored file. Django's file of S3 would first fetch all of it, and a video may be gigabytes."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from django.core.files.storage import default_storage

# The least that one request to S3 fetches.
BUFFER_BYTES = 2**21


@contextmanager
def open_seekable(name: str) -> Iterator[IO[bytes]]:
    with default_storage.open(name) as file:
        yield io.BufferedReader(_S3Object(file.obj), BUFFER_BYTES) if hasattr(file, "obj") else file


class _S3Object(io.RawIOBase):
    def __init__(self, stored: Any) -> None:
        self._stored, self._place = stored, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._place = offset + (0, self._place, self._stored.content_length)[whence]
        return self._place

    def readinto(self, buffer: Any) -> int:
        if self._place >= self._stored.content_length:
            return 0
        content = self._stored.get(Range=f"bytes={self._place}-{self._place + len(buffer) - 1}")[
            "Body"
        ].read()
        buffer[: len(content)] = content
        self._place += len(content)
        return len(content)
