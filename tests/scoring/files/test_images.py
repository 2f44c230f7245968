import io

import numpy as np
import pytest
from PIL import Image, ImageCms

from scoring.errors import InputError
from scoring.files.images import decoding
from scoring.files.images.opening import decode_labels, display_jpeg, encode_labels, open_image

ROWS, COLUMNS = np.mgrid[:48, :64]
PIXELS = np.dstack([COLUMNS * 3 + 30, ROWS * 4 + 20, ROWS + COLUMNS]).astype(np.uint8)
GREY = PIXELS[..., 0]
FRAME = Image.fromarray(PIXELS)


def shown(path):
    image = Image.open(io.BytesIO(display_jpeg(open_image(path))))
    assert image.mode == "RGB"
    return np.asarray(image).astype(int)


@pytest.mark.parametrize(
    ("file", "image", "expected"),
    [
        ("a.jpg", FRAME, PIXELS),
        ("a.bmp", FRAME, PIXELS),
        ("a.jpg", FRAME.convert("CMYK"), PIXELS),
        ("a.png", FRAME.convert("RGBA"), PIXELS),
        ("a.png", Image.fromarray(np.dstack([PIXELS, 0 * GREY])), 0 * PIXELS),
        ("a.jpg", Image.fromarray(GREY), GREY[..., None]),
        ("a.png", Image.fromarray(GREY).convert("P"), GREY[..., None]),
        ("a.png", Image.fromarray(GREY.astype(np.uint16) * 257), GREY[..., None]),
        ("a.tif", Image.fromarray(GREY.astype(np.uint16) * 16), GREY[..., None]),
        ("a.tif", Image.fromarray(GREY.astype(np.float32) / 255), GREY[..., None]),
    ],
)
def test_every_mode_shows_its_colours(tmp_path, file, image, expected):
    image.save(tmp_path / file, **({"quality": 95} if file == "a.jpg" else {}))
    assert abs(shown(tmp_path / file) - expected).mean() < 1.5


def test_a_colour_profile_is_applied_and_a_broken_one_ignored(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"____").replace(b"bXYZ", b"rXYZ").replace(b"____", b"bXYZ")
    renamed = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    FRAME.save(tmp_path / "swapped.png", icc_profile=renamed)
    FRAME.save(tmp_path / "broken.png", icc_profile=b"nonsense")
    assert abs(shown(tmp_path / "swapped.png") - PIXELS[..., ::-1]).mean() < 1.5
    assert abs(shown(tmp_path / "broken.png") - PIXELS).mean() < 1.5


@pytest.mark.parametrize("file", ["a.jpg", "a.png", "a.tif"])
def test_exif_rotation_is_applied_once(tmp_path, file):
    exif = Image.Exif()
    exif[274] = 6
    FRAME.rotate(90, expand=True).save(tmp_path / file, exif=exif)
    assert open_image(tmp_path / file).info["orientation"] == 6
    assert abs(shown(tmp_path / file) - PIXELS).mean() < 3


def test_readers_get_pixels_and_nothing_else(tmp_path):
    path = tmp_path / "a.jpg"
    exif = Image.Exif()
    exif[270] = "SECRET"
    FRAME.save(path, exif=exif, comment="SECRET", xmp=b"SECRET", icc_profile=b"SECRET")
    path.write_bytes(path.read_bytes() + b"SECRET")
    sent = display_jpeg(open_image(path))
    assert b"SECRET" not in sent
    assert [marker for marker, _ in Image.open(io.BytesIO(sent)).applist] == ["APP0"]
    assert Image.open(io.BytesIO(sent)).quantization == open_image(path).quantization
    assert len(sent) < path.stat().st_size


@pytest.mark.parametrize("file", ["a.jpg", "a.png", "a.tif", "a.bmp", "a.webp", "a.gif"])
@pytest.mark.parametrize("kept", [0.02, 0.8])
def test_a_file_cut_short_is_refused(tmp_path, file, kept):
    path = tmp_path / file
    FRAME.save(path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(InputError, match=f"^{file} is damaged"):
        open_image(path)


def test_too_many_pixels_or_pages_are_refused(tmp_path, monkeypatch):
    FRAME.save(tmp_path / "a.tif", save_all=True, append_images=[FRAME])
    with pytest.raises(InputError, match="several pages"):
        open_image(tmp_path / "a.tif")
    monkeypatch.setattr(decoding, "MAX_PIXELS", 1000)
    FRAME.save(tmp_path / "a.tif")
    with pytest.raises(InputError, match="million pixels"):
        open_image(tmp_path / "a.tif")


@pytest.mark.parametrize("top", [1, 256, 3000])
def test_labels_survive_storage(top):
    labels = (np.arange(3072).reshape(48, 64) % top).astype(np.uint16)
    decoded = decode_labels(encode_labels(labels))
    assert decoded.dtype == np.uint16
    assert np.array_equal(decoded, labels)


@pytest.mark.parametrize("extension", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize("orientation", [1, 3, 6])
def test_checking_an_image_agrees_with_decoding_it(tmp_path, extension, orientation):
    file, exif = tmp_path / f"a.{extension}", Image.Exif()
    if orientation > 1:
        exif[0x112] = orientation
    Image.effect_noise((60, 40), 50).save(file, exif=exif if exif else b"")
    assert decoding.check_image(file, "a") == decoding.Geometry.of(open_image(file))
    assert decoding.check_image(file, "a").size == ((40, 60) if orientation == 6 else (60, 40))
    file.write_bytes(file.read_bytes()[:-500])
    with pytest.raises(InputError, match="cut short"):
        decoding.check_image(file, "a")


def test_a_rotation_after_the_pixels_of_a_png_is_found(tmp_path):
    file, exif = tmp_path / "a.png", Image.Exif()
    exif[0x112] = 6
    Image.new("L", (60, 40)).save(file, exif=exif)
    data = file.read_bytes()
    first, pixels, end = (data.index(chunk) - 4 for chunk in (b"eXIf", b"IDAT", b"IEND"))
    file.write_bytes(data[:first] + data[pixels:end] + data[first:pixels] + data[end:])
    assert decoding.check_image(file, "a") == decoding.Geometry((40, 60), 6)
