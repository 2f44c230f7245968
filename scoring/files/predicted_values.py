"""The values that a model wrote into one mask file, whatever its colours, palette or transparency."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from scoring.errors import InputError
from scoring.files.images import channels, is_deep, is_lossy, open_image
from scoring.files.masks import MaskImage
from scoring.rules.masks import FEW_LEVELS, MAX_LABEL, NOISE, Mask

HUE_BINS, FEW_HUES = 32, 4
GREY_BLUR, COLOUR_BLUR = 0.25, 2  # JPEG keeps colour at half the resolution.


def open_predicted_mask(path: Path, name: str, most: int) -> Mask:
    """Read a mask or soft map of up to `most` pixels."""
    image = open_image(path, name, most)
    values = _values(image, name)
    if not is_lossy(image):
        return Mask(name, values)
    grey = image.mode == "L" or np.array_equal(values, np.asarray(image.convert("L")))
    return Mask(name, values, GREY_BLUR if grey else COLOUR_BLUR)


def _values(image: Image.Image, name: str) -> NDArray:
    """The values as the model wrote them, or marked pixels where a file can only be a painted mask."""
    if is_deep(image) or (image.mode in ("1", "L") and not image.has_transparency_data):
        values = np.asarray(image)
        return values != 0 if image.mode == "1" else values
    red, green, blue, alpha = channels(image)
    grey = np.array_equal(red, green) and np.array_equal(green, blue)
    if grey and alpha is None and image.mode != "P":
        return red
    colour = image.convert("RGBA")
    brightest = np.maximum(np.maximum(red, green), blue)
    few = colour.getcolors(MAX_LABEL)
    if alpha is not None and alpha.min() < NOISE:
        graded = alpha.max() < 128 or colour.getchannel("A").getcolors(FEW_LEVELS) is None
        if graded or few:
            return alpha if graded else MaskImage(image).marked
        brightest = brightest * (alpha >= 128)
    if grey:
        # A palette may give several labels the same grey.
        hidden = image.mode == "P" and few and len(image.getcolors() or []) > len(few)
        return MaskImage(image).marked if hidden else brightest
    if few is None and _is_picture(colour):
        raise InputError(
            f"{name} looks like a photograph, an overlay or a coloured heat map. "
            "Save the model's own values as a grey image."
        )
    # One colour in several strengths is a soft map, and so is its faintest form.
    tinted = image.mode != "P" and sum(bool(band.any()) for band in (red, green, blue)) == 1
    return MaskImage(image).marked if few and not tinted and not is_lossy(image) else brightest


def _is_picture(colour: Image.Image) -> bool:
    """Whether the brightest channel would say nothing of the model's confidence."""
    small = colour.resize((256, 256), Image.Resampling.NEAREST).convert("RGB").convert("HSV")
    hue, saturation, value = (np.asarray(band) for band in small.split())
    coloured = (saturation >= NOISE) & (value >= 2 * NOISE)
    hues = np.bincount(hue[coloured] // (256 // HUE_BINS))
    many_hues = np.count_nonzero(hues > max(0.02 * hues.sum(), 2)) > FEW_HUES
    no_black = value.min() >= NOISE and coloured.mean() > 0.5
    return bool(many_hues or no_black or (coloured & (value < 256 - NOISE)).mean() > 0.4)
