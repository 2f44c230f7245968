"""Turning an uploaded logo into the small, opaque picture that readers get."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageChops, ImageFilter, ImageOps

from scoring.errors import InputError
from scoring.files.images.opening import open_image, to_srgb
from scoring.files.kinds import Expected, naming_other_kinds
from scoring.files.signatures import Family

MAX_BYTES = 30 * 10**6
# With the margin, three times the most that a page shows.
WIDTH, HEIGHT, MARGIN = 876, 132, 12
WHITE, DARK = (255, 255, 255), (23, 38, 43)
# A grey level that is closer than this to its ground's cannot be made out.
FAINT = 48
# JPEG's noise around a plain margin is below this.
NOISE = 24
LOGO = Expected(
    "a logo that can be used",
    {Family.IMAGE},
    "Export it as PNG or JPEG, or take a screenshot of it, and upload that.",
)


def require_small(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{name} has {size / 1e6:,.1f} MB, and a logo can have {MAX_BYTES // 10**6}. Save a smaller copy."
        )


def prepare_logo(path: Path, name: str) -> bytes:
    """A PNG or a JPEG, whichever is smaller, with nothing of the file but its pixels.

    It is opaque, so that no page's colour or forced dark mode can hide it.
    """
    with naming_other_kinds(path, name, LOGO):
        image = open_image(path, name)
    # Black where it is transparent, so the colours are already multiplied by their opacity.
    colours = to_srgb(image)
    opacity = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    is_cut_out = opacity is not None and opacity.getextrema()[0] != 255
    corner: Any = colours.getpixel((0, 0))
    ink = opacity if is_cut_out else ImageChops.difference(colours, Image.new("RGB", image.size, corner))
    if not (ink and (box := ink.point(lambda level: 255 * (level > NOISE)).getbbox())):
        raise InputError(f"{name} is blank. Export the logo again, and check that it shows.")
    small = _fitted(colours.crop(box))
    if is_cut_out:
        small, corner = _on_ground(small, _fitted(ink.crop(box)))
    return _encoded(ImageOps.expand(small, MARGIN, corner))


def _fitted(image: Image.Image) -> Image.Image:
    scale = min(WIDTH / image.width, HEIGHT / image.height)
    size = (max(round(image.width * scale), 1), max(round(image.height * scale), 1))
    return image.resize(size, Image.Resampling.LANCZOS, reducing_gap=3)


def _on_ground(colours: Image.Image, opacity: Image.Image) -> tuple[Image.Image, tuple[int, int, int]]:
    """On white, unless more of its outline would vanish there than on a dark ground."""
    alpha = np.asarray(opacity) / 255
    inner = ImageOps.crop(ImageOps.expand(opacity, 2).filter(ImageFilter.MinFilter(5)), 2)
    outline = (alpha > 0.3) & (np.asarray(inner) < 128)
    greys = np.asarray(colours.convert("L"))[outline] / alpha[outline]
    ground = min((WHITE, DARK), key=lambda one: np.count_nonzero(abs(greys - np.mean(one)) < FAINT))
    flat = np.asarray(colours) + (1 - alpha[..., None]) * ground
    return Image.fromarray(flat.round().clip(0, 255).astype(np.uint8)), ground


def _encoded(image: Image.Image) -> bytes:
    image.info = {}
    png, jpeg = io.BytesIO(), io.BytesIO()
    image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(png, "PNG", optimize=True)
    image.save(jpeg, "JPEG", quality=88, subsampling=0, optimize=True)
    return min(png.getvalue(), jpeg.getvalue(), key=len)


def suffix_of(logo: bytes) -> str:
    return ".png" if logo.startswith(b"\x89PNG") else ".jpg"
