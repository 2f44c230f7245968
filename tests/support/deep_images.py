"""One drawn picture, and writers of the image files that Pillow cannot make."""

import io

import imagecodecs
import numpy as np
import tifffile

ROWS, COLUMNS = np.mgrid[:48, :64]
PICTURE = np.dstack([COLUMNS * 3 + 50, ROWS * 4 + 20, ROWS + COLUMNS]).astype(np.uint8)
GREY = PICTURE[..., 0]


def deep(values, bits):
    """8-bit values on a scale of so many bits."""
    return np.rint(values * ((2**bits - 1) / 255)).astype(np.uint16 if bits <= 16 else np.uint32)


def tiff(*pages, tags=None, file=None, **options):
    """A TIFF of arrays, or of (array, options). `tags` overwrites the first page's; None takes a tag away."""
    out = io.BytesIO()
    with tifffile.TiffWriter(out, **(file or {})) as writer:
        for page in pages:
            values, own = page if isinstance(page, tuple) else (page, {})
            usual = {"photometric": "rgb" if values.ndim == 3 else "minisblack", "metadata": None}
            writer.write(values, **usual | options | own)
    out.seek(0)
    with tifffile.TiffFile(out) as written:
        for name, value in (tags or {}).items():
            tag = written.pages.first.tags[name]
            if value is None:
                out.seek(tag.offset)
                out.write(b"\xe9\xfd")  # A private tag's number.
            else:
                tag.overwrite(value)
    return out.getvalue()


def turned(orientation):
    return {"extratags": [(274, "H", 1, orientation)]}


def png(values):
    return bytes(imagecodecs.png_encode(np.ascontiguousarray(values)))


def ppm(values, white=65535):
    head = b"P%d\n# drawn\n%d %d\n%d\n" % (6 if values.ndim == 3 else 5, *values.shape[1::-1], white)
    return head + values.astype(">u2").tobytes()
