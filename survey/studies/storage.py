"""Stored files. Names are random, so none tells what a frame shows."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from django.core.files.base import ContentFile, File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction

Store = Callable[[bytes | IO[bytes], str], str]


class DurableFiles(FileSystemStorage):
    """A file is on disk before the row that names it, so a power cut cannot part them."""

    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        name = super().save(name, content, max_length)
        for path in (Path(self.path(name)), Path(self.path(name)).parent):
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return name


@contextmanager
def storing(folder: str) -> Iterator[Store]:
    """Give a function that stores bytes under a new name. If the block fails, the files go again."""
    names: list[str] = []

    def store(content: bytes | IO[bytes], extension: str) -> str:
        file = ContentFile(content) if isinstance(content, bytes) else File(content)
        names.append(default_storage.save(f"{folder}/{secrets.token_hex(16)}{extension}", file))
        return names[-1]

    try:
        yield store
    except BaseException:
        for name in names:
            default_storage.delete(name)
        raise


def read(name: str | None) -> bytes:
    with default_storage.open(str(name)) as file:
        return file.read()


def discard(names: Iterable[str | None]) -> None:
    """Delete files once the transaction that stops using them has committed."""
    for name in filter(None, names):
        transaction.on_commit(partial(default_storage.delete, name))
