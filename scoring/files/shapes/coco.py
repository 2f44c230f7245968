"""COCO's JSON: a dataset with `images` and `annotations`, or a bare list of results."""

from pathlib import PurePath
from typing import Any

from scoring.errors import InputError
from scoring.files.documents import as_id, is_number, shown
from scoring.files.images.decoding import MAX_PIXELS
from scoring.files.shapes import rle
from scoring.files.shapes.coco_images import Images
from scoring.files.shapes.parts import Box, Part, Polygon, RleBitmap, as_vertices
from scoring.files.shapes.shape import COCO, Category, Shape, ShapeSet, as_number, score_in


def entries_of(document: Any) -> list[Any] | None:
    """A COCO document's annotations or results. None for any other JSON."""
    entries = document.get("annotations") if isinstance(document, dict) else document
    return entries if isinstance(entries, list) else None


def read_coco(document: Any, name: str, images: Images, boxes_first: bool = False) -> ShapeSet:
    """The objects of a COCO document. With `boxes_first`, outlines are not read if every object has a box."""
    entries = entries_of(document) or []
    categories = _categories(document)
    found = ShapeSet(name, COCO, categories=list(categories.values()), notes=list(images.notes))
    found.by_frame = {frame: [] for frame in images.frames.values()}
    found.files = dict.fromkeys(found.by_frame, PurePath(name))
    objects = [entry for entry in entries if isinstance(entry, dict)]
    boxes_only = boxes_first and all(map(_has_box, objects))
    if boxes_only and any(entry.get("segmentation") for entry in objects):
        found.notes.append(
            'The centres of the boxes were scored. To score the centroids of "segmentation", remove "bbox".'
        )
    for number, entry in enumerate(entries, 1):
        fields = entry if isinstance(entry, dict) else {}
        place = f"{name}, {'box' if boxes_only else 'annotation'} {number}"
        key = as_id(fields.get(images.key))
        if not key:
            found.problems.append(
                f'{place} has no "image_id". Each needs that, and a "bbox" or "segmentation".'
            )
        elif key in images.unknown:
            found.strays.setdefault(images.unknown[key], f"{place}: {images.faults[key]}")
        elif key not in images.frames:
            found.problems.append(f'{place}: the image_id {shown(key)} is not in "images". Add it there.')
        else:
            try:
                parts = [_box(fields.get("bbox"))] if boxes_only else _parts(fields)
                category = as_id(fields.get("category_id"))
                shape = Shape(
                    place, parts, categories.get(category) or Category.of(category), score_in(fields)
                )
            except InputError as error:
                found.problems.append(f"{place}: {error}")
                continue
            shape.space = parts[0].size if isinstance(parts[0], RleBitmap) else images.sizes.get(key)
            shape.crowd = fields.get("iscrowd") in (1, "1")
            found.by_frame[images.frames[key]].append(shape)
    return found


def _categories(document: Any) -> dict[str, Category]:
    """By id. Roboflow adds a class that is only the others' supercategory, often under the same name."""
    listed = document.get("categories") if isinstance(document, dict) else None
    entries = [entry for entry in listed if isinstance(entry, dict)] if isinstance(listed, list) else []
    used = {
        as_id(entry.get("category_id")) for entry in entries_of(document) or [] if isinstance(entry, dict)
    }
    parents = {as_id(entry.get("supercategory")) for entry in entries}
    return {
        key: Category.of(key, entry.get("name"))
        for entry in entries
        if (key := as_id(entry.get("id"))) in used or as_id(entry.get("name")) not in parents
    }


def _has_box(entry: dict[str, Any]) -> bool:
    """Beside an outline, an empty or all-zero box only holds the place."""
    return entry.get("bbox") not in (None, [], [0, 0, 0, 0]) or not _outline(entry)


def _outline(entry: dict[str, Any]) -> Any:
    """Ultralytics calls a rotated box "poly"."""
    return entry.get("segmentation") or entry.get("poly")


def _parts(entry: dict[str, Any]) -> list[Part]:
    outline = _outline(entry)
    if isinstance(outline, list) and len(outline) == 1 and isinstance(outline[0], dict):
        (outline,) = outline
    if isinstance(outline, dict):
        return [_bitmap(outline)]
    if outline and not isinstance(outline, list):
        raise InputError(f'"segmentation" is {shown(outline)}. Write a list of polygons, or an RLE.')
    # One polygon may be given by itself, as numbers or as pairs.
    several = outline and all(isinstance(part, list) for part in outline) and {*map(len, outline)} != {2}
    polygons = [as_vertices(part, "segmentation") for part in (outline if several else [outline or []])]
    parts: list[Part] = [Polygon(vertices) for vertices in polygons if len(vertices) >= 3]
    return parts or [_box(entry.get("bbox"))]


def _box(box: Any) -> Box:
    if not (isinstance(box, list) and len(box) == 4):
        raise InputError(f'"bbox" is {shown(box)}. Write four numbers: [x, y, width, height].')
    return Box(*(box if all(map(is_number, box)) else [as_number(value, "bbox") for value in box]))


def _bitmap(encoded: dict[str, Any]) -> RleBitmap:
    size, counts = encoded.get("size"), encoded.get("counts")
    if not (
        isinstance(size, list) and len(size) == 2 and all(is_number(side) and side >= 1 for side in size)
    ):
        raise InputError(f'the RLE\'s "size" is {shown(size)}. Write [height, width].')
    height, width = map(int, size)
    if height * width > MAX_PIXELS:
        raise InputError(f'the RLE\'s "size" is more than {MAX_PIXELS // 10**6} million pixels. Check it.')
    if not isinstance(counts, str | list):
        raise InputError(f'the RLE\'s "counts" is {shown(counts)}. {rle.ENCODE_AGAIN}')
    return RleBitmap(rle.checked_bounds(counts, (width, height)), counts, (width, height))
