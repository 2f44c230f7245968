"""A frame is shown at the bit depth of its set, and its fingerprint does not depend on that."""

import hashlib
from pathlib import PurePath

import numpy as np
import pytest

from scoring.files.images.depths import find_depths
from scoring.files.images.frames import open_frame
from tests.support.deep_images import GREY, PICTURE, deep, png, ppm, tiff


@pytest.fixture
def read(tmp_path):
    def read(*contents):
        files = [PurePath(f"{number}.img") for number in range(len(contents))]
        for file, content in zip(files, contents, strict=True):
            (tmp_path / file).write_bytes(content)
        depths = find_depths(tmp_path, files)
        return [open_frame(tmp_path / file, str(file), depths.of(file)) for file in files], depths.warnings

    return read


def shows(frame, expected):
    return abs(np.asarray(frame.image).astype(int) - np.atleast_3d(expected)).max() <= 1


@pytest.mark.parametrize("write", [tiff, png, ppm])
@pytest.mark.parametrize("picture", [PICTURE, GREY], ids=["colour", "grey"])
@pytest.mark.parametrize("bits", [10, 12, 14, 16])
def test_dark_frames_stay_dark(read, write, picture, bits):
    pictures = [picture // 5, picture // 5, picture]
    frames, (warning,) = read(*(write(deep(one, bits)) for one in pictures))
    assert all(map(shows, frames, pictures))
    assert warning.startswith("0.img and 1 more will look dark")


@pytest.mark.parametrize("hot", [np.s_[5, 7], np.s_[5:7, 7:9], np.s_[0]], ids=["pixel", "cluster", "line"])
@pytest.mark.parametrize(
    ("values", "heat"), [(deep(PICTURE, 12), 65535), (GREY / 255, 1e9), (GREY / 255, np.inf)]
)
def test_hot_pixels_darken_no_frame(read, hot, values, heat):
    spoilt = values.copy()
    spoilt[hot] = heat
    (first, second), warnings = read(tiff(spoilt), tiff(values))
    assert shows(second, PICTURE if values.ndim == 3 else GREY)
    assert np.array_equal(np.asarray(first.image)[10:], np.asarray(second.image)[10:])
    assert not warnings


def test_a_stated_depth_stands(read):
    (frame,), _ = read(ppm(deep(PICTURE // 5, 12), 4095))
    assert shows(frame, PICTURE // 5)


def test_padding_below_zero_is_black(read):
    values = deep(GREY, 12).astype(np.int16)
    values[:10] = -2000
    (frame,), _ = read(tiff(values))
    assert shows(frame, GREY * (values > 0))


def test_one_deeper_frame_does_not_blacken_the_rest(read):
    frames, (warning,) = read(*(png(deep(PICTURE, bits)) for bits in (12, 12, 16)))
    assert all(shows(frame, PICTURE) for frame in frames)
    assert "4095 is white in 0.img and 1 more, and 65535 in 2.img" in warning


@pytest.mark.parametrize(("height", "side"), [(40, 1), (48, 2)])
def test_another_device_is_told_by_its_size_or_its_highlights(read, height, side):
    other = PICTURE[:height].copy()
    other[:side, :side] = 255
    frames, (warning,) = read(png(deep(PICTURE, 12)), png(deep(other, 10)))
    assert all(map(shows, frames, [PICTURE, other]))
    assert "differ in bit depth" in warning


def test_a_frame_that_will_look_black_is_named_unless_it_is_black(read):
    pictures = [PICTURE, PICTURE, PICTURE // 20, PICTURE * 0]
    frames, (warning,) = read(*(png(deep(one, 16)) for one in pictures))
    assert all(map(shows, frames, pictures))
    assert warning.startswith("2.img will look dark")


def fingerprint(pixels):
    rgb = np.broadcast_to(np.atleast_3d(pixels), (48, 64, 3)).astype(np.uint8)
    return hashlib.sha256(b"64x48:" + rgb.tobytes()).hexdigest()


NOISE = np.random.default_rng(0).integers(0, 65536, (48, 64, 3), np.uint16)


@pytest.mark.parametrize(
    ("content", "pixels"),
    [
        (tiff(NOISE), NOISE >> 8),
        (png(NOISE), NOISE >> 8),
        (png(NOISE // 5), NOISE // 5 >> 8),
        (ppm(NOISE), np.rint(NOISE / 257)),
        (ppm(NOISE % 1001, 1000), np.rint(NOISE % 1001 / 1000 * 255)),
        (png(NOISE[..., 0]), np.rint(NOISE[..., 0] / 257)),
        (png(NOISE[..., 0] // 5), np.rint(NOISE[..., 0] // 5 / 257)),
        (tiff(NOISE[..., 0] >> 4), np.rint((NOISE[..., 0] >> 4) / 4095 * 255)),
        (tiff(NOISE[..., 0] >> 6), np.rint((NOISE[..., 0] >> 6) / 1023 * 255)),
        (tiff((GREY / 255).astype("f4")), GREY),
    ],
    ids=range(10),
)
def test_fingerprints_in_published_baselines_hold_in_any_company(read, content, pixels):
    others = [png(NOISE), tiff(NOISE), png(NOISE[..., 1] >> 2), tiff(NOISE[..., 1] >> 4)]
    for company in ([], others):
        assert read(content, *company)[0][0].fingerprint() == fingerprint(pixels)


def test_a_dark_frame_in_16_bit_colour_keeps_its_fingerprint(read):
    assert read(png(NOISE // 20), png(NOISE))[0][0].fingerprint() == fingerprint(NOISE // 20 >> 8)


def test_frames_that_differ_only_in_their_low_bytes_are_told_apart(read):
    (one, two), _ = read(png(deep(PICTURE, 8)), png(deep(PICTURE[::-1], 8)))
    assert one.fingerprint() != two.fingerprint()
