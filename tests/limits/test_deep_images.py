"""The decoders of deep and unusual images keep the same limits as Pillow's."""

from contextlib import suppress

import numpy as np
import pytest

from scoring.errors import InputError
from scoring.files.images.frames import open_frame
from scoring.files.images.opening import open_image
from tests.limits.bombs import zipped
from tests.limits.fuzzing import spoilt_bytes
from tests.support.deep_images import PICTURE, deep, png, ppm, tiff

SMALL = deep(PICTURE[:4, :6], 12)
FILES = {
    "planar": tiff(np.moveaxis(SMALL, 2, 0), planarconfig="separate", compression="lzw"),
    "tiled floats": tiff(SMALL / 4095, tile=(16, 16), compression="zlib"),
    "png": png(SMALL),
    "ppm": ppm(SMALL),
}


def source(folder, content):
    files = {"images/a.tif": content, "images/b.tif": content, "frames.csv": "frame,lesions\na,0\nb,0\n"}
    (folder / "source.zip").write_bytes(zipped(files))
    return folder / "source.zip"


@pytest.mark.parametrize(
    ("side", "cause"), [(20_000, "more than 40 million pixels"), (6_000, "more than 250 MB once decoded")]
)
def test_a_small_file_that_claims_much_is_refused(site, tmp_path, side, cause):
    bomb = tiff(SMALL / 4095, compression="zlib", tags={"ImageWidth": side, "ImageLength": side})
    done = site.capped("import_study", source(tmp_path, bomb), "--slug", "bomb")
    assert (done.code, cause in done.output) == (1, True), done


def test_4k_frames_in_64_bit_colour_pass(site, tmp_path):
    frame = tiff(np.broadcast_to([0.7, 0.3, 0.2], (2160, 3840, 3)), compression="zstd")
    done = site.capped("import_study", source(tmp_path, frame), "--slug", "deep")
    assert done.code == 0, done


@pytest.mark.parametrize("kind", FILES)
def test_a_spoilt_file_is_read_or_refused(crashes, tmp_path, kind):
    def read(content):
        (tmp_path / "a").write_bytes(content)
        with suppress(InputError):
            open_image(tmp_path / "a")
        open_frame(tmp_path / "a", "a").fingerprint()

    read(FILES[kind])
    crashes.fuzz(25, spoilt_bytes(FILES[kind]), read)
    assert crashes.refused
