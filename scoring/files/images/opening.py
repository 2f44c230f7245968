"""Opening images safely, and the forms in which frames and lesions are stored."""

import io
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, JpegImagePlugin

from scoring.files.images.decoding import MAX_PIXELS, decode, is_deep
from scoring.files.images.samples import Depth, Samples, not_colours, white_for
from scoring.rules.masks.mask import Plane

QUALITY = 95
PAINTED_LEVELS = 32  # A mask has fewer values in a channel than this, and a soft map or a picture more.


def open_image(path: Path, name: str | None = None, most: int = MAX_PIXELS) -> Image.Image:
    """Decode a whole image of up to `most` pixels, and turn it upright. For a frame, see `open_frame`.

    Grey keeps its own values, at any depth. Colour has 8 bits, in which labels up to 255 are unchanged.
    Its `info` keeps what decoding loses: "orientation" (the EXIF value that was applied, 1 for none) and "lossy".
    """
    name = name or path.name
    decoded = decode(path, name, most)
    return _from_samples(decoded, name) if isinstance(decoded, Samples) else decoded


def _from_samples(samples: Samples, name: str) -> Image.Image:
    colour, alpha = samples.colour, samples.alpha
    if alpha is None or alpha.min() == alpha.max() > 0:
        bands = list(np.moveaxis(colour, 2, 0))
        if len(bands) < 4 and all(np.array_equal(bands[0], band, equal_nan=True) for band in bands[1:]):
            return _grey_image(bands[0], samples)
        # A soft map in one colour. Narrowed by itself, a faint one would become a strong one.
        used = [band for band in bands if band.any()]
        if len(used) == 1 and len(np.unique(used[0][::3])) > PAINTED_LEVELS:
            return _grey_image(used[0], samples)
    if (depth := samples.own_depth()).signed:
        raise not_colours(name, colour.shape[2])
    if colour.dtype.kind != "f" and len(np.unique(colour[::3])) <= PAINTED_LEVELS:
        white = samples.white or white_for(colour.max(), colour.dtype)
        # Small labels beside large ones stay as they are.
        colour = np.where(colour > 255, np.ceil(colour * np.float32(255 / white)), colour)
        samples, depth = replace(samples, colour=colour), Depth(255)
    return samples.to_image(depth)


def _grey_image(plane: NDArray, samples: Samples) -> Image.Image:
    white = samples.white
    if white and plane.max() > 255:  # As Pillow does for PGM. Small labels stay as they are.
        plane, white = np.rint(plane.clip(0, white) * np.float32(65535 / white)).astype(np.uint16), 65535
    if plane.dtype.kind == "f":
        with np.errstate(over="ignore"):
            plane = plane.astype(np.float32)
    elif plane.dtype != np.uint16:
        limits = np.iinfo(np.int32)
        plane = plane.clip(limits.min, limits.max).astype(np.int32)
    image = Image.fromarray(plane)
    image.info = samples.info | {"white": white}
    return image


def channels(image: Image.Image) -> tuple[Plane, Plane, Plane, Plane | None]:
    """An 8-bit image's red, green and blue, and its opacity unless every pixel is opaque."""
    mode = "RGBA" if image.has_transparency_data else "RGB"
    red, green, blue, *alpha = map(np.asarray, (image if image.mode == mode else image.convert(mode)).split())
    return red, green, blue, alpha[0] if alpha and alpha[0].min() < 255 else None


def to_srgb(image: Image.Image) -> Image.Image:
    """The colours that a viewer would show, as 8-bit sRGB; black where transparent."""
    profile = image.info.get("icc_profile")
    if is_deep(image):
        samples = Samples.of(image)
        image = samples.to_image(samples.own_depth())
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    if image.mode not in ("RGB", "L", "CMYK"):
        image = image.convert("L") if image.mode in ("1", "LA") else image.convert("RGBA").convert("RGB")
    if profile:
        image = _apply_profile(image, profile)
    if image.mode != "RGB":
        image = image.convert("RGB")
    return Image.composite(image, Image.new("RGB", image.size), alpha) if alpha else image


def _apply_profile(image: Image.Image, profile: bytes) -> Image.Image:
    # Viewers ignore a profile that is broken or made for another mode.
    with suppress(ImageCms.PyCMSError, OSError):
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if not (source.profile.profile_description or "").startswith(("sRGB IEC61966", "sRGB built-in")):
            target = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, source, target, outputMode="RGB") or image
    return image


def display_jpeg(image: Image.Image) -> bytes:
    """The JPEG that readers are sent: every pixel, and nothing else from the file, which may name the patient."""
    shown = to_srgb(image)
    options: dict[str, Any] = {"quality": QUALITY, "subsampling": 0}
    if isinstance(shown, JpegImagePlugin.JpegImageFile):
        # Untouched pixels go through their own quantisation tables again almost unchanged.
        options = {"qtables": shown.quantization, "subsampling": max(JpegImagePlugin.get_sampling(shown), 0)}
    metadata, shown.info = shown.info, {}
    try:
        # Pillow lets other threads run while it encodes to a real file, but not to a BytesIO.
        with TemporaryFile() as out:
            shown.save(out, "JPEG", optimize=True, **options)
            out.seek(0)
            return out.read()
    finally:
        shown.info = metadata


def encode_labels(labels: NDArray[np.integer]) -> bytes:
    """A (height, width) array of lesion numbers as a lossless PNG."""
    out = io.BytesIO()
    Image.fromarray(labels.astype(np.uint8 if labels.max() < 256 else np.uint16)).save(out, "PNG")
    return out.getvalue()


def decode_labels(data: bytes) -> NDArray[np.uint16]:
    """The array that `encode_labels` was given."""
    return np.array(Image.open(io.BytesIO(data), formats=["PNG"]), dtype=np.uint16)
