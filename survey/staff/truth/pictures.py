"""A frame's picture, plain or with its experts' outlines."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from survey.experts.editor import picture_response
from survey.results.gallery.expert_lines import Shape, styles_of
from survey.results.gallery.overlay import picture_at
from survey.results.gallery.scene import Scene, data_url
from survey.staff.access import frames_only, study_view
from survey.studies import masks
from survey.studies.models import Annotation, Stimulus, Study
from survey.studies.outlines import expert_names

CARD_WIDTH = 640
# A letter's height on a card, as a share of the frame's width.
CARD_LETTER = 0.042


def lines_of(frame: Stimulus, outlines: Iterable[Annotation]) -> list[dict[str, Any]]:
    """What `staff/truth/lines.html` draws, in the order of the experts' letters."""
    by_expert, lines = {outline.author: outline for outline in outlines}, []
    for name, style in styles_of(expert_names(frame.study)).items():
        if outline := by_expert.get(name):
            shape = Shape.of(masks.labels_of(outline))
            places = shape.letter_places(style, (frame.width, frame.height))
            lines.append({"outline": outline, "style": style, "shape": shape, "places": places})
    return lines


@study_view
def picture(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    return picture_response(get_object_or_404(study.stimuli, id=frame))


@study_view
@frames_only
def card(request: HttpRequest, study: Study, frame: int) -> HttpResponse:
    found = get_object_or_404(study.stimuli, id=frame)
    context = {
        "frame": found,
        "picture": data_url(Scene(picture_at(found, CARD_WIDTH)).jpeg(), "image/jpeg"),
        "lines": lines_of(found, found.annotations.current_outlines(study.id)),
        "letter": max(1, round(CARD_LETTER * found.width)),
    }
    response = render(request, "staff/truth/card.svg", context, "image/svg+xml")
    response["Content-Security-Policy"] = "default-src 'none'; img-src data:"
    return response
