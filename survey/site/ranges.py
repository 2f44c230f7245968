"""Serving a stored file in byte ranges, so that a video can be searched and a broken download can go on."""

import re
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

# A longer range is cut short, as RFC 9110 allows. The answer goes to the server whole, so no thread waits for
# a slow client.
PIECE_BYTES = 2**21
ONE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})", re.ASCII | re.IGNORECASE)


def ranged_response(request: HttpRequest, name: str, content_type: str = "video/mp4") -> HttpResponseBase:
    """`name` is in the default storage, where a file never changes. Without a range, all of it is streamed."""
    size, tag = default_storage.size(name), f'"{sha256(name.encode()).hexdigest()[:16]}"'
    wanted = _asked_range(request, size) if request.headers.get("If-Range", tag) == tag else None
    headers = {"Accept-Ranges": "bytes", "ETag": tag, "Content-Type": content_type}
    if wanted is None:
        pieces = () if request.method == "HEAD" else _pieces(name, size)
        return StreamingHttpResponse(pieces, headers=headers | {"Content-Length": str(size)})
    if not wanted:
        return HttpResponse(status=416, headers=headers | {"Content-Range": f"bytes */{size}"})
    sent = wanted[:PIECE_BYTES]
    headers |= {"Content-Range": f"bytes {sent[0]}-{sent[-1]}/{size}", "Content-Length": str(len(sent))}
    return HttpResponse(_read(name, sent), status=206, headers=headers)


def _asked_range(request: HttpRequest, size: int) -> range | None:
    """None for a header that is to be ignored. A range past the end is empty."""
    found = ONE_RANGE.fullmatch(request.headers.get("Range", ""))
    first, last = found.groups() if found else ("", "")
    if not first:
        return range(max(size - int(last), 0), size) if last else None
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1, size) if last else size)


def _pieces(name: str, size: int) -> Iterator[bytes]:
    for start in range(0, size, PIECE_BYTES):
        yield _read(name, range(size)[start : start + PIECE_BYTES])


def _read(name: str, part: range) -> bytes:
    file: Any
    with default_storage.open(name) as file:
        # Seeking in a file of S3 would first load all of it into memory.
        if hasattr(file, "obj"):
            return file.obj.get(Range=f"bytes={part[0]}-{part[-1]}")["Body"].read()
        file.seek(part.start)
        return file.read(len(part))
