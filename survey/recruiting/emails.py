"""Building the email that one contact gets."""

import re
from email.utils import make_msgid, parseaddr
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives
from django.db.models import F
from django.template.loader import render_to_string

from survey.recruiting.mail_templates import mail_texts, templates_of
from survey.recruiting.models import NOTICES, Contact, Kind, Mailing
from survey.recruiting.optouts import opt_out_path
from survey.studies.duration import sittings
from survey.studies.models import Study
from survey.studies.placeholders import fill
from survey.studies.texts import megabytes, page_texts
from survey.studies.translations import translation_of


def _placeholder_values(study: Study, kind: str, language: str) -> dict[str, str]:
    shown = page_texts(study, language)
    facts = {name: shown["study"][name] for name in ("title", "target", "targets")}
    minutes = sittings(study)[-1 if kind == Kind.ROUND else 0]
    return facts | {
        "frames": shown["facts"]["frames"],
        "institution": study.institution,
        "minutes": str(minutes),
        "megabytes": str(megabytes(study)),
    }


def draft(study: Study, kind: str, site: str, reply_to: str = "") -> Mailing:
    """An unsaved mailing, with the texts and the placeholders' values as they are now."""
    texts = [
        {"language": language, **words, "facts": _placeholder_values(study, kind, language)}
        for language, words in templates_of(study, kind).items()
    ]
    return Mailing(study=study, kind=kind, texts=texts, site=site, reply_to=reply_to)


def texts_for(mailing: Mailing, language: str) -> dict[str, Any]:
    """The mailing's texts in that language, or else in the study's first."""
    return next((words for words in mailing.texts if words["language"] == language), mailing.texts[0])


def language_for(kind: str) -> F:
    """Of a link. A notice is in the language that its reader chose to read in."""
    return F("participant__language" if kind in NOTICES else "contact__language")


def link_for(site: str, contact: Contact, language: str) -> str:
    return site + contact.invitation.get_absolute_url() + (f"?lang={language}" if language else "")


def build_email(mailing: Mailing, contact: Contact, language: str) -> EmailMessage:
    words = texts_for(mailing, language)
    translation = translation_of(mailing.study, words["language"])
    fixed = mail_texts(translation)
    values = words["facts"] | {
        "name": contact.name or fixed["nameless"],
        "link": link_for(mailing.site, contact, language),
    }
    if translation.is_rtl:
        # A name in Latin letters must not reorder the sentence around it.
        values |= {name: f"\u2068{values[name]}\u2069" for name in ("name", "title")}
    leave = mailing.site + opt_out_path(mailing.study_id, contact.fingerprint)
    email = EmailMultiAlternatives(
        subject=" ".join(fill(words["subject"], values).split()),
        body=f"{fill(words['text'], values).strip()}\n\n-- \n{fixed['footer']}\n{leave}\n",
        to=[contact.email],
        reply_to=[mailing.reply_to] if mailing.reply_to else [],
        headers={
            "List-Unsubscribe": f"<{leave}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            "Content-Language": words["language"],
            # Left alone, this would name the machine, which spam filters hold against a sender.
            "Message-ID": make_msgid(domain=parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]),
        },
    )
    if translation.is_rtl:
        # Plain text has no direction, and not every mail program guesses it.
        links = (values["link"], leave)
        parts = re.split(f"({'|'.join(map(re.escape, links))})", str(email.body))
        context = {"language": translation.code, "parts": parts, "links": links}
        email.attach_alternative(render_to_string("recruiting/email.html", context), "text/html")
    return email
