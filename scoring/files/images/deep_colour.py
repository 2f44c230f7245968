"""PNG and PPM with more than 8 bits of colour. Pillow reads their headers, but keeps only 8 bits."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from scoring.files.images.samples import Samples


def is_deep_png(image: Any) -> bool:
    """Whether an image that Pillow has opened is a PNG of 16-bit colour, or of 16-bit grey with opacity."""
    return image.format == "PNG" and image.mode.startswith("RGB") and ";16" in str(image.tile)


def read_png(data: bytes, image: Any, orientation: int) -> Samples:
    import imagecodecs

    try:
        values = imagecodecs.png_decode(data)
    except imagecodecs.PngError as error:
        raise ValueError(str(error)) from error
    info = {"orientation": orientation, "lossy": False, "icc_profile": image.info.get("icc_profile")}
    colour, alpha = (values, None) if values.shape[2] == 3 else (values[..., :-1], values[..., -1])
    return Samples(colour, alpha, info=info, format="PNG").upright()


def ppm_white(image: Any) -> int:
    """The full scale that a PPM's header states, if Pillow would rescale its values. Else 0."""
    tile = image.tile[0] if image.format == "PPM" else None
    return tile.args[-1] if tile and tile.codec_name.startswith("ppm") and image.mode != "1" else 0


def read_ppm(path: Path, image: Any) -> Samples:
    tile, white, count = image.tile[0], ppm_white(image), 3 * image.width * image.height
    if tile.codec_name == "ppm_plain":
        text = re.sub(rb"#[^\r\n]*", b"", path.read_bytes()[tile.offset :])
        values = np.fromstring(text, np.uint16, sep=" ")[:count]
    else:
        values = np.fromfile(path, ">u2", count, offset=tile.offset).astype(np.uint16)
    return Samples(
        values.reshape(image.height, image.width, 3),
        white=white if white < 65535 else None,  # Programs write 65535 for any 16-bit array.
        info={"orientation": 1, "lossy": False},
        format="PPM",
    )
