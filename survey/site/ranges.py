"""Serving a stored file in byte ranges, so that a video can be searched and a broken download can go on."""

import re
from collections.abc import Iterator
from hashlib import sha256

from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.encoding import force_bytes

from survey.site.seeking import open_seekable

# A longer range is cut short, as RFC 9110 allows. The answer goes to the server whole, so no thread waits for
# a slow client.
PIECE_BYTES = 2**21
ONE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})", re.ASCII | re.IGNORECASE)


def ranged_response(
    request: HttpRequest, source: str | bytes, content_type: str = "video/mp4"
) -> HttpResponseBase:
    """`source` is the content, or the name of a stored file, which never changes. Without a range, it is streamed."""
    size = len(source) if isinstance(source, bytes) else default_storage.size(source)
    tag = f'"{sha256(force_bytes(source)).hexdigest()[:16]}"'
    wanted = _asked_range(request, size) if request.headers.get("If-Range", tag) == tag else None
    headers = {"Accept-Ranges": "bytes", "ETag": tag, "Content-Type": content_type}
    if wanted is None:
        pieces = () if request.method == "HEAD" else _pieces(source, size)
        return StreamingHttpResponse(pieces, headers=headers | {"Content-Length": str(size)})
    if not wanted:
        return HttpResponse(status=416, headers=headers | {"Content-Range": f"bytes */{size}"})
    sent = wanted[:PIECE_BYTES]
    headers |= {"Content-Range": f"bytes {sent[0]}-{sent[-1]}/{size}", "Content-Length": str(len(sent))}
    return HttpResponse(_read(source, sent), status=206, headers=headers)


def _asked_range(request: HttpRequest, size: int) -> range | None:
    """None for a header that is to be ignored. A range past the end is empty."""
    found = ONE_RANGE.fullmatch(request.headers.get("Range", ""))
    first, last = found.groups() if found else ("", "")
    if not first:
        return range(max(size - int(last), 0), size) if last else None
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1, size) if last else size)


def _pieces(source: str | bytes, size: int) -> Iterator[bytes]:
    for start in range(0, size, PIECE_BYTES):
        yield _read(source, range(size)[start : start + PIECE_BYTES])


def _read(source: str | bytes, part: range) -> bytes:
    if isinstance(source, bytes):
        return source[part.start : part.stop]
    with open_seekable(source) as file:
        file.seek(part.start)
        return file.read(len(part))
