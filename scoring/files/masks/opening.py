"""A mask's file as values or colours, whatever its mode, palette or transparency."""

from dataclasses import replace

import numpy as np
from PIL import Image

from scoring.errors import InputError
from scoring.files.images.decoding import is_deep, is_lossy
from scoring.files.images.opening import channels
from scoring.rules.masks.mask import FEW_LEVELS, MAX_LABEL, NOISE, Mask, Plane, Value, as_value
from scoring.rules.masks.soft_edges import GRID
from scoring.rules.masks.stats import MaskStats, stats_of, true_stats

INVERTED = "looks inverted: it marks nearly all of the frame or its edge. Draw lesions white on black."
# The PNG text, as key and value, of a mask that Polypspot wrote with one value for each lesion.
NUMBERED = ("Lesions", "numbered")
HUE_BINS, FEW_HUES = 32, 4
GREY_BLUR, COLOUR_BLUR = 0.25, 2  # JPEG keeps colour at half the resolution.


def read_values(image: Image.Image, name: str, predicted: bool) -> tuple[Mask, MaskStats]:
    """A decoded file as a mask, and what it holds."""
    mask = _as_mask(image, name, predicted)
    mask, stats = (mask, stats_of(mask, predicted)) if predicted else true_stats(mask)
    if mask.rgb and stats.graded and _is_picture(image):
        fix = (
            "Save the model's own values as a grey image. Of several channels, keep only the polyp channel."
            if predicted
            else "Save the mask by itself, with lesions white on black."
        )
        raise InputError(f"{name} looks like a photograph, an overlay or a coloured heat map. {fix}")
    return mask, stats


def hides_a_drawing(image: Image.Image) -> bool:
    """Whether an image is wholly transparent, and has colours all the same."""
    if not image.has_transparency_data:
        return False
    *colours, alpha = channels(image)
    return alpha is not None and not alpha.any() and any(np.ptp(np.asarray(plane)) for plane in colours)


def _as_mask(image: Image.Image, name: str, predicted: bool) -> Mask:
    if image.info.get(NUMBERED[0]) == NUMBERED[1] and len(image.getbands()) == 1:
        return Mask(name, np.asarray(image), numbered=True)
    if is_deep(image):
        values = np.asarray(image)
        return Mask(name, values if predicted or values.dtype.kind != "f" else _without_overshoot(values))
    blur = GREY_BLUR if is_lossy(image) else 0
    if image.mode in ("1", "L") and not image.has_transparency_data:
        if image.mode == "1":
            return Mask(name, np.asarray(image.convert("L")), indices={0: 0, 255: 1})
        return Mask(name, np.asarray(image), blur)
    image, indices = _with_distinct_colours(image) if image.mode == "P" else (image, {})
    red, green, blue, alpha = channels(image)
    if alpha is not None and alpha.min() < NOISE:
        return replace(_seen_through(image, name, (red, green, blue), alpha, predicted), indices=indices)
    return replace(_coloured(name, (red, green, blue), blur), indices=indices)


def _coloured(name: str, rgb: tuple[Plane, Plane, Plane], blur: float = 0) -> Mask:
    red, green, blue = rgb
    if np.array_equal(red, green) and np.array_equal(green, blue):
        return Mask(name, red, blur)
    brightest = np.maximum(np.maximum(red, green), blue)
    if blur and np.ptp([plane[::GRID, ::GRID] for plane in rgb], axis=0).max() < NOISE // 2:
        return Mask(name, brightest, COLOUR_BLUR)
    return Mask(name, brightest, blur and COLOUR_BLUR, rgb)


def _without_overshoot(values: np.ndarray) -> np.ndarray:
    """A true mask's floats, less NaN and the ripples that resizing leaves around 0 and 1."""
    values = np.nan_to_num(values)
    return values.clip(0, 1) if values.min() > -1 and values.max() < 2 else values


def _with_distinct_colours(image: Image.Image) -> tuple[Image.Image, dict[Value, int]]:
    """A palette image in which no label has the background's colour, and the index of each colour that is used.

    Editors reorder palettes, so colours decide. An index stands in only where its colour would hide it.
    """
    used = [index for index, count in enumerate(image.histogram()) if count]
    flat = (image.getpalette() or []) + [0] * 768
    colours = {index: (flat[3 * index], flat[3 * index + 1], flat[3 * index + 2]) for index in used}
    hidden = [index for index in used[1:] if colours[index] == colours[used[0]]]
    if hidden and len(used) <= MAX_LABEL and not image.has_transparency_data:
        for index in hidden:
            flat[3 * index : 3 * index + 3] = colours[index] = (index, index, index)
        image = image.copy()
        image.putpalette(flat[:768])
    return image, {as_value(colour): index for index, colour in colours.items()}


def _seen_through(
    image: Image.Image, name: str, rgb: tuple[Plane, Plane, Plane], alpha: Plane, predicted: bool
) -> Mask:
    """Opacity is the mark, unless the author painted in colours or on an opaque black background."""
    graded = image.convert("RGBA").getchannel("A").getcolors(FEW_LEVELS) is None
    if predicted and (graded or alpha.max() < 128):
        return Mask(name, alpha)
    visible = alpha > (alpha.max() // 2 if graded else 0)
    red, green, blue = (plane * visible for plane in rgb)
    painted = _coloured(name, (red, green, blue))
    dark = visible & (painted.values < NOISE)
    if dark.mean() > 0.25 and painted.values.any():
        return painted
    colours = len(np.unique(painted.codes[visible]))
    if colours > MAX_LABEL or (colours <= 1 and not painted.rgb):
        return Mask(name, alpha)
    black = (visible & (painted.values == 0)) * np.uint8(255)  # Here it is a mark like any other.
    return _coloured(name, (red | black, green | black, blue | black))


def _is_picture(image: Image.Image) -> bool:
    """Whether the brightest channel would say nothing of where the lesions are."""
    small = image.resize((256, 256), Image.Resampling.NEAREST).convert("RGB").convert("HSV")
    hue, saturation, value = (np.asarray(band) for band in small.split())
    coloured = (saturation >= NOISE) & (value >= 2 * NOISE)
    hues = np.bincount(hue[coloured] // (256 // HUE_BINS))
    many_hues = np.count_nonzero(hues > max(0.02 * hues.sum(), 2)) > FEW_HUES
    no_black = value.min() >= NOISE and coloured.mean() > 0.5
    return bool(many_hues or no_black or (coloured & (value < 256 - NOISE)).mean() > 0.4)
