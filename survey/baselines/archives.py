"""Zips of a study's frames, as readers saw them, and of their masks."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import Any
from zipfile import ZipFile, ZipInfo

import numpy as np
from django.http import FileResponse
from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo
from pycocotools import mask as coco_masks

from scoring.files.masks.opening import NUMBERED
from scoring.rules.regions import find_regions
from survey.ai.outside_teams import neutral_frames
from survey.results.exports.writers import write_csv
from survey.results.gallery.scene import encoded
from survey.studies import blanking, masks
from survey.studies.models import Annotation, Stimulus, Study
from survey.studies.previews import COLOURS

Entries = Iterator[tuple[str, bytes]]
Masked = Sequence[tuple[Stimulus, Annotation]]


def zip_response(name: str, entries: Iterable[tuple[str, bytes]]) -> FileResponse:
    file = TemporaryFile()  # noqa: SIM115  The response closes it.
    with ZipFile(file, "w") as archive:
        for entry, content in entries:
            # With no date, which could tell frames apart.
            info = ZipInfo(entry)
            info.external_attr = 0o644 << 16
            archive.writestr(info, content)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=name)


def frames_for_teams(study: Study) -> Entries:
    """The frames alone, under neutral names."""
    return ((f"{name}.jpg", blanking.picture(frame)) for name, frame in neutral_frames(study).items())


def frames_and_masks(study: Study) -> Entries:
    """A source that `evaluate` accepts for the study's present masks, with blanks and corrections applied."""
    return as_png([(frame, frame.truth) for frame in study.frames])


def as_png(masked: Masked) -> Entries:
    """A source that gives the same lesions and cases when it is imported."""
    yield from _frames([frame for frame, _ in masked])
    for frame, annotation in masked:
        yield f"masks/{frame.name}.png", _mask_png(masks.labels_of(annotation), len(annotation.lesions))


def _mask_png(labels: NDArray[np.uint16], lesions: int) -> bytes:
    """Black and white, unless that would join or split lesions. Then each pixel holds its lesion's number."""
    if not lesions or np.array_equal(find_regions(labels > 0).labels.to_array(), labels):
        return encoded(Image.fromarray(labels > 0), "PNG")
    image, info = Image.fromarray(labels.astype(np.uint8) if lesions < 255 else labels), PngInfo()
    if image.mode == "L":
        image.putpalette([0, 0, 0, *np.resize(COLOURS, 255 * 3).tolist()])
    info.add_text(*NUMBERED)
    return encoded(image, "PNG", pnginfo=info)


def as_coco(masked: Masked) -> Entries:
    """As `as_png`, with one COCO file in which each lesion is a run-length mask."""
    yield from _frames([frame for frame, _ in masked])
    images = []
    annotations: list[dict[str, Any]] = []
    for number, (frame, annotation) in enumerate(masked, 1):
        images.append(
            {"id": number, "file_name": f"{frame.name}.jpg", "width": frame.width, "height": frame.height}
        )
        for lesion in _coco_lesions(annotation):
            annotations.append({"id": len(annotations) + 1, "image_id": number, **lesion})
    document = {
        "info": {},
        "categories": [{"id": 1, "name": "lesion"}],
        "images": images,
        "annotations": annotations,
    }
    yield "annotations.json", json.dumps(document).encode()


def _coco_lesions(annotation: Annotation) -> Iterator[dict[str, Any]]:
    if not annotation.lesions:
        return
    labels = np.asfortranarray(masks.labels_of(annotation))
    for number, lesion in enumerate(annotation.lesions, 1):
        runs = coco_masks.encode((labels == number).view(np.uint8))
        yield {
            "category_id": 1,
            "iscrowd": 0,
            "area": lesion["area"],
            "bbox": coco_masks.toBbox(runs).tolist(),
            "segmentation": {"size": runs["size"], "counts": runs["counts"].decode()},
        }


def _frames(frames: list[Stimulus]) -> Entries:
    for frame in frames:
        yield f"images/{frame.name}.jpg", blanking.picture(frame)
    with NamedTemporaryFile() as table:
        write_csv(
            Path(table.name), [("frame", "case", "modality"), *((f.name, f.case, f.modality) for f in frames)]
        )
        yield "frames.csv", table.read()
