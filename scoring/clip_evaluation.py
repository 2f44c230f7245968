"""Scoring a model on clips that are arrays in memory."""

import logging
import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scoring.errors import InputError
from scoring.evaluation import as_arguments, count_on_clips, mean_reaction, model_metrics
from scoring.files.clips.identities import ClipMarks, identify
from scoring.files.details import Detail
from scoring.rules.clips.linking import LINKED, Sighting
from scoring.rules.clips.reactions import reactions
from scoring.rules.clips.rectangles import rectangles_of
from scoring.rules.clips.timing import Timing
from scoring.rules.clips.tracks import Tracks
from scoring.rules.clips.video_frames import VideoFrames
from scoring.rules.detections import DEFAULT_THRESHOLD, check_threshold
from scoring.rules.frames import FrameSet, case_name
from scoring.rules.lesions import Truth
from scoring.rules.masks.arrays import as_masks, detections, true_lesions
from scoring.rules.masks.label_checks import sharing_labels
from scoring.rules.masks.mask import Mask

log = logging.getLogger(__name__)


def score_model_on_clips(
    truths: Iterable[Iterable[ArrayLike]],
    predictions: Iterable[Iterable[ArrayLike]],
    fps: float | Iterable[float],
    cases: Iterable[object] | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    *,
    labels: Iterable[int] = (),
    instances: bool = False,
    fill: bool = False,
    as_given: bool = False,
) -> dict[str, Any]:
    """As `score_model`, with a (video frames, height, width) array for each clip, and one `fps` or one for each.

    With `instances`, a true mask's values are the lesions' ids through its clip. To the metrics it adds
    `alarms_per_minute`, `mean_reaction_5s`, and `reaction_times`: each lesion's seconds, or None for a miss.

    >>> truths = np.zeros((2, 50, 64, 64), bool)
    >>> truths[0, 10:40, 10:30, 10:30] = True
    >>> predictions = np.zeros((2, 50, 32, 32), bool)
    >>> predictions[0, 15:, 8:12, 8:12] = predictions[1, :, :4, :4] = True
    >>> scores = score_model_on_clips(truths, predictions, fps=25)
    >>> scores["tp"], scores["fp"], scores["alarms_per_minute"], scores["reaction_times"]
    (1, 2, 30.0, [0.2])
    """
    check_threshold(threshold)
    true, predicted = _as_clips(truths, "truths"), _as_clips(predictions, "predictions")
    rates = list(fps) if isinstance(fps, Iterable) else [fps] * len(true)
    keys = [""] * len(true) if cases is None else [case_name(case) for case in cases]
    for what, given in (("predictions", predicted), ("rates in fps", rates), ("cases", keys)):
        if len(given) != len(true) or not true:
            raise InputError(f"There are {len(true)} truths and {len(given)} {what}. Give one per clip.")
    timings = [_timing(at, *own) for at, own in enumerate(zip(true, predicted, rates, strict=True))]
    video = VideoFrames([f"truths[{at}]" for at in range(len(true))], [own[0].size for own in true], timings)
    typed = [str(label) for label in labels]
    try:
        with sharing_labels(typed):
            regions, notes = true_lesions(
                [one for own in true for one in own], typed, instances, fill, as_given
            )
            masks = [one for own in predicted for one in own]
            found = detections(masks, regions, threshold, typed, instances, as_given, on_clips=True)
    except InputError as error:
        raise InputError(as_arguments(str(error))) from None
    for note in notes + found.notes:
        log.warning(as_arguments(note))
    tracks = [
        _tracks(name, own, regions[first:stop], instances, as_given)
        for name, own, (first, stop) in zip(video.clips, true, pairwise(video.offsets), strict=True)
    ]
    clips = FrameSet.build([own.count for own in tracks], keys, timings=timings)
    points = video.points(found.frame, found.xy)
    matches, counts = count_on_clips(clips, tracks.__getitem__, points)
    (seconds,) = reactions(
        clips, [one for own in tracks for one in own.lesions()], points, matches, counts
    ).seconds
    times = [None if math.isnan(time) else round(time, 6) for time in seconds.tolist()]
    return {**model_metrics(clips, counts), **mean_reaction(seconds), "reaction_times": times}


def _as_clips(given: Iterable[Iterable[ArrayLike]], name: str) -> list[list[Mask]]:
    try:
        return [as_masks(clip, f"{name}[{at}]") for at, clip in enumerate(given)]
    except TypeError:
        raise InputError(f"Give {name} as a (video frames, height, width) array for each clip.") from None


def _timing(at: int, true: list[Mask], predicted: list[Mask], fps: float) -> Timing:
    if not true or len(true) != len(predicted) or len({mask.size for mask in true}) > 1:
        raise InputError(
            f"truths[{at}] has {len(true)} masks, and predictions[{at}] has {len(predicted)}. "
            "Give one of each for every video frame, with the true ones all of one size."
        )
    if isinstance(fps, str) or not 0 < fps < math.inf:
        raise InputError(f"fps is {fps!r}. Give the video frames a second, such as 25.")
    return Timing(len(true), len(true) / fps)


def _tracks(name: str, masks: list[Mask], truths: Sequence[Truth], instances: bool, as_given: bool) -> Tracks:
    sightings = []
    for video_frame, (mask, truth) in enumerate(zip(masks, truths, strict=True)):
        rectangles = rectangles_of(truth.runs)
        for number in np.unique(truth.runs.numbers):
            own = rectangles[truth.runs.numbers == number]
            label = str(mask.values[own[0, 1], own[0, 0]]) if instances else ""
            sightings.append(Sighting(video_frame, own, label))
    marks = ClipMarks(name, "mask", sightings, has_ids=instances)
    tracks, identities, _ = identify(name, masks[0].size, len(masks), marks, Detail())
    if identities == LINKED and not as_given:
        raise InputError(
            f"{name} shows several regions at once. Give each lesion a value of its own, with instances=True. "
            f"To take the {tracks.count} that linking them by overlap gives, set as_given=True."
        )
    return tracks
