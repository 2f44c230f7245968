"""Finding the picture among a TIFF's pages, and decoding it within the limits."""

import json
import logging
import math
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from tifffile import COMPRESSION, PHOTOMETRIC, TIFF, TiffFile, TiffPage

from scoring.child_process import LimitError, run_capped
from scoring.errors import InputError
from scoring.files.images.samples import check_size, turn

MAX_PAGES, MAX_SEGMENTS = 32, 200_000
THUMBNAIL_SIDE = 256
CHILD_MEMORY, CHILD_SECONDS, BYTES_PER_SECOND = 10**9, 10, 2_000_000
JPEG = {COMPRESSION.OJPEG, COMPRESSION.JPEG, COMPRESSION.ALT_JPEG, COMPRESSION.JPEG_LOSSY}
# These are told how many bytes to give. Any other codec takes the size from its own data.
BOUNDED = {
    COMPRESSION.NONE,
    COMPRESSION.LZW,
    COMPRESSION.ADOBE_DEFLATE,
    COMPRESSION.DEFLATE,
    COMPRESSION.PACKBITS,
    COMPRESSION.LZMA,
    COMPRESSION.ZSTD,
}

# It logs each oddity of a file that it goes on to read.
logging.getLogger("tifffile").setLevel(logging.CRITICAL)


def open_tiff(path: Path) -> TiffFile:
    # For these microscopes' formats, opening would read every page.
    return TiffFile(path, is_lsm=False, is_ndpi=False, is_scanimage=False)


def main_page(tiff: TiffFile, name: str) -> TiffPage:
    """The one picture, whose other pages may only be thumbnails, levels of a pyramid or transparency masks."""
    first = tiff.pages.first
    if _sliced_shape(first):
        return first
    pages = [page.aspage() for page in islice(tiff.pages, MAX_PAGES + 1)]
    if first.is_reduced and first.pages:  # A camera puts the picture below its thumbnail.
        pages += [page.aspage() for page in islice(first.pages, MAX_PAGES)]
    main = max(pages, key=lambda page: (page.imagewidth * page.imagelength, not page.is_reduced))
    others = [page for page in pages if page is not main and not _is_preview(page, main)]
    if others or len(pages) > MAX_PAGES or main.imagedepth > 1:
        hint = (
            " If they are a network's channels, keep only the polyp channel."
            if main.sampleformat == 3
            else ""
        )
        raise InputError(f"{name} holds several pages. Save each picture as its own file.{hint}")
    return main


def _is_preview(page: TiffPage, main: TiffPage) -> bool:
    if page.is_reduced or page.is_mask:
        return True
    # Many programs do not flag a preview.
    across, down = page.imagewidth / main.imagewidth, page.imagelength / main.imagelength
    small = max(page.imagewidth, page.imagelength) <= THUMBNAIL_SIDE
    return max(across, down) <= 0.55 and (small or math.isclose(across, down, rel_tol=0.05))


def _sliced_shape(page: TiffPage) -> tuple[int, int, int] | None:
    """Unless told otherwise, tifffile saves (height, width, channels) as one page for each row."""
    with suppress(ValueError, KeyError, TypeError):
        height, width, channels = map(int, json.loads(page.description)["shape"])
        if page.shape == (width, channels) and channels <= 8 < height:
            return height, width, channels
    return None


def decode_page(path: Path, page: TiffPage, name: str, most: int) -> NDArray:
    """The page's values as (height, width, samples), not yet turned. YCbCr comes as RGB."""
    shape = _sliced_shape(page) or (page.imagelength, page.imagewidth, page.samplesperpixel)
    if page.dtype is None or page.dtype.kind not in "buif":
        raise unreadable(name, "its type of number")
    if page.compression not in TIFF.DECOMPRESSORS:
        raise unreadable(name, f"its compression, {getattr(page.compression, 'name', page.compression)}")
    pixel_bytes = shape[2] * page.dtype.itemsize
    check_size(name, shape[0] * shape[1], most, pixel_bytes)
    size = shape[0] * shape[1] * pixel_bytes
    _check_segments(page, name, size)
    if page.compression in BOUNDED and not (_sliced_shape(page) or _needs_libtiff(page)):
        return _values(path, page)
    try:
        return run_capped(
            partial(_main_values, path, name),
            memory_bytes=CHILD_MEMORY + 3 * size,
            cpu_seconds=CHILD_SECONDS + size // BYTES_PER_SECOND,
        )
    except LimitError as error:
        raise ValueError("The data is far larger than the header says.") from error


def unreadable(name: str, cause: str) -> InputError:
    return InputError(f"{name} is a TIFF that cannot be read, because of {cause}. Save it as PNG.")


def _check_segments(page: TiffPage, name: str, size: int) -> None:
    """Refuse strips or tiles that ask for too much. tifffile would fill missing ones with black."""
    count, length = math.prod(page.chunked), page.parent.filehandle.size
    unpacked = count * math.prod(page.chunks) * np.dtype(page.dtype).itemsize
    if count > MAX_SEGMENTS or unpacked > 2 * size + 2**25:
        raise unreadable(name, "the size or number of its tiles")
    segments = list(zip(page.dataoffsets, page.databytecounts, strict=True))
    if (
        len(segments) < count
        or any(start + bytes_ > length or bool(start) != bool(bytes_) for start, bytes_ in segments)
        or sum(page.databytecounts) > max(length, 2 * unpacked)
    ):
        raise ValueError("Part of the data is missing.")


def _needs_libtiff(page: TiffPage) -> bool:
    """tifffile turns YCbCr into RGB only inside JPEG."""
    ycbcr = page.photometric == PHOTOMETRIC.YCBCR and page.samplesperpixel >= 3
    return ycbcr and page.compression not in JPEG


def _main_values(path: Path, name: str) -> NDArray:
    with open_tiff(path) as tiff:
        return _values(path, main_page(tiff, name))


def _values(path: Path, page: TiffPage) -> NDArray:
    if shape := _sliced_shape(page):
        return page.parent.asarray(maxworkers=1).reshape(shape)
    if _needs_libtiff(page):
        rgba = imagecodecs.tiff_decode(path.read_bytes(), page.index, asrgb=True)
        # libtiff has flipped it as for orientations 1 to 4, even where the tag is 5 to 8.
        return turn(rgba[..., :3], (page.tags.valueof("Orientation", 1) - 1) % 4 + 1)
    planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]
    return planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)
