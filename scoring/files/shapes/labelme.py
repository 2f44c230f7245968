"""labelme's JSON: one file for each image, with a list of `shapes`."""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image

from scoring.errors import InputError
from scoring.files.documents import as_id, shown
from scoring.files.images.decoding import MAX_PIXELS
from scoring.files.names import fold
from scoring.files.shapes.parts import (
    NOT_A_MASK,
    Box,
    Part,
    PngBitmap,
    Polygon,
    Unclosed,
    Vertices,
    as_vertices,
    bounds_of,
    outline,
)
from scoring.files.shapes.shape import Category, Shape, check_objects, score_in, stated_space

# "rotation" is X-AnyLabeling's name for an oriented rectangle.
POLYGONS = ("polygon", "oriented_rectangle", "rotation")
CIRCLE = np.exp(2j * np.pi * np.arange(128) / 128).view(float).reshape(-1, 2)


def is_labelme(document: Any) -> bool:
    return isinstance(document, dict) and isinstance(document.get("shapes"), list)


def read_labelme(document: dict[str, Any], name: str) -> list[Shape]:
    """A file's objects. Shapes with one label and one `group_id` are the parts of one object."""
    check_objects(len(document["shapes"]), name)
    place = name
    objects: dict[tuple[Category, str] | int, Shape] = {}
    parts: dict[tuple[Category, str] | int, list[Part]] = {}
    try:
        space = stated_space(document.get("imageWidth"), document.get("imageHeight"))
        for number, entry in enumerate(document["shapes"], 1):
            place = f"{name}, shape {number}"
            fields = entry if isinstance(entry, dict) else {}
            category, group = Category.of(name=fields.get("label")), as_id(fields.get("group_id"))
            key = (category, group) if group else number
            parts.setdefault(key, []).extend(_parts(fields))
            objects.setdefault(key, Shape(place, [], category, score_in(fields), space))
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
    for key, shape in objects.items():
        # Points and lines in an area's group are its keypoints and measurements.
        shape.parts = [part for part in parts[key] if not isinstance(part, Unclosed)] or parts[key]
    return list(objects.values())


def _parts(fields: dict[str, Any]) -> list[Part]:
    kind = fold(as_id(fields.get("shape_type"))) or "polygon"
    points = as_vertices(fields.get("points"), "points")
    if not len(points):
        raise InputError('"points" is empty. Remove the shape.')
    if kind in POLYGONS:
        return [outline(points)]
    if kind == "rectangle":  # It is stored as it was dragged, from any corner.
        return [Box.of(bounds_of(points))]
    if kind == "circle":
        return [Polygon(points[0] + np.linalg.norm(points[-1] - points[0]) * CIRCLE)]
    if kind == "mask":
        return [_bitmap(fields.get("mask"), points)]
    if kind in ("point", "points"):
        return [Unclosed("point", points)]
    if kind in ("line", "linestrip"):
        return [Unclosed("line", points)]
    raise InputError(f'"shape_type" is {shown(kind)}, which cannot be read. Draw it as a polygon.')


def _bitmap(encoded: Any, corners: Vertices) -> PngBitmap:
    try:
        data = base64.b64decode(encoded)
        width, height = Image.open(io.BytesIO(data), formats=["PNG"]).size
    except (TypeError, ValueError, OSError, Image.DecompressionBombError) as error:
        raise InputError(NOT_A_MASK) from error
    left, top, right, bottom = map(round, bounds_of(corners))
    if width * height > MAX_PIXELS or width > right - left + 2 or height > bottom - top + 2:
        raise InputError(f'"mask" is {width}×{height}, which is too large for its "points". Draw it again.')
    return PngBitmap((left, top, left + width, top + height), data)
