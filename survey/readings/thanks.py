"""The researcher's own thanks. It may link to a certificate, so no page holds it before every answer is stored."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from survey.readings.images import PRIVATE
from survey.readings.models import Participant
from survey.readings.schedule import schedule_of
from survey.site.filters import markdown
from survey.studies.frozen import cached_once_opened
from survey.studies.models import Question, Study
from survey.studies.texts import main_language, page_texts


@cached_once_opened
def own_thanks(study: Study, language: str) -> str:
    """As HTML, or "" if there is none. Those who read in a language that lacks it get the main one's as well."""
    written = [one for one in (language, main_language(study)) if "thanks" in study.texts.get(one, {})]
    shown = dict.fromkeys([language, written[0]] if written else [])
    return "".join(markdown(page_texts(study, one)["study"]["thanks"]) for one in shown)


def has_finished(person: Participant) -> bool:
    """Every round, and any questions after them."""
    after = person.study.questions.filter(stage=Question.Stage.AFTER)
    is_due = not person.answered_after and any(question.applies(person.answers) for question in after)
    return not (is_due or person.readings.filter(completed_at=None).exists())


@require_safe
def thanks(request: HttpRequest, token: str) -> HttpResponse:
    schedule = schedule_of(token)
    working = Participant.objects.select_related("study").filter(invitation__revoked=False)
    if not has_finished(person := get_object_or_404(working, id=schedule.participant)):
        raise Http404
    return JsonResponse({"html": own_thanks(person.study, schedule.language_for(request))}, headers=PRIVATE)
