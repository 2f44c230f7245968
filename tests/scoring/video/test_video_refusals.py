"""A video that cannot be used whole is refused by name."""

import os

import av
import numpy as np
import pytest
from PIL import Image

from scoring.errors import InputError
from scoring.video import child
from scoring.video.clips import pictures, probe, transcode
from scoring.video.limits import TooLong
from tests.support.recordings import numbered, record

NOISE = np.random.default_rng(1).integers(0, 255, (30, 48, 64, 3), np.uint8)
RECORDINGS = {
    "late-index.mp4": {},
    "early-index.mp4": {"container": {"movflags": "faststart"}},
    "a.mkv": {},
    "jpeg.avi": {"codec": "mjpeg", "pixels": "yuvj420p", "full_range": True},
    "xvid.avi": {"codec": "mpeg4"},
    "a.mpg": {"codec": "mpeg2video"},
    "a.ts": {},
}


def packet_places(path):
    with av.open(path) as container:
        return [(packet.pos, packet.size) for packet in container.demux() if packet.pos is not None]


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_file_that_is_cut_short_or_damaged_is_named(tmp_path, name):
    path = record(tmp_path / name, NOISE, **RECORDINGS[name])
    whole, (start, size) = path.read_bytes(), packet_places(path)[12]
    middle = start + size // 2
    faulty = [whole[:middle], whole[:middle] + bytes(2 * size) + whole[middle + 2 * size :]]
    if path.suffix not in (".mpg", ".ts"):  # Those state no length.
        faulty += [whole[:start], whole[: packet_places(path)[-1][0] - 8]]
    for content in faulty:
        path.write_bytes(content)
        with pytest.raises(InputError, match=f"clips/{name} is (damaged|cut short)"):
            transcode(path, tmp_path / "out.mp4", f"clips/{name}")


@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile real.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.ts\n#EXT-X-ENDLIST\n",
        "",
    ],
)
def test_a_playlist_opens_no_other_file(tmp_path, text):
    record(tmp_path / "real.ts", 5)
    for name in ("list.mp4", "list.m3u8"):
        (tmp_path / name).write_text(text)
        with pytest.raises(InputError, match=f"{name} is .*not a video"):
            probe(tmp_path / name, name)


def test_limits(tmp_path):
    with pytest.raises(TooLong, match="longer than 2 minutes"):
        probe(record(tmp_path / "long.mp4", 130, rate=1), "it")
    with pytest.raises(TooLong, match="longer than 2 minutes"):
        probe(record(tmp_path / "long.ts", 130, rate=1), "it")
    with pytest.raises(InputError, match="120 video frames a second"):
        probe(record(tmp_path / "quick.mp4", 5, rate=120), "it")
    with pytest.raises(InputError, match="2560×32, and video may be up to 1920×1080"):
        probe(record(tmp_path / "wide.mp4", [numbered(0, (2560, 32))]), "it")
    with pytest.raises(InputError, match="has no video frame 5"):
        list(pictures(record(tmp_path / "short.mp4", 5), [5]))


def test_images_need_a_rate_and_one_size(tmp_path):
    files = [tmp_path / "1.png", tmp_path / "2.png"]
    for side, file in zip((32, 48), files, strict=True):
        Image.new("RGB", (side, 32)).save(file)
    with pytest.raises(InputError, match="needs a rate"):
        probe(files, "it")
    with pytest.raises(InputError, match=r"it/2\.png is 48×32, but 1\.png is 32×32"):
        transcode(files, tmp_path / "out.mp4", "it", 25)


def test_a_file_that_ends_the_child_is_named(tmp_path, monkeypatch):
    child.close_idle()
    monkeypatch.setattr(child, "WALL_SECONDS", 1)
    os.mkfifo(tmp_path / "endless.mp4")
    with pytest.raises(InputError, match="endless cannot be decoded in the memory and time allowed"):
        probe(tmp_path / "endless.mp4", "endless")
