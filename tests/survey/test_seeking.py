"""A file of S3 is read in ranges. tests/deploy has the real server."""

import io
from contextlib import nullcontext
from types import SimpleNamespace

from survey.site import seeking


def test_only_the_parts_that_are_read_are_fetched(monkeypatch):
    content, fetched = bytes(range(256)) * 40, []

    def get(**asked):
        first, last = map(int, asked["Range"].removeprefix("bytes=").split("-"))
        fetched.append(content[first : last + 1])
        return {"Body": io.BytesIO(fetched[-1])}

    file = SimpleNamespace(obj=SimpleNamespace(get=get, content_length=len(content)))
    monkeypatch.setattr(seeking, "default_storage", SimpleNamespace(open=lambda _: nullcontext(file)))
    monkeypatch.setattr(seeking, "BUFFER_BYTES", 100)
    with seeking.open_seekable("a.mp4") as opened:
        opened.seek(5000)
        assert (opened.read(30), opened.tell()) == (content[5000:5030], 5030)
        opened.seek(-10, io.SEEK_END)
        assert opened.read(50) == content[-10:]
    assert list(map(len, fetched)) == [100, 10]
