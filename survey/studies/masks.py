"""Storing a frame's truth, and reading it back."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.files.images.opening import decode_labels, encode_labels
from scoring.rules.frames import FrameSet
from scoring.rules.ground_truth import GroundTruth
from scoring.rules.lesions import Region, Truth
from survey.studies import packed_runs, storage
from survey.studies.models import Annotation, Stimulus


def regions_of(truth: Truth) -> dict[str, Any]:
    """An annotation's fields `lesions` and `specks`."""
    return {"lesions": list(map(asdict, truth.lesions)), "specks": list(map(asdict, truth.specks))}


def from_truth(truth: Truth, warnings: list[str], origin: str, store: storage.Store) -> Annotation:
    """An unsaved annotation, whose label image is stored."""
    return Annotation(
        origin=origin,
        labels=store(encode_labels(truth.labels), ".png") if truth.lesions else "",
        warnings=warnings,
        **regions_of(truth),
    )


class NewFrame(NamedTuple):
    """An unsaved frame, with its reference if it has one, its experts' outlines, and those that the first rests on."""

    stimulus: Stimulus
    reference: Annotation | None
    outlines: Sequence[Annotation] = ()
    rests_on: Sequence[Annotation] = ()


def save_frames(frames: list[NewFrame]) -> None:
    """Insert new frames with their annotations. Call it in a transaction."""
    stimuli = Stimulus.objects.bulk_create([frame.stimulus for frame in frames], 200)
    for frame in frames:
        for annotation in filter(None, [*frame.outlines, frame.reference]):
            annotation.stimulus = frame.stimulus
    Annotation.objects.bulk_create([outline for frame in frames for outline in frame.outlines], 200)
    for frame in frames:
        if frame.reference:
            frame.reference.rests_on = [outline.id for outline in frame.rests_on]
    Annotation.objects.bulk_create([frame.reference for frame in frames if frame.reference], 200)
    for frame in frames:
        frame.stimulus.reference = frame.reference
    Stimulus.objects.bulk_update(stimuli, ["reference"], 200)


def labels_of(annotation: Annotation) -> NDArray[np.uint16]:
    """Each pixel's lesion number, or 0."""
    if annotation.runs:
        return packed_runs.unpack(annotation.runs).to_array()
    if annotation.labels:
        return decode_labels(storage.read(annotation.labels.name))
    return np.zeros((annotation.stimulus.height, annotation.stimulus.width), np.uint16)


def read_labels(frame: Stimulus) -> NDArray[np.integer]:
    """The label image of the frame's reference."""
    return labels_of(frame.truth)


def ground_truth(frames: Sequence[Stimulus]) -> GroundTruth:
    """The lesions of these frames, in their order. A label image is read each time that it is asked for."""
    return GroundTruth(
        FrameSet.build([len(frame.lesions) for frame in frames]),
        lambda at: read_labels(frames[at]),
        lambda at: [Region(**lesion) for lesion in frames[at].lesions],
    )
