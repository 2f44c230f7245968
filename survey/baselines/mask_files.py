"""A mask as the PNG that a download holds."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from scoring.files.masks.opening import NUMBERED
from survey.results.gallery.scene import encoded
from survey.studies.previews import COLOURS


def mask_png(labels: NDArray[np.uint16], lesions: int) -> bytes:
    """Each pixel holds its lesion's number. With 0 `lesions`, it is only black and white."""
    if not lesions:
        return encoded(Image.fromarray(labels > 0), "PNG")
    image, info = Image.fromarray(labels.astype(np.uint8) if lesions < 255 else labels), PngInfo()
    if image.mode == "L":
        # A short palette makes Pillow write fewer bits for a pixel, which is several times as fast.
        image.putpalette([0, 0, 0, *np.resize(COLOURS, lesions * 3).tolist()])
    info.add_text(*NUMBERED)
    return encoded(image, "PNG", pnginfo=info)
