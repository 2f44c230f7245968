"""The page behind the opt-out link."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from survey.recruiting import optouts
from survey.recruiting.mail_templates import mail_languages, mail_texts
from survey.studies.catalogues import catalogue
from survey.studies.languages import choose_language
from survey.studies.models import DEFAULT_LANGUAGES
from survey.studies.texts import page_texts
from survey.studies.translations import translation_of


@csrf_exempt
@never_cache
def opt_out(request: HttpRequest, token: str) -> HttpResponse:
    """Opt out on a ticked box, or a mail program's one-click request (RFC 8058). A scanner sends neither."""
    study, mark = optouts.read_token(token)
    contact = study.contacts.filter(fingerprint=mark).first() if study else None
    offered = (
        mail_languages(study, dict.fromkeys([*study.languages, "en"])) if study else list(DEFAULT_LANGUAGES)
    )
    language = choose_language(request, offered, contact.language if contact else None)
    words = mail_texts(translation_of(study, language)) if study else catalogue("mail", language)
    step = "unknown"
    if study:
        if request.POST.get("sure") == "yes" or request.POST.get("List-Unsubscribe") == "One-Click":
            optouts.opt_out(study, mark)
        step = "done" if study.opt_outs.filter(fingerprint=mark).exists() else "ask"
    context = {
        "study": study,
        "language": language,
        "t": study and page_texts(study, language),
        "words": words["opt_out"][step],
    }
    response = render(request, "recruiting/opt_out.html", context, status=200 if study else 404)
    response["Referrer-Policy"] = "no-referrer"
    response["X-Robots-Tag"] = "noindex"
    return response
