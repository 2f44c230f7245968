"""Drawing one reading of an ambiguous file, to lay over its frame."""

import io

import numpy as np
from PIL import Image, ImageDraw

from scoring.ambiguity import Preview

WIDTH = 640
# Okabe and Ito's colours, less the reds that mucosa would swallow.
COLOURS = np.array([(86, 180, 233), (240, 228, 66), (0, 158, 115), (0, 114, 178), (255, 255, 255)], np.uint8)
OPACITY = 150
DOT_RADIUS = 6


def overlay_png(preview: Preview) -> bytes:
    """A transparent picture of the frame's shape."""
    scale = WIDTH / max(preview.size)
    size = max(1, round(preview.size[0] * scale)), max(1, round(preview.size[1] * scale))
    pixels = np.zeros((size[1], size[0], 4), np.uint8)
    if preview.heat is not None:
        heat = Image.fromarray(preview.heat.astype(np.float32)).resize(size, Image.Resampling.BILINEAR)
        pixels[..., :3], pixels[..., 3] = COLOURS[0], np.asarray(heat).clip(0, 1) * OPACITY * 1.3
    if preview.regions is not None:
        numbers = Image.fromarray(preview.regions.astype(np.int32)).resize(size, Image.Resampling.NEAREST)
        marked = (regions := np.asarray(numbers)) > 0
        pixels[marked, :3], pixels[marked, 3] = COLOURS[(regions[marked] - 1) % len(COLOURS)], OPACITY
    image = Image.fromarray(pixels)
    draw = ImageDraw.Draw(image)
    # Misread coordinates can lie anywhere, and Pillow overflows on huge ones.
    for x, y, width, height in (
        [] if preview.boxes is None else (preview.boxes * scale).clip(-1e4, 1e4).tolist()
    ):
        draw.rectangle((x, y, x + max(width, 0), y + max(height, 0)), outline="#56b4e9", width=4)
    for x, y in [] if preview.points is None else (preview.points * scale).clip(-1e4, 1e4).tolist():
        draw.circle((x, y), DOT_RADIUS, "#f0e442", "black", 2)
    out = io.BytesIO()
    image.save(out, "PNG", compress_level=3)
    return out.getvalue()


def over_picture(overlay: bytes, picture: Image.Image) -> Image.Image:
    """The frame's picture at the overlay's size, with the overlay on it."""
    layer = Image.open(io.BytesIO(overlay))
    shown = picture.convert("RGB").resize(layer.size, Image.Resampling.BICUBIC)
    shown.paste(layer, mask=layer)
    return shown
