"""One zip of all a result's files. It is packed when it is asked for, so nothing is stored twice."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from survey.results.models import Result
from survey.studies import storage

ARCHIVE, CONTENTS = "everything.zip", "contents.txt"
COMPRESSED_ALREADY = (".png", ".docx", ".xlsx")


def pack(
    result: Result, on_disk: Callable[[str], AbstractContextManager[Path]], target: IO[bytes] | Path
) -> None:
    """`on_disk` gives a file by its name in the result. Each is copied a piece at a time."""
    with ZipFile(target, "w", compresslevel=1) as archive:
        for name in sorted(result.files):
            with on_disk(name) as path:
                archive.write(path, name, ZIP_STORED if name.endswith(COMPRESSED_ALREADY) else ZIP_DEFLATED)


def open_archive(result: Result) -> IO[bytes]:
    """It is whole before any of it is sent, since a newer result deletes this one's files."""
    with ExitStack() as unless_done:
        file = unless_done.enter_context(TemporaryFile())
        pack(result, lambda name: storage.on_disk(result.files[name]), file)
        file.seek(0)
        unless_done.pop_all()
    return file
