"""Pascal VOC's XML: one file for each image, with an `object` for each box."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from scoring.errors import InputError
from scoring.files.documents import read_bytes
from scoring.files.shapes.parts import Box, Part, as_vertices, outline
from scoring.files.shapes.shape import Category, Shape, as_number, score_in, stated_space

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_XML_BYTES = 2_000_000
START = re.compile(rb"<annotation[\s>/]", re.IGNORECASE)
CORNERS = ("xmin", "ymin", "xmax", "ymax")
VERTEX = re.compile(r"[xy]\d*")


def read_voc(path: Path, name: str, boxes_first: bool) -> list[Shape] | None:
    """A file's objects, or None for any other XML. With `boxes_first`, an outline beside a box is not read."""
    root = _parse(path, name)
    if root.tag != "annotation":
        return None
    place, shapes = name, []
    try:
        size = _fields(root.find("size"))
        space = stated_space(size.get("width"), size.get("height"))
        for number, element in enumerate(filter(len, root.iter("object")), 1):
            place = f"{name}, object {number}"
            fields = _fields(element.find("bndbox")) | _fields(element)
            for attribute in map(_fields, element.iterfind("attributes/attribute")):
                fields.setdefault(attribute.get("name", ""), attribute.get("value", ""))
            part, category = _part(element, boxes_first), Category.of(name=fields.get("name"))
            difficult = fields.get("difficult", "").lower() in ("1", "true")
            # REAL-Colon's id, or CVAT's.
            lesion = fields.get("unique_id") or fields.get("track_id", "")
            score = score_in(fields)
            shapes.append(Shape(place, [part], category, score, space, difficult=difficult, lesion=lesion))
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
    return shapes


def _parse(path: Path, name: str) -> Element:
    from defusedxml import DefusedXmlException, ElementTree

    data = read_bytes(path, name, MAX_XML_BYTES)
    try:
        root: Element = ElementTree.fromstring(data.lstrip(), forbid_dtd=True)
    except DefusedXmlException as error:
        raise InputError(f"{name} has a DOCTYPE or entities, which VOC never needs. Remove them.") from error
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{name} is not valid XML ({str(error)[:100]}). Save it again, in UTF-8.") from error
    # Objects that were passed over for their namespace or capitals would leave a frame without its lesion.
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    return root


def _fields(element: Element | None) -> dict[str, str]:
    return {} if element is None else {child.tag: (child.text or "").strip() for child in element}


def _part(element: Element, boxes_first: bool) -> Part:
    box, polygon = element.find("bndbox"), element.find("polygon")
    if polygon is not None and (box is None or not boxes_first):
        numbers = [child.text for child in polygon.iter() if VERTEX.fullmatch(child.tag)]
        if len(numbers) >= 6:
            return outline(as_vertices(numbers, "polygon"))
    if box is None:
        raise InputError('it has no "bndbox". Give it one, with xmin, ymin, xmax and ymax.')
    fields = _fields(box)
    left, top, right, bottom = (as_number(fields.get(corner), corner) for corner in CORNERS)
    # VOC counts pixels from 1, and includes both ends. CVAT and detectors write decimals, which are positions.
    if all(fields[corner].isdecimal() for corner in CORNERS):
        left, top = max(left - 1, 0), max(top - 1, 0)
    return Box.of((left, top, right, bottom))
