"""Tiny networks that mark what is green, and drawn frames with green spots on which their answers are known."""

import numpy as np
import onnx
from PIL import Image, ImageDraw, ImageFilter

# Each frame's spots as x, y and whether it is a lesion. The last frame's lesion is not green.
SPOTS = {
    "one": [(40, 30, True)],
    "two": [(30, 70, True), (120, 25, True)],
    "bubble": [(100, 60, False)],
    "clear": [],
    "flat": [],
}
COUNTS = {"tp": 3, "fp": 1, "fn": 1, "tn": 1}
SIZE, RADIUS = (160, 96), 12
RED, GREEN = (180, 60, 60), (60, 220, 60)
# From values of 0 to 1: above 0 where green is well over red.
CONV = "w = Constant <value = float[1,3,1,1] {-12, 12, 0}> () b = Constant <value = float[1] {-1}> ()"
LOGITS = f"{CONV} logits = Conv(x, w, b)"
INPUT = "float[N,3,32,32] x"


def network(body=f"{LOGITS} y = Identity(logits)", takes=INPUT, gives="float[] y", after=""):
    """A model from ONNX's text form. An output of the shape [] has none stated."""
    opsets = '["": 18, "com.microsoft": 1, "own": 1]'
    return onnx.parser.parse_model(
        f"<ir_version: 9, opset_import: {opsets}> tiny ({takes}) => ({gives}) {{ {body} }} {after}"
    )


def write_network(folder, *parts, **named):
    (path := folder / "net.onnx").write_bytes(network(*parts, **named).SerializeToString())
    return path


def ints(name, *values):
    return f"{name} = Constant <value = int64[{len(values)}] {{{', '.join(map(str, values))}}}> ()"


def number(name, value):
    return f"{name} = Constant <value = float {{{value}}}> ()"


def write_spots(folder):
    for part in ("images", "masks"):
        (folder / part).mkdir(parents=True)
    for index, (name, spots) in enumerate(SPOTS.items()):
        picture, mask = Image.new("RGB", SIZE, (RED[0] + index, *RED[1:])), Image.new("L", SIZE)
        for x, y, is_lesion in spots:
            ImageDraw.Draw(picture).circle((x, y), RADIUS, GREEN)
            ImageDraw.Draw(mask).circle((x, y), RADIUS, 255 * is_lesion)
        if name == "flat":
            ImageDraw.Draw(mask).circle((80, 50), RADIUS, 255)
        picture.filter(ImageFilter.GaussianBlur(2)).save(folder / "images" / f"{name}.png")
        mask.save(folder / "masks" / f"{name}.png")
    return folder


def write_maps(source, folder):
    """The maps of the default network, computed without it."""
    folder.mkdir()
    for file in (source / "images").iterdir():
        pixels = np.asarray(Image.open(file).resize((32, 32), Image.Resampling.BILINEAR)) / 255
        logits = 12 * (pixels[..., 1] - pixels[..., 0]) - 1
        Image.fromarray((1 / (1 + np.exp(-logits))).astype(np.float32)).save(folder / f"{file.stem}.tif")
    return folder
