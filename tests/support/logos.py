"""Logos as people have them."""

import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageDraw


def drawn(ink="navy", ground=(0, 0, 0, 0)):
    """A bar three times as wide as it is high, in a wide margin."""
    image = Image.new("RGBA", (600, 400), ground)
    ImageDraw.Draw(image).rectangle((100, 100, 399, 199), ink)
    return image


def logo_file(ink="navy"):
    drawn(ink).save(file := io.BytesIO(), "PNG")
    return SimpleUploadedFile("logo.png", file.getvalue())
