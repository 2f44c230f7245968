"""Every sound way to store a picture gives that picture, and every mask its values."""

import io
import struct

import imagecodecs
import numpy as np
import pytest
from PIL import Image, ImageOps

from scoring.errors import InputError
from scoring.files.images.decoding import Geometry, check_image
from scoring.files.images.frames import open_frame
from scoring.files.images.opening import open_image
from tests.support.deep_images import COLUMNS, GREY, PICTURE, ROWS, deep, png, ppm, tiff, turned

PLANES = np.moveaxis(PICTURE, 2, 0)
YCBCR = np.asarray(Image.fromarray(PICTURE).convert("YCbCr"))
RAMP = np.tile(np.arange(256, dtype=np.uint16), (3, 1))
FULL = np.full_like(GREY, 255)
BOX = ((abs(ROWS - 20) < 8) & (abs(COLUMNS - 30) < 10)).astype(np.uint16)
SOFT = np.exp(-((ROWS - 20) ** 2 + (COLUMNS - 30) ** 2) / 200)
REDUCED = {"subfiletype": 1}


def subsampled(**options):
    """YCbCr in which each two pixels share their colour, stored as Y Y Cb Cr."""
    units = np.dstack([YCBCR[:, ::2, 0], YCBCR[:, 1::2, 0], YCBCR[:, ::2, 1], YCBCR[:, ::2, 2]])
    padded = np.resize(units, YCBCR.shape)
    tags = {"YCbCrSubSampling": (2, 1), "StripByteCounts": units.size}
    return tiff(padded, photometric="ycbcr", subsampling=(1, 1), tags=tags, **options)


def packed(values, bits):
    rows = np.unpackbits(values.astype(">u2")[..., None].view(np.uint8), axis=-1)[..., -bits:]
    data = np.resize(np.packbits(rows), 2 * values.size).view("<u2").reshape(values.shape)
    return tiff(data, tags={"BitsPerSample": (bits,) * (values.size // GREY.size)})


COLOUR_FILES = {
    **{
        f"{bits} bits, {place}, {write.__name__}": lambda write=write, bits=bits, up=up: write(
            deep(PICTURE, bits) << up * (16 - bits)
        )
        for bits in (8, 10, 12, 14, 16)
        for up, place in enumerate(["low", "shifted up"])
        for write in (tiff, png, ppm)
    },
    **{f"{bits} bits, packed": lambda bits=bits: packed(deep(PICTURE, bits), bits) for bits in (10, 12, 14)},
    **{kind: lambda kind=kind: tiff((PICTURE / 255).astype(kind)) for kind in ("f2", "f4", "f8")},
    **{
        name: lambda name=name: tiff(deep(PICTURE, 12), compression=name, predictor=name != "packbits")
        for name in ("lzw", "zlib", "packbits", "zstd", "lzma")
    },
    "JPEG 2000": lambda: tiff(deep(PICTURE, 12), compression="jpeg2000"),
    "PPM that states 12 bits": lambda: ppm(deep(PICTURE, 12), 4095),
    "PPM as text": lambda: (
        b"P3 64 48 65535\n# drawn\n" + b" ".join(b"%d" % n for n in deep(PICTURE, 12).flat)
    ),
    "floats to 255": lambda: tiff(PICTURE.astype("f4")),
    "floats from -1": lambda: tiff(PICTURE / 127.5 - 1),
    "signed": lambda: tiff(deep(PICTURE, 12).astype("i2")),
    "signed, full range": lambda: tiff((deep(PICTURE, 16).astype(int) - 32768).astype("i2")),
    "signed bytes": lambda: tiff((PICTURE.astype(int) - 128).astype("i1")),
    "32 bits": lambda: tiff(deep(PICTURE, 32)),
    "planar": lambda: tiff(deep(PLANES, 12), planarconfig="separate"),
    "tiled": lambda: tiff(deep(PICTURE, 12), tile=(32, 48), compression="zlib"),
    "BigTIFF, big-endian": lambda: tiff(PICTURE, file={"bigtiff": True, "byteorder": ">"}),
    "tagged grey": lambda: tiff(PICTURE, tags={"PhotometricInterpretation": 1}),
    "tagged grey, planar": lambda: tiff(PLANES, photometric="minisblack", planarconfig="separate"),
    "a page for each row": lambda: tiff(PICTURE, photometric="minisblack", metadata={}),
    "untagged padding": lambda: tiff(np.dstack([PICTURE, 0 * GREY]), tags={"ExtraSamples": None}),
    "untagged opacity": lambda: tiff(deep(np.dstack([PICTURE, FULL]), 12), tags={"ExtraSamples": None}),
    "12 bits, opaque at 16": lambda: png(np.dstack([deep(PICTURE, 12), deep(FULL, 16)])),
    "thumbnail after": lambda: tiff(PICTURE, PICTURE[::4, ::4]),
    "thumbnail first": lambda: tiff((PICTURE[::4, ::4], REDUCED), PICTURE),
    "picture below its thumbnail": lambda: tiff((PICTURE[::4, ::4], REDUCED | {"subifds": 1}), PICTURE),
    "pyramid": lambda: tiff(PICTURE, (PICTURE[::2, ::2], REDUCED), (PICTURE[::4, ::4], REDUCED)),
    "YCbCr": lambda: tiff(YCBCR, photometric="ycbcr", subsampling=(1, 1)),
    "YCbCr, compressed": lambda: tiff(YCBCR, photometric="ycbcr", subsampling=(1, 1), compression="lzw"),
    "YCbCr, subsampled": subsampled,
    "JPEG with a thumbnail": lambda: tiff(PICTURE, PICTURE[::3, ::4], compression="jpeg"),
    "CMYK": lambda: tiff(deep(np.dstack([255 - PICTURE, 0 * GREY]), 16), photometric="separated"),
}
GREY_FILES = {
    "white is zero": lambda: tiff(deep(255 - GREY, 16), photometric="miniswhite"),
    "white is zero, 8 bits": lambda: tiff(255 - GREY, photometric="miniswhite", compression="zstd"),
    "white is zero, floats": lambda: tiff(1 - GREY / 255, photometric="miniswhite"),
    "white is zero, 12 bits": lambda: tiff(deep(255 - GREY, 12), photometric="miniswhite"),
    "no colour space": lambda: tiff(GREY, tags={"PhotometricInterpretation": None}),
    "big-endian floats": lambda: tiff((GREY / 255).astype("f4"), compression="zlib", file={"byteorder": ">"}),
    "10 bits, packed": lambda: packed(deep(GREY, 10), 10),
    "PGM that states 10 bits": lambda: ppm(deep(GREY, 10), 1023),
    "opacity": lambda: png(deep(np.dstack([GREY, FULL]), 12)),
    "untagged opacity": lambda: tiff(
        np.dstack([GREY, FULL]), photometric="minisblack", planarconfig="contig"
    ),
    "palette of 8 bits": lambda: tiff(GREY, photometric="palette", colormap=RAMP),
    "palette with a thumbnail": lambda: tiff(
        GREY, GREY[::4, ::4], photometric="palette", colormap=RAMP * 257
    ),
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "a").write_bytes(content)
        return tmp_path / "a"

    return save


def shown(path):
    return np.asarray(open_frame(path, "a").image).astype(int)


@pytest.mark.parametrize("case", COLOUR_FILES)
def test_a_colour_frame_shows_its_picture(saved, case):
    lossy = "YCbCr" in case or "JPEG with" in case
    assert abs(shown(saved(COLOUR_FILES[case]())) - PICTURE).max() <= (8 if lossy else 1)


@pytest.mark.parametrize("case", GREY_FILES)
def test_a_grey_frame_shows_its_picture(saved, case):
    assert abs(shown(saved(GREY_FILES[case]())) - GREY[..., None]).max() <= 1


def upright(orientation):
    image = Image.fromarray(PICTURE)
    image.getexif()[274] = orientation
    return np.asarray(ImageOps.exif_transpose(image))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_tags_are_applied(saved, orientation):
    exif, bare = Image.Exif(), png(deep(PICTURE, 12))
    exif[274] = orientation
    Image.new("L", (1, 1)).save(out := io.BytesIO(), "PNG", exif=exif)
    chunk = out.getvalue()[33 : out.getvalue().index(b"IDAT") - 4]
    for content in (tiff(deep(PICTURE, 12), **turned(orientation)), bare[:33] + chunk + bare[33:]):
        assert np.array_equal(shown(path := saved(content)), expected := upright(orientation))
        assert check_image(path, "a") == Geometry(expected.shape[1::-1], orientation)


def test_subsampled_colour_is_turned_once(saved):
    assert abs(shown(saved(subsampled(**turned(6)))) - upright(6)).max() <= 8


@pytest.mark.parametrize("write", [tiff, png, ppm])
def test_a_mask_in_16_bit_colour_keeps_its_labels(saved, write):
    labels = BOX * (1 + (COLUMNS > 30)).astype(np.uint16)
    assert np.array_equal(open_image(saved(write(np.dstack([labels] * 3)))), labels)
    coloured = np.dstack([labels == 1, 2 * (labels == 2), 0 * labels]).astype(np.uint16)
    assert np.array_equal(open_image(saved(write(coloured))), coloured)
    coloured[labels == 1, 0] = 65535
    assert np.array_equal(open_image(saved(write(coloured))), coloured.clip(0, 255))


@pytest.mark.parametrize("kind", ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u4", "u8"])
def test_a_map_keeps_its_values_whatever_their_type(saved, kind):
    values = (SOFT if kind[0] == "f" else BOX * 2).astype(kind)
    for stored in (values, np.dstack([values] * 3)):
        assert np.array_equal(open_image(saved(tiff(stored, compression="zlib"))), values.astype("f4"))


def test_a_faint_map_in_one_colour_stays_faint(saved):
    faint = (SOFT * 900).astype(np.uint16)
    assert np.array_equal(open_image(saved(png(np.dstack([faint, 0 * faint, 0 * faint])))), faint)


def test_a_map_is_read_on_the_scale_that_its_file_states(saved):
    assert np.array_equal(open_image(saved(ppm(np.dstack([BOX * 4095] * 3), 4095))), BOX * 65535)


@pytest.mark.parametrize(
    "content",
    [
        tiff(np.dstack([1 - SOFT, SOFT]), photometric="minisblack", planarconfig="contig"),
        tiff(np.stack([1 - SOFT, SOFT]).astype("f4"), photometric="minisblack", planarconfig="separate"),
        tiff(np.stack([1 - SOFT, SOFT]), photometric="minisblack"),
        tiff(np.dstack([255 - GREY, GREY]), photometric="minisblack", planarconfig="contig"),
        tiff(np.dstack([1 - SOFT, SOFT / 2, SOFT / 2])),
        tiff(np.dstack([5 - 9 * SOFT, 9 * SOFT - 5, SOFT - 4])),
    ],
    ids=["softmax", "planar", "pages", "bytes", "three classes", "logits"],
)
def test_a_network_s_channels_are_not_taken_for_colours(saved, content):
    with pytest.raises(InputError, match="eep only the polyp channel"):
        open_image(saved(content))


def huge_inside():
    """A small TIFF whose strip is a PNG that claims 7 GB."""
    content, strip = tiff(deep(PICTURE, 12), compression="png"), b"IHDR" + struct.pack(">2L", 64, 48)
    at = content.index(strip)
    head = b"IHDR" + struct.pack(">2L", 35_000, 35_000) + content[at + 12 : at + 17]
    return content[:at] + head + struct.pack(">L", imagecodecs.zlib_crc32(head)) + content[at + 21 :]


def claiming(width, height, values=PICTURE / 255):
    return tiff(values, tags={"ImageWidth": width, "ImageLength": height, "RowsPerStrip": height})


REFUSED = {
    "pixels": (lambda: claiming(7000, 6000), "more than 40 million pixels"),
    "bytes": (lambda: claiming(6000, 6000), "more than 250 MB once decoded"),
    "tiles": (lambda: tiff(PICTURE / 255, tile=(16, 16), tags={"TileWidth": 2**28}), "its tiles"),
    "a strip larger than its page": (huge_inside, "is damaged"),
    "missing strips": (lambda: tiff(PICTURE / 255, rowsperstrip=8, tags={"ImageLength": 96}), "is damaged"),
    "two pictures": (lambda: tiff(PICTURE, PICTURE[:40, :60]), "several pages"),
    "a film": (lambda: tiff(*[GREY] * 40), "several pages"),
    "complex numbers": (lambda: tiff(SOFT.astype("c8")), "its type of number"),
    "compression": (lambda: tiff(SOFT, tags={"Compression": 32809}), "its compression, THUNDERSCAN"),
    "raw sensor data": (lambda: tiff(BOX, tags={"PhotometricInterpretation": 32803}), "colour space, CFA"),
    "12-bit JPEG": (
        lambda: imagecodecs.jpeg8_encode(deep(PICTURE, 12), bitspersample=12),
        "more than 8 bits",
    ),
    **{
        f"{write.__name__} cut short": (lambda write=write: write(deep(PICTURE, 12))[:-200], "is damaged")
        for write in (tiff, png, ppm)
    },
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_its_cause(saved, case, capfd):
    make, cause = REFUSED[case]
    with pytest.raises(InputError, match=f"^a .*{cause}"):
        open_image(saved(make()))
    assert capfd.readouterr() == ("", "")
