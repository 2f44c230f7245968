"""Sets of masks that are arrays in memory, read by the same rule as files."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from scoring.errors import InputError
from scoring.rules.centroids import Detector, find_centroids
from scoring.rules.detections import DEFAULT_THRESHOLD, Detections
from scoring.rules.lesions import Truth
from scoring.rules.masks import notes as mask_notes
from scoring.rules.masks.mask import Mask
from scoring.rules.masks.scales import look_stretched
from scoring.rules.masks.stats import stats_of, true_stats
from scoring.rules.masks.tracing import hollow_masks, ready_to_cut, trace
from scoring.rules.masks.values import MaskValues


def as_masks(arrays: Iterable[ArrayLike], name: str) -> list[Mask]:
    # A generator may hand out one buffer again and again.
    copy = True if iter(arrays) is arrays else None
    return [_as_mask(array, f"{name}[{index}]", copy) for index, array in enumerate(arrays)]


def _as_mask(array: ArrayLike, name: str, copy: bool | None) -> Mask:
    values = np.asarray(array)
    if values.ndim == 3 and 1 in (values.shape[0], values.shape[2]):
        values = values[0] if values.shape[0] == 1 else values[..., 0]
    if values.ndim != 2 or not values.size or values.dtype.kind not in "buif":
        channels = " Of several channels, keep only the polyp channel." if values.ndim == 3 else ""
        raise InputError(
            f"{name} has shape {values.shape} and type {values.dtype}. "
            f"Give one (height, width) array of numbers for each frame.{channels}"
        )
    return Mask(name, np.array(values, copy=copy))


def true_lesions(
    given: Sequence[Mask], labels: Sequence[str], instances: bool, fill: bool, as_given: bool
) -> tuple[list[Truth], list[str]]:
    """Each mask's lesions, and notes on how they were read."""
    masks, stats = zip(*map(true_stats, given), strict=True)
    mask_notes.check_values(values := MaskValues(stats, labels), where := "the truths")
    traced = [trace(mask, values.marking(at), instances, fill)[0] for at, mask in enumerate(masks)]
    if not (fill or as_given) and (hollow := [masks[at].name for at in hollow_masks(traced)]):
        raise InputError(f"{mask_notes.hollow_fault(hollow)} {mask_notes.FIX_HOLLOW}")
    touching = [mask.name for mask, one in zip(masks, traced, strict=True) if one.touching]
    return [one.truth for one in traced], mask_notes.value_notes(values, touching, where, hints=True)


def detections(
    masks: Sequence[Mask],
    truths: Sequence[Truth],
    threshold: float,
    labels: Sequence[str],
    instances: bool,
    as_given: bool,
    on_clips: bool = False,
) -> Detections:
    """The points of a model's masks, on the frames of `truths`. Its notes are only those on the masks' values."""
    stats = [stats_of(mask, predicted=True) for mask in masks]
    values = MaskValues(stats, labels, predicted=True, own_threshold=threshold != DEFAULT_THRESHOLD)
    mask_notes.check_values(values, where := "the predictions")
    lesion_free = sum(not truth.lesions for truth in truths)
    if lesion_free and not as_given and look_stretched(stats, values.scale):
        raise InputError(f"{mask_notes.stretched_fault(lesion_free)} {mask_notes.FIX_STRETCHED}")
    detector, touching = Detector(values.scale, threshold, sweep=False, on_clips=on_clips), []
    for at, (mask, truth) in enumerate(zip(masks, truths, strict=True)):
        ready, touches = ready_to_cut(mask, values.marking_unless_soft(at), instances)
        height, width = truth.runs.shape
        detector.add(find_centroids(ready, values.scale, threshold, [threshold]), (width, height))
        touching += [mask.name] * touches
    notes = values.scale.notes + mask_notes.value_notes(values, touching, where, hints=True)
    return replace(detector.detections(), notes=notes)
