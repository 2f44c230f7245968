"""Recognising a frame or a mask by its pixels, whatever its file's name, format or metadata."""

import hashlib

import numpy as np
from numpy.typing import NDArray
from PIL import Image

STRIP_ROWS = 64


def of_frame(image: Image.Image) -> str:
    """The fingerprint of an upright 8-bit RGB image."""
    digest = hashlib.sha256(f"{image.width}x{image.height}:".encode())
    # In strips, which stay in the processor's cache and need no second copy of the frame.
    for top in range(0, image.height, STRIP_ROWS):
        digest.update(image.crop((0, top, image.width, min(top + STRIP_ROWS, image.height))).tobytes())
    return digest.hexdigest()


def of_mask(labels: NDArray[np.integer]) -> str:
    height, width = labels.shape
    return hashlib.sha256(f"{width}x{height}:".encode() + np.packbits(labels > 0).tobytes()).hexdigest()
