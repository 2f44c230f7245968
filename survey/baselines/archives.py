"""Zips of a study's frames, as readers saw them, and of their masks."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pycocotools import mask as coco_masks

from scoring.rules.regions import find_regions
from survey.ai.outside_teams import neutral_frames
from survey.baselines import clip_archives
from survey.baselines.mask_files import mask_png
from survey.baselines.zips import Streamed, csv_bytes
from survey.studies import blanking, masks
from survey.studies.models import Annotation, Stimulus, Study

Entries = Iterator[tuple[str, bytes]]
Masked = Sequence[tuple[Stimulus, Annotation]]


def frames_for_teams(study: Study) -> Entries | Streamed:
    """The frames alone, under neutral names."""
    if study.has_clips:
        return clip_archives.clips_alone(neutral_frames(study))
    return ((f"{name}.jpg", blanking.picture(frame)) for name, frame in neutral_frames(study).items())


def frames_and_masks(study: Study) -> Entries | Streamed:
    """A source that `evaluate` accepts for the study's present masks, with blanks and corrections applied."""
    return as_png([(frame, frame.truth) for frame in study.frames])


def as_png(masked: Masked) -> Entries | Streamed:
    """A source that gives the same lesions and cases when it is imported. A clip comes with its reference."""
    clips = [frame for frame, _ in masked if frame.is_clip]
    return clip_archives.clips_and_truth(clips) if clips else _frames_and_pngs(masked)


def _frames_and_pngs(masked: Masked) -> Entries:
    yield from _frames([frame for frame, _ in masked])
    for frame, annotation in masked:
        # An empty mask takes its size from the frame, which would cost a query.
        annotation.stimulus = frame
        yield f"masks/{frame.name}.png", _mask_png(masks.labels_of(annotation), len(annotation.lesions))


def _mask_png(labels: NDArray[np.uint16], lesions: int) -> bytes:
    """Black and white, unless that would join or split lesions. Then each pixel holds its lesion's number."""
    is_plain = not lesions or np.array_equal(find_regions(labels > 0).labels.to_array(), labels)
    return mask_png(labels, 0 if is_plain else lesions)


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
    rows = [(frame.name, frame.case, frame.modality) for frame in frames]
    yield "frames.csv", csv_bytes([("frame", "case", "modality"), *rows])
