"""The reader's pages. Opening a link changes nothing, so mail scanners do no harm."""

from typing import Any

from django.core.signing import BadSignature, Signer
from django.db.models import prefetch_related_objects
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from scoring.rules.calibration import DEVICES
from survey.readings import withdrawal
from survey.readings.answers import MAX_OTHER, MAX_TEXT
from survey.readings.drawn_images import begin_practice_clip
from survey.readings.lookahead import lookahead
from survey.readings.models import Invitation, Reading
from survey.readings.open_links import at_cap
from survey.readings.progress import practice_frames, storage_key, usual_aspect
from survey.readings.question_display import displayed
from survey.readings.thanks import own_thanks
from survey.readings.timeline import calibration_timeline, progress_with_timeline
from survey.readings.tokens import find_channel
from survey.studies.catalogues import catalogue
from survey.studies.designs import ARMS
from survey.studies.frozen import cached_once_opened
from survey.studies.languages import choose_language, links_to
from survey.studies.models import DEFAULT_LANGUAGES, Design, Question, Study
from survey.studies.questions import asked
from survey.studies.texts import offered_languages, page_texts
from survey.studies.versions import corrected_in

# The screens that come before a design's rounds. To a reader, a second look is one round.
ROUND_SCREENS = {design: arms[0] for design, arms in ARMS.items()} | {
    Design.SINGLE: [],
    Design.SECOND_LOOK: [Design.SECOND_LOOK],
}


def language_of(request: HttpRequest, study: Study | None, reading: Reading | None = None) -> str:
    offered = offered_languages(study) if study else list(DEFAULT_LANGUAGES)
    return choose_language(request, offered, reading.participant.language if reading else None)


def render_page(template: str, study: Study | None, language: str, **context: Any) -> str:
    texts = context.get("t") or (page_texts(study, language) if study else catalogue("reader", language))
    context |= {"study": study, "language": language, "t": texts}
    if "config" in context:
        context["config"] |= {"language": language, "texts": texts["live"]}
    return render_to_string(f"reader/{template}.html", context)


def private_response(html: str, status: int = 200) -> HttpResponse:
    return HttpResponse(
        html, status=status, headers={"Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex"}
    )


def _notice(
    request: HttpRequest, name: str, study: Study | None = None, status: int = 200, **context: Any
) -> HttpResponse:
    return private_response(
        render_page("notice", study, language_of(request, study), notice=name, **context), status
    )


def _unknown(request: HttpRequest) -> HttpResponse:
    return _notice(request, "unknown", status=404)


def _why_not_open(study: Study) -> str:
    return "draft" if study.state == Study.State.DRAFT else "closed"


def _next_reader_path(study: Study) -> str:
    """It names the study if that has languages of its own. The signature keeps others' titles from being guessed."""
    is_usual = set(study.languages) <= set(DEFAULT_LANGUAGES)
    return reverse(
        "reader:next", query={} if is_usual else {"study": Signer(salt="next").sign(str(study.id))}
    )


def link_config(invitation: Invitation) -> dict[str, Any]:
    """`nextReader` is where this browser goes when it is handed over: the address by which this reader came."""
    channel = invitation.channel
    address = reverse("reader:open", args=[channel.token], query=invitation.field_values) if channel else ""
    return {
        "storageKey": storage_key(invitation.token),
        "nextReader": address or _next_reader_path(invitation.study),
    }


def _is_samsung(request: HttpRequest) -> bool:
    """Samsung Internet's dark mode can filter the frames, so its users get a warning."""
    return "SamsungBrowser" in request.META.get("HTTP_USER_AGENT", "")


def _known(study: Study, token: str, language: str) -> dict[str, Any]:
    """Once the results are released, the page only sends what waits in it, and goes on to the reader's own."""
    known = progress_with_timeline(token, language, corrected_in(study, study.version))
    return known | {"timeline": [{"type": "result"}]} if known["released"] else known


def _page_html(
    study: Study, token: str, language: str, is_samsung: bool, reading: Reading | None = None, **config: Any
) -> str:
    prefetch_related_objects([study], "conditions")
    texts = page_texts(study, language)
    questions = [displayed(question, language, texts["questions"]) for question in asked(study)]
    task, calibration_only = study.condition, "timeline" in config
    has_clips = study.has_clips and not calibration_only
    is_extended = has_clips or not (calibration_only or task.is_the_papers)
    if has_clips and not practice_frames(study.id):
        begin_practice_clip()
    bundle = "clips" if has_clips else "designs"
    clip_seconds = list(filter(None, study.stimuli.values_list("seconds", flat=True) if has_clips else []))
    html = render_page(
        "page",
        study,
        language,
        t=texts,
        is_samsung=is_samsung,
        questions={
            stage: [one for one in questions if one["question"].stage == stage]
            for stage in Question.Stage.values
        },
        screens=any(one["question"].screens_out for one in questions),
        max_text=MAX_TEXT,
        max_other=MAX_OTHER,
        devices=[(value, texts["device"][value]) for value in DEVICES],
        languages=links_to(study, offered_languages(study), language),
        calibration_only=calibration_only,
        is_extended=is_extended,
        script=f"{bundle}.js" if is_extended else "main.js",
        styles=f"{bundle}.css" if is_extended else "reader.css",
        task=task,
        prompt_style=max(one.prompts for one in study.conditions.all()),
        rounds=ROUND_SCREENS[study.design],
        config={
            "storageKey": storage_key(token),
            "lookahead": lookahead(clip_seconds, study.design == Design.SECOND_LOOK),
            "clips": has_clips,
            "aspect": usual_aspect(study),
            "reading": reading and _known(study, token, language),
            "version": study.version,
            "ownThanks": bool(own_thanks(study, language)) and not calibration_only,
            **config,
        },
    )
    # A correction that came between these queries would leave the page with parts of two versions.
    if corrected := Study.objects.filter(id=study.id, version__gt=study.version).first():
        return _page_html(corrected, token, language, is_samsung, reading, **config)
    return html


def _page(
    request: HttpRequest, study: Study, token: str, reading: Reading | None = None, **config: Any
) -> HttpResponse:
    language = language_of(request, study, reading)
    return private_response(_page_html(study, token, language, _is_samsung(request), reading, **config))


@cached_once_opened
def _open_page_html(study: Study, token: str, language: str, is_samsung: bool) -> str:
    """It holds nothing of any one reader, and a whole hall asks for it."""
    link = reverse("reader:open", args=[token])
    return _page_html(study, token, language, is_samsung, openLink=True, nextReader=link)


def _reading(token: str) -> Reading | None:
    readings = Reading.objects.select_related("participant")
    return readings.filter(participant__invitation__token=token).first()


@csrf_exempt
@never_cache
def page(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.objects.select_related("study", "channel").filter(token=token).first()
    if not invitation:
        return _unknown(request)
    study, reading = invitation.study, _reading(token)
    config = link_config(invitation)
    if invitation.withdrawn_at:
        return _notice(request, "withdrawn", study, config=config | {"withdrawn": True})
    if invitation.screened_out_by:
        config |= {"pilot": invitation.pilot}
        return private_response(
            render_page("screened_out", study, language_of(request, study), config=config)
        )
    if invitation.revoked:
        return _notice(request, "revoked", study, may_withdraw=bool(reading), config=config)
    if not (reading or invitation.pilot or study.is_open):
        return _notice(request, _why_not_open(study), study)
    return _page(request, study, token, reading, pilot=invitation.pilot, **config)


def next_reader(request: HttpRequest) -> HttpResponse:
    try:
        study = Study.objects.filter(id=Signer(salt="next").unsign(request.GET.get("study", ""))).first()
    except BadSignature:
        study = None
    return _notice(request, "next_reader", study)


@csrf_exempt
@never_cache
def open_page(request: HttpRequest, token: str) -> HttpResponse:
    try:
        channel = find_channel(token)
    except Http404:
        return _unknown(request)
    study = channel.study
    if channel.revoked:
        notice = "revoked"
    elif not study.is_open:
        notice = _why_not_open(study)
    elif at_cap(channel):
        notice = "capped"
    else:
        return private_response(
            _open_page_html(study, token, language_of(request, study), _is_samsung(request))
        )
    return _notice(request, notice, study, config={"storageKey": storage_key(token), "openLink": True})


@csrf_exempt
@never_cache
def calibration_page(request: HttpRequest, token: str) -> HttpResponse:
    study = Study.objects.filter(calibration_token=token).first()
    if not study:
        return _unknown(request)
    if study.state == Study.State.CLOSED:
        return _notice(request, "closed", study)
    if not study.calibrates:
        return _notice(request, "no_calibration", study)
    return _page(request, study, token, timeline=calibration_timeline())


@csrf_exempt
@never_cache
def withdraw(request: HttpRequest, token: str) -> HttpResponse:
    """The box must be ticked, which a scanner that submits forms does not do."""
    reading = _reading(token)
    if not (reading and (invitation := reading.participant.invitation)):
        return redirect("./")
    if request.POST.get("sure") != "yes":
        language = language_of(request, reading.study, reading)
        return private_response(
            render_page("withdraw", reading.study, language, config=link_config(invitation))
        )
    withdrawal.withdraw(invitation)
    return redirect(f"./?lang={reading.participant.language}")
