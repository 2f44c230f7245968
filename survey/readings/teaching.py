"""The feedback on a teaching frame. It is the only truth that a reader gets while they can still be scored."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from survey.readings.frame_answers import Given
from survey.readings.images import PRIVATE
from survey.readings.judging import judged
from survey.readings.models import Trial
from survey.readings.schedule import Schedule, schedule_of
from survey.readings.state import state_of
from survey.readings.text_versions import version_in
from survey.studies.blanking import picture
from survey.studies.diagnoses import diagnosis_labels
from survey.studies.models import Condition, Stimulus
from survey.studies.texts import translated
from survey.studies.versions import EXPLANATION, Corrected, read_corrected

Data = dict[str, Any]


def _diagnosis(trial: Trial, condition: Condition, language: str, corrected: Corrected) -> Data | None:
    if not condition.diagnosis_column:
        return None
    labels = diagnosis_labels(condition, language, corrected)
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
    corrected = read_corrected(schedule.study, version_in(request))
    explanation = {**frame.explanation, **corrected.get(EXPLANATION.format(frame.id), {})}
    reply = {
        "width": frame.width,
        "height": frame.height,
        **judged(trial, condition),
        "diagnosis": _diagnosis(trial, condition, language, corrected),
        "explanation": translated(explanation, language),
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
