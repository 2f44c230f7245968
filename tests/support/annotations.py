"""Small annotation files as their tools write them, and what is read from them."""

import base64
import io
import json

import numpy as np
from PIL import Image

from scoring.files.options import ReadOptions
from scoring.files.predictions import read_predictions
from scoring.files.sources import read_source

SIZE = (200, 100)
FRAMES = {"a": SIZE, "b": SIZE}
SQUARE = [20, 10, 60, 10, 60, 40, 20, 40]
TRIANGLE = [100, 20, 160, 20, 100, 80]


def put(folder, files):
    """Write text, bytes or JSON by path. None stands for a frame, each of a colour of its own."""
    for number, (name, content) in enumerate(files.items()):
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            Image.new("RGB", SIZE, (170, 80, 10 * number)).save(path)
        else:
            content = content if isinstance(content, str | bytes) else json.dumps(content)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def source(folder, files, frames=("images/a.png", "images/b.png"), **options):
    put(folder, dict.fromkeys(frames) | files)
    return {frame.name: frame for frame in read_source(folder, options=ReadOptions(**options))}


def lesions(frame):
    return [(lesion.area, round(lesion.x, 1), round(lesion.y, 1)) for lesion in frame.truth.lesions]


def warnings(frames):
    return " ".join(warning for frame in frames.values() for warning in frame.warnings)


def predicted(folder, files, frames=FRAMES, threshold=0.5, **options):
    return read_predictions(put(folder, files), frames, threshold, options=ReadOptions(**options))


def points(found):
    return list(zip(found.frame.tolist(), *found.xy.round(1).T.tolist(), strict=True))


def coco(*annotations, size=SIZE, categories=None, images=("a.png", "b.png")):
    """The annotations are on the first image, and of the category 1, unless they say otherwise."""
    return {
        "images": [
            {"id": at, "file_name": name, "width": size[0], "height": size[1]}
            for at, name in enumerate(images)
        ],
        "categories": categories or [{"id": 1, "name": "polyp"}, {"id": 2, "name": "Tool"}],
        "annotations": [{"image_id": 0, "category_id": 1} | annotation for annotation in annotations],
    }


def voc(*objects, size=SIZE):
    """Each object is xmin, ymin, xmax and ymax, and perhaps more XML."""
    body = "".join(
        f"<object><name>polyp</name>{''.join(more)}<bndbox><xmin>{left}</xmin><xmax>{right}</xmax>"
        f"<ymin>{top}</ymin><ymax>{bottom}</ymax></bndbox></object>"
        for left, top, right, bottom, *more in objects
    )
    sides = f"<size><width>{size[0]}</width><height>{size[1]}</height></size>"
    return f"<annotation><filename>other.jpg</filename>{sides}{body}</annotation>"


def labelme(*shapes, size=SIZE):
    return {"shapes": list(shapes), "imageData": None, "imageWidth": size[0], "imageHeight": size[1]}


def drawn(kind, numbers, **more):
    """One of labelme's shapes."""
    pairs = np.reshape(numbers, (-1, 2)).tolist()
    return {"label": "polyp", "shape_type": kind, "points": pairs, "group_id": None} | more


def png_text(marked):
    Image.fromarray(marked.astype(np.uint8)).save(out := io.BytesIO(), "PNG")
    return base64.b64encode(out.getvalue()).decode()


def encoded(marked):
    """The mask's RLE, as pycocotools compresses it."""
    from pycocotools import mask

    rle = mask.encode(np.asfortranarray(marked, np.uint8))
    return rle | {"counts": rle["counts"].decode()}


def marks(*boxes, size=SIZE):
    """A mask of boxes, each as left, top, right and bottom."""
    marked = np.zeros(size[::-1], bool)
    for left, top, right, bottom in boxes:
        marked[top:bottom, left:right] = True
    return marked
