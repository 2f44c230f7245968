"""A teaching trial's lesions and points, judged as the results would judge them."""

import json
import threading
from typing import Any

import numpy as np
from cachetools import LRUCache, TTLCache, cached

from scoring.rules.clips.matching import match_clip_points
from scoring.rules.contours import lesion_contours, simplified
from scoring.rules.counts import Counts, count
from scoring.rules.frames import FrameSet
from scoring.rules.matching import match_points
from scoring.rules.points import Points, point_fields
from scoring.rules.tolerance import Tolerances
from survey.readings.calibration import click_errors, runs_of
from survey.readings.models import Trial
from survey.studies.clips import read_outlines, read_tracks
from survey.studies.masks import read_labels
from survey.studies.models import Condition, Stimulus, Study

Data = dict[str, Any]

# The tolerances move a little with each newcomer's calibration, and a hall cannot wait for them on every frame.
TOLERANCES_KEPT_SECONDS = 60


@cached(TTLCache(32, TOLERANCES_KEPT_SECONDS), lambda study: study.calibration_token, threading.Lock())
def _tolerances(study: Study) -> Tolerances:
    return Tolerances(click_errors(run) for run in runs_of(study).filter(reason=""))


@cached(LRUCache(500), lambda frame: frame.truth.labels.name, threading.Lock())
def _outlines(frame: Stimulus) -> list[Any]:
    return [[simplified(ring).tolist() for ring in rings] for rings in lesion_contours(read_labels(frame))]


def _counts(trial: Trial, lesions: int) -> Counts:
    stimulus, zeros = trial.stimulus, np.zeros(len(trial.points), np.intp)
    given = np.array(trial.points).reshape(-1, 3 if stimulus.is_clip else 2)
    if stimulus.is_clip:
        frames = FrameSet.build([lesions], timings=[stimulus.timing])
        points = Points(zeros, zeros, given[:, :2], given[:, 2].astype(np.intp))
        matches = match_clip_points(frames, lambda _: read_tracks(stimulus), points)
    else:
        frames, points = FrameSet.build([lesions]), Points(zeros, zeros, given)
        matches = match_points(frames, lambda _: read_labels(stimulus), points)
    tolerance = _tolerances(stimulus.study).for_frame(trial.device, stimulus.width)
    return count(frames, np.ones((1, 1), bool), points, matches, tolerance)


def judged(trial: Trial, condition: Condition) -> Data:
    """A frame's lesions hold their outlines. A clip's hold their `spans`, and `outlines` are by video frame."""
    stimulus = trial.stimulus
    lesions = stimulus.lesions if stimulus.reference else []
    found = [False if condition.takes_points else None] * len(lesions)
    points: list[Data] = [*map(point_fields, trial.points)]
    if points:
        counts = _counts(trial, len(lesions))
        found = counts.found[0].tolist()
        for point, hit, alarm in zip(points, counts.hit.tolist(), counts.alarm.tolist(), strict=True):
            point |= {"hit": hit, "alarm": alarm} if stimulus.is_clip else {"hit": hit}
    if stimulus.is_clip:
        shapes = [{"spans": lesion["spans"]} for lesion in lesions]
        more = {"outlines": json.loads(read_outlines(stimulus))}
    else:
        shapes, more = [{"outline": rings} for rings in (_outlines(stimulus) if lesions else [])], {}
    return {
        "lesions": [{"found": one, **shape} for one, shape in zip(found, shapes, strict=True)],
        "points": points,
        **more,
    }
