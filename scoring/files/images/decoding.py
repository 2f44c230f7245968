"""From an image file to its upright pixels: by Pillow if it reads the file right, else by another library."""

import logging
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from PIL import ExifTags, Image, ImageOps, JpegImagePlugin, UnidentifiedImageError

from scoring.errors import InputError
from scoring.files.images.deep_colour import is_deep_png, ppm_white, read_png, read_ppm
from scoring.files.images.pillow_tiffs import TIFF_SIGNATURES, suits_pillow
from scoring.files.images.samples import Samples, check_size, too_many_pixels
from scoring.files.kinds import IMAGE, naming_other_kinds
from scoring.rules.frames import Size

MAX_PIXELS = 40_000_000  # A 4K frame has 8.3 million and an 8K one 33.2.
FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP", "GIF", "PPM")
DECODER_ERRORS = (OSError, ValueError, SyntaxError, EOFError, TypeError, struct.error)
JPEG_START, JPEG_END = b"\xff\xd8\xff", b"\xff\xd9"
PNG_START, PNG_BITS_AT = b"\x89PNG", 24
# In a PNG these can follow the pixels, where Pillow finds them only by decoding. They may hold a rotation.
PNG_METADATA = (b"eXIf", b"exif", b"adobe.xmp")

# The libraries warn of sizes that are refused here anyway, and of metadata that is dropped. The filter stays on,
# because `catch_warnings` is not safe in threads.
warnings.filterwarnings("ignore", module=r"PIL\.")
for library in ("PIL.TiffImagePlugin", "imagecodecs"):
    logging.getLogger(library).setLevel(logging.CRITICAL)


@dataclass(frozen=True)
class Geometry:
    """An image's (width, height) when upright, and the EXIF orientation that makes it so: 1 for none."""

    size: Size
    orientation: int

    @classmethod
    def of(cls, image: Image.Image | Samples) -> "Geometry":
        """The geometry of a decoded image."""
        return cls(image.size, image.info["orientation"])


def decode(path: Path, name: str, most: int = MAX_PIXELS) -> Image.Image | Samples:
    """A whole image of up to `most` pixels, upright. It comes as samples if Pillow cannot hold them."""
    most = min(most, MAX_PIXELS)
    with _opened(path, name, most) as image:
        return _decode(path, image, name, most)


def decode_frame(path: Path, name: str) -> Image.Image | Samples:
    """As `decode`, but grey of more than 8 bits comes as samples too."""
    decoded = decode(path, name)
    return Samples.of(decoded) if not isinstance(decoded, Samples) and is_deep(decoded) else decoded


def check_image(path: Path, name: str) -> Geometry:
    """An image's geometry. A JPEG or PNG that is plainly whole is not decoded; any other is."""
    with _opened(path, name, MAX_PIXELS) as image:
        if image and image.format == "JPEG" and path.read_bytes().endswith(JPEG_END):
            orientation = _orientation(image)
            return Geometry(image.size[::-1] if orientation >= 5 else image.size, orientation)
        # A PNG's checksums have vouched for its pixels.
        if image and image.format == "PNG" and not _may_be_turned(path.read_bytes()):
            return Geometry(image.size, 1)
        return Geometry.of(_decode(path, image, name, MAX_PIXELS))


def may_be_deep(path: Path) -> bool:
    """Whether a file's header leaves room for more than 8 bits. False for a file that cannot be read."""
    try:
        with path.open("rb") as file:
            head = file.read(PNG_BITS_AT + 1)
        if head.startswith(PNG_START):
            return head[PNG_BITS_AT:] == b"\x10"
        if not head.startswith((b"P", *TIFF_SIGNATURES)):
            return False
        with _opened(path, path.name, MAX_PIXELS) as image:
            return image is None or is_deep(image) or ppm_white(image) > 255
    except (OSError, InputError):
        return False


def is_deep(image: Image.Image) -> bool:
    """Whether the image is grey with more than 8 bits, which Pillow's `convert` would clip."""
    return image.mode.startswith(("I", "F"))


def is_lossy(image: Image.Image) -> bool:
    """Whether JPEG compression has put noise into the pixel values."""
    compression = str(image.info.get("compression"))
    return image.format in ("JPEG", "MPO") or "jpeg" in compression or bool(image.info.get("lossy"))


@contextmanager
def _opened(path: Path, name: str, most: int) -> Iterator[Image.Image | None]:
    """An image whose header has been checked, or None for a TIFF that is not for Pillow.

    A failure to decode it in the block becomes an InputError.
    """
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{name} cannot be read ({error.strerror}). Check its name and place.") from error
    with file, naming_other_kinds(path, name, IMAGE):
        try:
            yield _header(file, name, most)
        except InputError:
            raise
        except DECODER_ERRORS as error:
            raise InputError(
                f"{name} is damaged, cut short or not an image. Copy it again, or save it as PNG or JPEG."
            ) from error


def _header(file: IO[bytes], name: str, most: int) -> Image.Image | None:
    start = file.read(4)
    try:
        image = Image.open(file, formats=FORMATS)
    except Image.DecompressionBombError:
        raise too_many_pixels(name, most) from None
    except DECODER_ERRORS as error:
        if start in TIFF_SIGNATURES:
            return None
        if isinstance(error, UnidentifiedImageError) and start.startswith(JPEG_START):
            _refuse_deep_jpeg(file, name)
        raise
    if image.format == "TIFF" and not suits_pillow(image):
        return None
    check_size(name, image.width * image.height, most)
    if image.format == "PNG":  # The one format with checksums. Pillow must open it again afterwards.
        image.verify()
        image = Image.open(file, formats=["PNG"])
    # MPO is a camera's JPEG with a preview attached.
    if image.format != "MPO" and getattr(image, "n_frames", 1) > 1:
        raise InputError(f"{name} holds several pages or an animation. Save each picture as its own file.")
    return image


def _refuse_deep_jpeg(file: IO[bytes], name: str) -> None:
    file.seek(0)
    try:
        JpegImagePlugin.JpegImageFile(file)
    except SyntaxError as error:
        if any(f"{bits}-bit" in str(error) for bits in (10, 12, 14, 16)):
            raise InputError(f"{name} is a JPEG of more than 8 bits. Save it as PNG or TIFF.") from error


def _decode(path: Path, image: Image.Image | None, name: str, most: int) -> Image.Image | Samples:
    if image is None:
        from scoring.files.images.tiffs import read_tiff

        return read_tiff(path, name, most)
    if is_deep_png(image):
        check_size(name, image.width * image.height, most, 2 * len(image.mode))
        data = path.read_bytes()
        return read_png(data, image, _orientation(image) if _may_be_turned(data) else 1)
    if (from_ppm := ppm_white(image)) > 255 and image.mode == "RGB":
        return read_ppm(path, image)
    orientation, lossy = _orientation(image), is_lossy(image)
    image.load()
    if orientation > 1:
        image = ImageOps.exif_transpose(image)
    image.info.update(orientation=orientation, lossy=lossy)
    if 255 < from_ppm < 65535:
        image.info["white"] = 65535  # Pillow has stretched the values to that.
    return image


def _orientation(image: Image.Image) -> int:
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    return orientation if orientation in range(2, 9) else 1


def _may_be_turned(png: bytes) -> bool:
    return any(map(png.__contains__, PNG_METADATA))
