"""Saving a drawing: once, and never over work that its sender has not seen."""

from collections.abc import Callable
from typing import Any

import numpy as np
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from numpy.typing import NDArray
from rest_framework.exceptions import ValidationError

from scoring.errors import InputError
from scoring.rules.lesions import Truth
from scoring.rules.outlines import CLEAR, Stroke, apply_strokes
from survey.experts.models import Drawing
from survey.experts.serializers import DrawingIn
from survey.site.endpoints import Data, Refused, valid_body
from survey.studies.models import Annotation, Revision, Stimulus, Study

# Stores a frame's answer, or takes it back if there is no truth. It gets the drawing as it was before.
Answer = Callable[[Drawing, Truth | None], Annotation | None]


def receipt(study: Study, name: str, **more: Any) -> Data:
    """`erasure` changes with each new blank, so that the editor drops the pictures that it has fetched."""
    return {"receipt": name, "erasure": Revision.objects.get(study=study).last_erasure, **more}


def describe_drawing(drawing: Drawing | None) -> Data:
    """A drawing as the editor is told of it. Once a correction is in use, the next starts afresh."""
    if not drawing or (drawing.start and drawing.annotation_id):
        return {"key": drawing.key if drawing else "", "strokes": [], "done": False}
    return {"key": drawing.key, "strokes": drawing.strokes, "done": bool(drawing.annotation_id)}


def save_drawing(
    request: HttpRequest,
    frame: Stimulus,
    answer: Answer,
    labels: Callable[[], NDArray[np.integer]] | None = None,
    **whose: Any,
) -> Data:
    """Store the request's drawing, and give its receipt. `labels` gives the lesions that it starts from."""
    sent, truth = valid_body(DrawingIn, request), None
    if sent["done"]:
        truth = _truth(
            labels() if labels else np.zeros((frame.height, frame.width), np.uint16), sent["strokes"]
        )
    return keep_drawing(frame, sent, lambda drawing: answer(drawing, truth), **whose)


def keep_drawing(
    frame: Stimulus, sent: Data, answer: Callable[[Drawing], Annotation | None], **whose: Any
) -> Data:
    """Store a checked save unless it is a repeat, and give its receipt."""
    with transaction.atomic():
        frame = get_object_or_404(frame.study.lock().stimuli, id=frame.id)
        drawing = frame.drawings.filter(**whose).first() or Drawing(stimulus=frame, **whose)
        if drawing.key != sent["key"]:
            if drawing.key != sent["after"]:
                raise Refused("changed", "It was changed elsewhere.", drawing=describe_drawing(drawing))
            drawing.annotation = answer(drawing)
            drawing.key, drawing.strokes, drawing.saved_at = sent["key"], sent["strokes"], timezone.now()
            drawing.save()
    return receipt(frame.study, f"drawing-{sent['key']}")


def _truth(labels: NDArray[np.integer], strokes: list[Stroke]) -> Truth:
    try:
        truth = apply_strokes(labels, strokes)
    except InputError as error:
        raise ValidationError(str(error)) from None
    if not truth.lesions and not (strokes and strokes[-1]["kind"] == CLEAR):
        raise ValidationError('These strokes leave no lesion. For "no lesion", end them with clear.')
    return truth
