"""From a source of deep frames to the JPEGs that readers are sent."""

import io

import numpy as np
import tifffile
from PIL import Image

from scoring.files.sources import read_source
from tests.support.deep_images import PICTURE, deep, tiff


def sent(frame):
    return np.asarray(Image.open(io.BytesIO(frame.jpeg))).astype(int)


def test_a_dark_frame_and_a_hot_pixel_reach_readers_like_their_neighbours(tmp_path):
    pictures = {"bright": PICTURE, "dark": PICTURE // 5, "hot": PICTURE[::-1]}
    for name, picture in pictures.items():
        values = deep(picture, 12)
        values[5, 5] = 65535 if name == "hot" else values[5, 5]
        (tmp_path / f"{name}.tif").write_bytes(tiff(values))
    for frame, picture in zip(read_source(tmp_path), pictures.values(), strict=True):
        assert abs(sent(frame) - picture).mean() < 1.5


def test_mucosa_in_12_bit_colour_keeps_its_colour(real_data):
    source = real_data / "awkward/frames-12-bit-colour/source"
    frames = list(read_source(source))
    assert len(frames) == 6
    for frame in frames:
        stored = tifffile.imread(source / f"images/{frame.name}.tif")
        assert abs(sent(frame) - stored / 16).mean() < 1.5
