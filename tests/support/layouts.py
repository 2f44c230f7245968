"""Sources laid out from a list of paths."""

import json
import zlib

import numpy as np
import pytest
from PIL import Image

from scoring.errors import InputError
from scoring.files.sources import read_source

SIZE = 60, 40
LESION = 10, 5, 20, 15


def write(folder, frames="", masks="", box=LESION, value=255, **texts):
    """Write a picture of its own for each path in `frames`, and a mask with `box` for each in `masks`."""
    images = {path: picture(path) for path in frames.split()}
    for path in masks.split():
        images[path] = Image.new("L", SIZE)
        if box:
            images[path].paste(value, box)
    for path, image in images.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        image.save(folder / path)
    for path, text in texts.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder


def picture(seed):
    values = np.random.default_rng(zlib.crc32(seed.encode())).integers(60, 200, (4, 6, 3), np.uint8)
    return Image.fromarray(values).resize(SIZE)


def labelme(left, top, right, bottom):
    box = {"label": "polyp", "shape_type": "rectangle", "points": [[left, top], [right, bottom]]}
    return json.dumps({"shapes": [box], "imageWidth": SIZE[0], "imageHeight": SIZE[1]})


def lesions(frames):
    return {frame.name: frame.truth and len(frame.truth.lesions) for frame in frames}


def notes(frames):
    return "\n".join(warning for frame in frames for warning in frame.warnings)


def refusal(path, **arguments):
    with pytest.raises(InputError) as caught:
        list(read_source(path, **arguments))
    return str(caught.value)
