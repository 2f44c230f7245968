"""The words of a mail, filled in for one contact."""

import re
import tomllib
from email.utils import make_msgid, parseaddr
from functools import cache
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage

from survey.recruiting.models import Contact, Mailing
from survey.recruiting.optouts import opt_out_path
from survey.studies.models import Study
from survey.studies.texts import minutes_needed, offered_languages, page_texts

FIELD = re.compile(r"\{(\w+)\}")
FIELDS = ("name", "link", "title", "minutes", "frames", "target", "targets")

Texts = dict[str, dict[str, str]]


@cache
def stock(language: str) -> dict[str, Any]:
    return tomllib.loads((settings.FRONTEND / "texts" / "mail" / f"{language}.toml").read_text("utf-8"))


def wordings(study: Study, kind: str) -> Texts:
    """The subject and text in each language that readers are offered, as the researcher edits them."""
    own = {
        one.language: {"subject": one.subject, "text": one.text} for one in study.wordings.filter(kind=kind)
    }
    return {language: own.get(language, stock(language)[kind]) for language in offered_languages(study)}


def _fill(text: str, values: dict[str, str]) -> str:
    return FIELD.sub(lambda found: values.get(found[1], found[0]), text)


def _facts(study: Study, language: str) -> dict[str, str]:
    shown = page_texts(study, language)
    facts = {name: shown["study"][name] for name in ("title", "target", "targets")}
    return facts | {"frames": shown["facts"]["frames"], "minutes": str(minutes_needed(study))}


def draft(study: Study, kind: str, site: str, reply_to: str = "") -> Mailing:
    """What Send would store."""
    texts = [
        {"language": language, **words, "facts": _facts(study, language)}
        for language, words in wordings(study, kind).items()
    ]
    return Mailing(study=study, kind=kind, texts=texts, site=site, reply_to=reply_to)


def words_for(mailing: Mailing, language: str) -> dict[str, Any]:
    """A contact with no language, or one that the study does not offer, gets the study's first."""
    return next((words for words in mailing.texts if words["language"] == language), mailing.texts[0])


def link_for(site: str, contact: Contact) -> str:
    path = contact.invitation.get_absolute_url()
    return site + path + (f"?lang={contact.language}" if contact.language else "")


def letter(mailing: Mailing, contact: Contact) -> EmailMessage:
    words = words_for(mailing, contact.language)
    fixed = stock(words["language"])
    values = words["facts"] | {
        "name": contact.name or fixed["nameless"],
        "link": link_for(mailing.site, contact),
    }
    leave = mailing.site + opt_out_path(mailing.study_id, contact.fingerprint)
    return EmailMessage(
        subject=" ".join(_fill(words["subject"], values).split()),
        body=f"{_fill(words['text'], values).strip()}\n\n-- \n{fixed['footer']}\n{leave}\n",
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
