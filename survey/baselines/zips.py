"""Sending files as a zip."""

import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import Any, NamedTuple
from zipfile import ZipFile, ZipInfo

from django.core.files.storage import default_storage
from django.http import FileResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from survey.results.exports.writers import write_csv

PIECE_BYTES = 2**20


class StoredFile(NamedTuple):
    name: str


Entry = tuple[str, bytes | StoredFile]


class Streamed(NamedTuple):
    """Entries that are too large to wait for. They are made as the zip goes out, when nothing can be refused."""

    entries: Iterable[Entry]


def csv_bytes(rows: Iterable[Sequence[Any]]) -> bytes:
    with NamedTemporaryFile() as table:
        write_csv(Path(table.name), rows)
        return table.read()


def zip_response(name: str, entries: Iterable[Entry] | Streamed) -> HttpResponseBase:
    if isinstance(entries, Streamed):
        headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
        return StreamingHttpResponse(
            _pieces(entries.entries), content_type="application/zip", headers=headers
        )
    file = TemporaryFile()  # noqa: SIM115  The response closes it.
    for _ in _write(file, entries):
        pass
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=name)


def _write(file: Any, entries: Iterable[Entry]) -> Iterator[None]:
    """Pauses after each entry, and within a stored file."""
    with ZipFile(file, "w") as archive:
        for entry, content in entries:
            # With no date, which could tell frames apart.
            info = ZipInfo(entry)
            info.external_attr = 0o644 << 16
            if isinstance(content, bytes):
                archive.writestr(info, content)
                yield
                continue
            info.file_size = default_storage.size(content.name)
            with default_storage.open(content.name) as stored, archive.open(info, "w") as packed:
                for piece in stored.chunks(PIECE_BYTES):
                    packed.write(piece)
                    yield


class _Outgoing(io.RawIOBase):
    """It cannot seek, so `ZipFile` never goes back to what has been sent."""

    def __init__(self) -> None:
        self.waiting = bytearray()

    def write(self, content: Any) -> int:
        self.waiting += content
        return len(content)


def _pieces(entries: Iterable[Entry]) -> Iterator[bytes]:
    outgoing = _Outgoing()
    for _ in _write(outgoing, entries):
        yield bytes(outgoing.waiting)
        outgoing.waiting.clear()
    yield bytes(outgoing.waiting)
