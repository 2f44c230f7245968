"""Small sets of masks, as annotation tools write them."""

import io
from pathlib import PurePath

import numpy as np
from PIL import Image, ImageFilter

from scoring.files.masks.true_masks import read_true_masks
from scoring.files.options import ReadOptions
from scoring.files.predictions import read_predictions
from scoring.rules.frames import FrameSet
from scoring.rules.ground_truth import GroundTruth

ROWS, COLUMNS = np.mgrid[:96, :128]
SIZE = (128, 96)
BLACK, WHITE, RED, GREEN = (0, 0, 0), (255, 255, 255), (255, 0, 0), (0, 255, 0)


def disc(x, y, radius):
    return np.hypot(ROWS - y, COLUMNS - x) < radius


LEFT, RIGHT = disc(30, 40, 18), disc(90, 60, 12)
LABELS, NOTHING = LEFT + 2 * RIGHT, 0 * LEFT


def draw(values, dtype=np.uint8):
    return Image.fromarray(np.asarray(values).astype(dtype))


def painter(*colours, dtype=np.uint8):
    """A function that draws an array of labels in these values or colours."""
    return lambda labels: draw(np.array(colours)[labels * 1], dtype)


def palette(*colours, order=(0, 1, 2)):
    """A function that draws label n with the palette index `order[n]` and the nth colour."""

    def paint(labels):
        image, entries = painter(*order)(labels), np.zeros((256, 3), np.uint8)
        entries[list(order)] = colours
        image.putpalette(entries.tobytes())
        return image

    return paint


def blurred(paint, radius=1.2):
    return lambda labels: paint(labels).filter(ImageFilter.GaussianBlur(radius))


def jpeg(paint, quality=90, then=None):
    """A function that draws a JPEG or, with `then`, one that was converted to that format."""

    def compressed(labels):
        paint(labels).save(file := io.BytesIO(), "JPEG", quality=quality)
        image = Image.open(file)
        image.info = {"suffix": then} if then else {"suffix": "jpg", "bytes": file.getvalue()}
        return image

    return compressed


def write(folder, images):
    """Save the images as 0.png, 1.png and so on, and return each (frame, file)."""
    folder.mkdir(parents=True, exist_ok=True)
    files = []
    for frame, image in enumerate(images):
        suffix = image.info.get("suffix", "tif" if image.mode in "IF" else "png")
        files.append((str(frame), file := PurePath(f"{frame}.{suffix}")))
        if "bytes" in image.info:
            (folder / file).write_bytes(image.info["bytes"])
        else:
            image.save(folder / file, pnginfo=image.info.get("text"))
    return files


def as_truth(folder, images, **options):
    """Each mask's lesions, and all that was said of them."""
    read = read_true_masks(folder, write(folder, images), ReadOptions(**options), lambda: None)
    masks = list(read.by_file.values())
    said = read.problems + read.warnings + [text for mask in masks for text in mask.warnings]
    return [mask.truth for mask in masks], " ".join(said)


def as_predictions(folder, images, lesions=None, hidden=False, threshold=0.5, **options):
    """The detections, on frames with so many `lesions`. The masks are `hidden` from an outside team."""
    frames = {frame: SIZE for frame, _ in write(folder, images)}
    counts = lesions or [0] * len(frames)
    truth = None if hidden else GroundTruth(FrameSet.build(counts), lambda at: LEFT * counts[at])
    return read_predictions(folder, frames, threshold, options=ReadOptions(**options), truth=truth)
