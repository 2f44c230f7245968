"""Building the email that one contact gets."""

from email.utils import make_msgid, parseaddr
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import F

from survey.recruiting.mail_templates import mail_texts, templates_of
from survey.recruiting.models import NOTICES, Contact, Kind, Mailing
from survey.recruiting.optouts import opt_out_path
from survey.studies.duration import sittings
from survey.studies.models import Study
from survey.studies.placeholders import fill
from survey.studies.texts import megabytes, page_texts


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
    fixed = mail_texts(words["language"])
    values = words["facts"] | {
        "name": contact.name or fixed["nameless"],
        "link": link_for(mailing.site, contact, language),
    }
    leave = mailing.site + opt_out_path(mailing.study_id, contact.fingerprint)
    return EmailMessage(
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
