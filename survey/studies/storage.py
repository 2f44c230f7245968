"""Stored files. Names are random, so none tells what a frame shows."""

import fcntl
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any

from django.core.files.base import ContentFile, File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import Error, transaction

from survey.site import tempfiles
from survey.site.seeking import open_seekable
from survey.studies import storage_owners, stored_files

Store = Callable[[bytes | IO[bytes], str], str]


class DurableFiles(FileSystemStorage):
    """A file is on disk before the row that names it, so a power cut cannot part them."""

    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        name = super().save(name, content, max_length)
        for path in (Path(self.path(name)), Path(self.path(name)).parent):
            descriptor = os.open(path, os.O_RDONLY)
            try:
                flush(descriptor)
            finally:
                os.close(descriptor)
        return name


def flush(descriptor: int) -> None:
    os.fsync(descriptor)
    # On macOS, fsync leaves the data in the drive's cache. Network file systems refuse the stronger call.
    if full := getattr(fcntl, "F_FULLFSYNC", None):
        with suppress(OSError):
            fcntl.fcntl(descriptor, full)


@contextmanager
def storing(folder: str) -> Iterator[Store]:
    """Give a function that stores bytes under a new name. Save the rows that name the files inside the block.

    The names start with that of a lock, which keeps the sweep off them until those rows have committed.
    """
    storage_owners.claim()
    names: list[str] = []
    lock = tempfiles.Lock()

    def store(content: bytes | IO[bytes], extension: str) -> str:
        file = ContentFile(content) if isinstance(content, bytes) else File(content)
        # Listed first, since a full disk leaves half a file.
        names.append(f"{folder}/{lock.name}-{secrets.token_hex(10)}{extension}")
        return default_storage.save(names[-1], file)

    try:
        yield store
    except BaseException:
        # Their rows may have committed all the same. Where the database cannot say, the sweep asks later.
        with suppress(Error):
            for name in set(names) - stored_files.owned_files():
                default_storage.delete(name)
            lock.release()
        raise
    transaction.on_commit(lock.release)


def read(name: str | None) -> bytes:
    with default_storage.open(str(name)) as file:
        return file.read()


@contextmanager
def on_disk(name: str | None) -> Iterator[Path]:
    """A stored file for another process to read: the file itself, or a copy where the storage is not a folder."""
    with open_seekable(str(name)) as file:
        if isinstance(default_storage, FileSystemStorage):
            yield Path(default_storage.path(str(name)))
            return
        with NamedTemporaryFile(prefix="polypspot-") as fetched:
            shutil.copyfileobj(file, fetched, 2**24)
            fetched.flush()
            yield Path(fetched.name)


def copy(name: str | None, store: Store) -> str:
    """Store a file again under a new name, a piece at a time."""
    with default_storage.open(str(name)) as file:
        return store(file, Path(str(name)).suffix)


def discard(names: Iterable[str | None]) -> None:
    """Delete files once the transaction that stops using them has committed, or else leave them to the sweep."""
    unused = list(filter(None, names))

    def delete() -> None:
        for name in unused:
            default_storage.delete(name)

    transaction.on_commit(delete, robust=True)
