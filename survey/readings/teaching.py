"""The feedback on a teaching frame. It is the only truth that a reader gets while they can still be scored."""

import threading
from typing import Any

import numpy as np
from cachetools import LRUCache, TTLCache, cached
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from scoring.rules.contours import lesion_contours, simplified
from scoring.rules.counts import count
from scoring.rules.frames import FrameSet
from scoring.rules.matching import match_points
from scoring.rules.points import Points
from scoring.rules.tolerance import Tolerances
from survey.readings.calibration import click_errors, runs_of
from survey.readings.frame_answers import Given
from survey.readings.images import PRIVATE
from survey.readings.models import Trial
from survey.readings.schedule import Schedule, schedule_of
from survey.readings.state import state_of
from survey.studies.blanking import picture
from survey.studies.diagnoses import diagnosis_labels
from survey.studies.masks import read_labels
from survey.studies.models import Condition, Stimulus, Study
from survey.studies.texts import translated

Data = dict[str, Any]

# The tolerances move a little with each newcomer's calibration, and a hall cannot wait for them on every frame.
TOLERANCES_KEPT_SECONDS = 60


@cached(TTLCache(32, TOLERANCES_KEPT_SECONDS), lambda study: study.calibration_token, threading.Lock())
def _tolerances(study: Study) -> Tolerances:
    return Tolerances(click_errors(run) for run in runs_of(study).filter(reason=""))


@cached(LRUCache(500), lambda frame: frame.truth.labels.name, threading.Lock())
def _outlines(frame: Stimulus) -> list[Any]:
    return [[simplified(ring).tolist() for ring in rings] for rings in lesion_contours(read_labels(frame))]


def _marks(trial: Trial, condition: Condition) -> Data:
    """The lesions and the reader's points, judged as the results would judge them."""
    frame = trial.stimulus
    outlines = _outlines(frame) if frame.reference and frame.lesions else []
    found, hits = [False if condition.takes_points else None] * len(outlines), []
    if trial.points:
        frames, zeros = FrameSet.build([len(outlines)]), np.zeros(len(trial.points), np.intp)
        points = Points(zeros, zeros, np.array(trial.points))
        matches = match_points(frames, lambda _: read_labels(frame), points)
        tolerance = _tolerances(frame.study).for_frame(trial.device, frame.width)
        counts = count(frames, np.ones((1, 1), bool), points, matches, tolerance)
        found, hits = counts.found[0].tolist(), counts.hit.tolist()
    return {
        "lesions": [{"found": one, "outline": rings} for one, rings in zip(found, outlines, strict=True)],
        "points": [{"x": x, "y": y, "hit": hit} for (x, y), hit in zip(trial.points, hits, strict=True)],
    }


def _diagnosis(trial: Trial, condition: Condition, language: str) -> Data | None:
    if not condition.diagnosis_column:
        return None
    labels = diagnosis_labels(condition, language)
    truth = trial.stimulus.metadata.get(condition.diagnosis_column, "")
    given: Any = Given.of(trial.answers).diagnosis
    return {"truth": labels.get(truth, truth), "given": labels.get(given, given), "right": given == truth}


def _teaching_trial(schedule: Schedule, position: int) -> Trial:
    """Http404 unless the position is a teaching frame's, and its answer is stored."""
    part, number, *_ = schedule.slot(position)
    if state_of(schedule).released or not part.condition.is_teaching:
        raise Http404
    # A pilot's teaching frame may since have become one that others are scored on.
    trials = Trial.objects.filter(stimulus__role=Stimulus.Role.TEACHING)
    return get_object_or_404(
        trials.select_related("stimulus__reference"), reading=part.reading, position=number
    )


@require_safe
def feedback(request: HttpRequest, token: str, position: int) -> HttpResponse:
    schedule = schedule_of(token)
    trial, condition = _teaching_trial(schedule, position), schedule.slot(position).part.condition
    frame, language = trial.stimulus, schedule.language_for(request)
    reply = {
        "width": frame.width,
        "height": frame.height,
        **_marks(trial, condition),
        "diagnosis": _diagnosis(trial, condition, language),
        "explanation": translated(frame.explanation, language),
    }
    return JsonResponse(reply, headers=PRIVATE)


def taught(schedule: Schedule, position: int) -> Stimulus:
    return _teaching_trial(schedule, position).stimulus


@require_safe
def frame(request: HttpRequest, token: str, position: int) -> HttpResponse:
    stimulus = taught(schedule_of(token), position)
    if stimulus.is_clip:
        raise Http404
    return HttpResponse(picture(stimulus), "image/jpeg", headers=PRIVATE)
