"""What the samples of an unusual TIFF mean, whether its tags say so or leave it to be seen."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from tifffile import EXTRASAMPLE, PHOTOMETRIC, TiffPage

from scoring.errors import InputError
from scoring.files.images.samples import Depth, Samples, not_colours, turn
from scoring.files.images.tiff_pages import JPEG, decode_page, main_page, open_tiff, unreadable

GREY = {PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE}
READABLE = {*GREY, PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR, PHOTOMETRIC.PALETTE, PHOTOMETRIC.SEPARATED}


def read_tiff(path: Path, name: str, most: int) -> Image.Image | Samples:
    """The upright picture: an image if 8 bits hold it, else its samples. ValueError if it is damaged."""
    try:
        with open_tiff(path) as tiff:
            return _read(path, main_page(tiff, name), name, most)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # A spoilt tag can have any type, and each codec has its own error.
        raise ValueError(str(error)) from error


def _read(path: Path, page: TiffPage, name: str, most: int) -> Image.Image | Samples:
    deep_ycbcr = page.photometric == PHOTOMETRIC.YCBCR and page.bitspersample != 8
    if page.photometric not in READABLE or (deep_ycbcr and page.compression not in JPEG):
        raise unreadable(name, f"its colour space, {PHOTOMETRIC(page.photometric).name}")
    values = decode_page(path, page, name, most)
    orientation = page.tags.valueof("Orientation", 1)
    info: dict[Any, Any] = {
        "orientation": int(orientation) if orientation in range(2, 9) else 1,
        "lossy": page.compression in JPEG,
        "icc_profile": page.iccprofile if isinstance(page.iccprofile, bytes) else None,
    }
    values = values.view(np.uint8) if values.dtype == bool else values
    if page.photometric == PHOTOMETRIC.PALETTE and page.colormap is not None:
        image = _with_palette(turn(values[..., 0], info["orientation"]), page.colormap)
        image.info = info
        return image
    samples = replace(_split(values, page, name), white=_stated_white(values, page), info=info, format="TIFF")
    if page.photometric == PHOTOMETRIC.MINISWHITE and "PhotometricInterpretation" in page.tags:
        samples = _inverted(samples)
    samples = samples.upright()
    return samples.to_image(Depth(samples.white or 255)) if values.dtype == np.uint8 else samples


def _stated_white(values: NDArray, page: TiffPage) -> int | None:
    """The full scale of packed samples, and of inks. Whole bytes often hold fewer bits than they say."""
    bits = page.bitspersample
    if values.dtype.kind != "u" or not isinstance(bits, int):
        return None
    return 2**bits - 1 if bits % 16 or page.photometric == PHOTOMETRIC.SEPARATED else None


def _split(values: NDArray, page: TiffPage, name: str) -> Samples:
    """Tell colours from opacity and padding. Three samples are RGB even if tagged grey, as in CVC-ClinicDB."""
    count, floats = values.shape[2], values.dtype.kind == "f"
    if count == 1:
        return Samples(values)
    colours = 4 if page.photometric == PHOTOMETRIC.SEPARATED and count >= 4 else 3 if count >= 3 else 1
    if floats and _are_probabilities(values):
        raise not_colours(name, count)
    if count == colours:
        return Samples(values)
    colour, extra = values[..., :colours], values[..., colours]
    tagged = page.extrasamples[colours - count :][0] if page.extrasamples else None
    if tagged or (tagged is None and (count, colours) == (4, 3) and extra.any()):
        return Samples(colour, extra, premultiplied=tagged == EXTRASAMPLE.ASSOCALPHA)
    if (count == 2 and (floats or extra.min() < extra.max())) or (count > 4 and page.photometric in GREY):
        raise not_colours(name, count)
    return Samples(colour)


def _are_probabilities(values: NDArray) -> bool:
    """Whether the channels add up to 1 everywhere, as a softmax's do."""
    with np.errstate(all="ignore"):
        return bool((abs(values[::7, ::7].sum(2, dtype=float) - 1) < 0.01).all())


def _inverted(samples: Samples) -> Samples:
    """Samples in which 0 was white. Small labels in 16 bits or more are numbers, not shades, and stay."""
    colour = samples.colour
    if colour.dtype.kind != "f" and not samples.white and colour.max() < 255:
        return samples
    depth = samples.own_depth()
    return replace(samples, colour=-colour if depth.signed else depth.white - colour.clip(0, depth.white))


def _with_palette(indices: NDArray, colormap: NDArray) -> Image.Image:
    # The map should have 16 bits. Like libtiff, take it to have 8 if no value needs more.
    palette = (colormap >> 8 if colormap.max() > 255 else colormap).T.astype(np.uint8)
    if indices.max() > 255:
        return Image.fromarray(palette[indices])
    image = Image.fromarray(indices.astype(np.uint8))
    image.putpalette(palette[:256].tobytes())
    return image
