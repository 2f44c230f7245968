"""A frame's truth: storing it, and correcting it with a preview and an undo."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.files.images import decode_labels, encode_labels
from scoring.files.true_masks import read_mask
from scoring.rules.frames import FrameSet
from scoring.rules.ground_truth import GroundTruth
from scoring.rules.lesions import Truth
from survey.site.text import plural
from survey.studies import audit, storage
from survey.studies.models import Annotation, Stimulus

GONE = "That mask has been used, replaced or discarded since this page was shown. Nothing was changed."


def from_truth(truth: Truth, warnings: list[str], origin: str, store: storage.Store) -> Annotation:
    """An unsaved annotation, whose label image is stored."""
    return Annotation(
        origin=origin,
        labels=store(encode_labels(truth.labels), ".png") if truth.lesions else "",
        lesions=[asdict(lesion) for lesion in truth.lesions],
        specks=[asdict(speck) for speck in truth.specks],
        warnings=warnings,
    )


class NewFrame(NamedTuple):
    """An unsaved frame, with its reference if it has one, and its experts' outlines."""

    stimulus: Stimulus
    reference: Annotation | None
    outlines: Sequence[Annotation] = ()


def save_frames(frames: list[NewFrame]) -> None:
    """Insert new frames with their annotations. Call it in a transaction."""
    stimuli, annotations = Stimulus.objects.bulk_create([frame.stimulus for frame in frames], 200), []
    for stimulus, reference, outlines in frames:
        for annotation in filter(None, [*outlines, reference]):
            annotation.stimulus = stimulus
            annotations.append(annotation)
    Annotation.objects.bulk_create(annotations, 200)
    for stimulus, reference, _ in frames:
        stimulus.reference = reference
    Stimulus.objects.bulk_update(stimuli, ["reference"], 200)


def read_labels(frame: Stimulus) -> NDArray[np.integer]:
    """Each pixel's lesion number, or 0. Only a frame with a lesion has them."""
    return decode_labels(storage.read(frame.truth.labels.name))


def ground_truth(frames: Sequence[Stimulus]) -> GroundTruth:
    """The lesions of these frames, in their order. A label image is read each time that it is asked for."""
    return GroundTruth(
        FrameSet.build([len(frame.lesions) for frame in frames]), lambda at: read_labels(frames[at])
    )


def propose(frame: Stimulus, path: Path, name: str, actor: object) -> Annotation:
    """Nothing is scored by the proposal until it is accepted. It replaces an earlier proposal."""
    warnings: list[str] = []
    truth = read_mask(path, (frame.width, frame.height), name, warnings)
    with storage.storing("frames") as store:
        proposal = from_truth(truth, warnings, Annotation.Origin.CORRECTION, store)
        proposal.stimulus, proposal.author, proposal.proposed = frame, str(actor), True
        with transaction.atomic():
            frame.study.lock()
            frame.annotations.filter(proposed=True).delete()
            proposal.save()
    return proposal


@transaction.atomic
def discard(frame: Stimulus, proposal: int) -> None:
    frame.study.lock()
    if not frame.annotations.filter(id=proposal, proposed=True).delete()[0]:
        raise InputError(GONE)


@transaction.atomic
def accept(frame: Stimulus, proposal: int, actor: object) -> None:
    frame = _locked(frame)
    if not frame.annotations.filter(id=proposal, proposed=True).update(proposed=False, previous=frame.truth):
        raise InputError(GONE)
    _set_reference(frame, proposal, "Corrected", actor)


@transaction.atomic
def undo(frame: Stimulus, correction: int, actor: object) -> None:
    """Go back to the reference before this correction, if it is still the present one."""
    frame = _locked(frame)
    if frame.reference_id != correction or not frame.truth.previous_id:
        raise InputError(GONE)
    _set_reference(frame, frame.truth.previous_id, "Restored", actor)


def _locked(frame: Stimulus) -> Stimulus:
    return frame.study.lock().stimuli.get(id=frame.id)


def _set_reference(frame: Stimulus, annotation: int, verb: str, actor: object) -> None:
    before, frame.reference = len(frame.lesions), frame.annotations.get(id=annotation)
    frame.save(update_fields=["reference"])
    change = f"{plural(before, 'lesion')} before, {len(frame.lesions)} now"
    audit.record_change(frame.study, actor, f"{verb} the mask of {frame}: {change}")
