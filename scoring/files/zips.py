"""Looking into a zip in little memory, whatever its index claims."""

import zipfile
import zlib
from typing import IO, Any

from scoring.errors import InputError

# Clips have a mask for each video frame, and reading them takes about 2.5 kB each.
MAX_FILES = 250_000
MAX_INDEX_BYTES = 160 * MAX_FILES
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, UnicodeDecodeError)


class _ShortReads:
    """A file that refuses a read longer than a zip's index may be.

    ZipFile reads the index in one piece, and would then build an object for each of millions of entries.
    """

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self._name = file, name

    def read(self, size: int = -1) -> bytes:
        if size > MAX_INDEX_BYTES:
            raise too_many_files(self._name)
        return self._file.read(size)

    def __getattr__(self, attribute: str) -> Any:
        return getattr(self._file, attribute)


def too_many_files(name: str) -> InputError:
    return InputError(f"{name} holds more than {MAX_FILES:,} files. Zip only the study's own.")


def open_zip(file: IO[bytes], name: str) -> zipfile.ZipFile:
    """Open a zip that can be listed and read in little memory, and refuse any other."""
    archive = zipfile.ZipFile(_ShortReads(file, name))
    # It unpacks bzip2 and LZMA a whole block at a time, which can be gigabytes.
    if {entry.compress_type for entry in archive.infolist()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise NotImplementedError
    return archive


def list_entries(file: IO[bytes], name: str = "The zip") -> list[zipfile.ZipInfo]:
    """A zip's entries. A faulty zip or any other file has none: its fault is named when it is unpacked."""
    try:
        with open_zip(file, name) as archive:
            return archive.infolist()
    except (*ZIP_ERRORS, NotImplementedError, OSError, ValueError):
        return []
    finally:
        file.seek(0)
