"""An expert's link. It is their only credential, and opening it changes nothing, so mail scanners do no harm."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from scoring.rules.lesions import Truth
from survey.experts.drawings import receipt, save_drawing
from survey.experts.editor import (
    describe_frame,
    editor_languages,
    editor_page,
    editor_texts,
    picture_response,
)
from survey.experts.links import has_ended, neutral_ids
from survey.experts.models import Drawing, Expert
from survey.site.endpoints import Data, Refused, endpoint
from survey.studies import outlines
from survey.studies.catalogues import catalogue
from survey.studies.languages import choose_language, links_to
from survey.studies.models import DEFAULT_LANGUAGES, Annotation, Stimulus

EXPERTS = Expert.objects.select_related("study")


def _working(token: str) -> Expert:
    if has_ended(expert := get_object_or_404(EXPERTS, token=token)):
        raise Refused("ended", "This link has ended.")
    return expert


def _frame(expert: Expert, neutral: str) -> Stimulus:
    return get_object_or_404(expert.study.stimuli, id=neutral_ids(expert).get(neutral))


def _begun(expert: Expert) -> list[str]:
    begun = set(expert.drawings.begun().values_list("stimulus", flat=True))
    return [neutral for neutral, id in neutral_ids(expert).items() if id in begun]


@never_cache
@require_safe
def page(request: HttpRequest, token: str) -> HttpResponse:
    expert = EXPERTS.filter(token=token).first()
    offered = editor_languages(expert.study) if expert else list(DEFAULT_LANGUAGES)
    language = choose_language(request, offered)
    if expert:
        ended = has_ended(expert)
        response = editor_page(
            request,
            "experts/editor.html",
            expert.study,
            f"expert {expert.id}",
            {
                "list": "frames",
                "ended": ended,
                "begun": _begun(expert) if ended else [],
                "texts": editor_texts(expert.study, language),
            },
            name="" if ended else expert.name,
            language=language,
            languages=links_to(expert.study, offered, language),
        )
    else:
        context = {
            "notice": "unknown",
            "language": language,
            "t": {"unknown": catalogue("reader", language)["unknown"]},
        }
        response = render(request, "reader/notice.html", context, status=404)
    response["Referrer-Policy"], response["X-Robots-Tag"] = "no-referrer", "noindex"
    return response


@csrf_exempt
@endpoint
def frames(request: HttpRequest, token: str) -> Data:
    expert = _working(token)
    shown = expert.study.stimuli.exclude(role=Stimulus.Role.OUT).in_bulk()
    drawings = {drawing.stimulus_id: drawing for drawing in expert.drawings.all()}
    listed = [
        describe_frame(shown[id], neutral, f"frames/{neutral}.jpg", f"frames/{neutral}", drawings.get(id))
        for neutral, id in neutral_ids(expert).items()
        if id in shown
    ]
    return receipt(expert.study, "frames", frames=listed)


@require_safe
def picture(request: HttpRequest, token: str, neutral: str) -> HttpResponse:
    expert = get_object_or_404(EXPERTS, token=token)
    if has_ended(expert) or (frame := _frame(expert, neutral)).role == Stimulus.Role.OUT:
        raise Http404
    return picture_response(frame)


@csrf_exempt
@endpoint
def save(request: HttpRequest, token: str, neutral: str) -> Data:
    """Work on a frame that has since been left out is taken too: the frame may be put back."""
    expert = _working(token)

    def answer(drawing: Drawing, truth: Truth | None) -> Annotation | None:
        # Again, now that the study is locked.
        _working(token)
        if truth:
            return outlines.add_expert_outline(drawing.stimulus, expert.name, truth, Annotation.Form.DRAWN)
        if drawing.annotation_id:
            outlines.withdraw_expert_outline(drawing.stimulus, expert.name, expert.created_at)
        return None

    return save_drawing(request, _frame(expert, neutral), answer, expert=expert)
