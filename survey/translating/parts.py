"""All that there is to translate, in parts that are used whole or not at all, and by screen."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from survey.experts.editor import editor_words
from survey.feedback.wording import result_words
from survey.readings.monitoring import awaited_round
from survey.recruiting import mail_templates
from survey.recruiting.models import Kind, MailTemplate
from survey.studies.catalogues import catalogue
from survey.studies.languages import base_of
from survey.studies.models import DEFAULT_LANGUAGES, Study, Translation
from survey.studies.texts import main_language
from survey.studies.translatable import Entry, product_entries, reader_entries

# By the beginning of a key. The first that fits decides, and they are listed in this order.
SCREENS = {
    "The study's texts": ("study.",),
    "Welcome": tuple(
        f"reader.{name}" for name in ("welcome", "facts", "stepper", "begun", "link", "download", "synthetic")
    ),
    "Questions": ("question:", "rows:", "choices:", "reader.question", "reader.device", "reader.continue"),
    "Practice and rounds": tuple(
        f"reader.{name}"
        for name in ("instructions", "calibration", "practised", "ready", "round", "wait", "calendar")
    ),
    "While reading": ("diagnosis:", "reader.viewer", "reader.panels", "reader.live"),
    "Teaching explanations": ("explanation:",),
    "Finishing and withdrawing": tuple(
        f"reader.{name}" for name in ("saving", "thanks", "result", "next_reader", "withdraw")
    ),
    "Notices": ("reader.",),
    "Emails": ("email.", "mail.nameless", "mail.footer"),
    "Opting out of emails": ("mail.",),
    "A reader's own result": ("feedback.",),
    "Outline editor": ("outline.",),
}


def screen_of(entry: Entry) -> str:
    return next(name for name, starts in SCREENS.items() if entry.key.startswith(starts))


@dataclass(frozen=True)
class Part:
    """`until` says what happens while some of it is untranslated."""

    title: str
    until: str
    entries: list[Entry]
    is_frozen: bool = False

    @property
    def screens(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {name: [] for name in SCREENS}
        for entry in self.entries:
            found[screen_of(entry)].append(entry)
        return {name: entries for name, entries in found.items() if entries}

    @property
    def left(self) -> int:
        return sum(not entry.text for entry in self.entries)


def _write_email(study: Study, kind: str, code: str, part: str, text: str) -> None:
    blank = {"subject": "", "text": ""}
    standard = mail_templates.standard(study, kind, code) if base_of(code) else blank
    own, _ = study.mail_templates.get_or_create(kind=kind, language=code, defaults=standard)
    setattr(own, part, text or standard[part])
    own.save()
    if {"subject": own.subject, "text": own.text} == standard:
        own.delete()


def _emails(study: Study, code: str) -> Iterator[Entry]:
    main = main_language(study)
    own = {
        (one.kind, one.language): {"subject": one.subject, "text": one.text}
        for one in study.mail_templates.all()
    }
    limits = {"subject": MailTemplate._meta.get_field("subject").max_length or 0, "text": 10_000}
    for kind in Kind.values:
        if kind == Kind.ROUND and not awaited_round(study):
            continue
        source = own.get((kind, main)) or mail_templates.standard(study, kind, main)
        shipped = mail_templates.standard(study, kind, code) if base_of(code) else {}
        for part, limit in limits.items():
            yield Entry(
                f"email.{kind}.{part}",
                source[part],
                own.get((kind, code), {}).get(part, ""),
                partial(_write_email, study, kind, code, part),
                limit,
                default=shipped.get(part, ""),
                is_long=part == "text",
            )


def parts_of(translation: Translation) -> list[Part]:
    study, code = translation.study, translation.code
    mail = product_entries(translation, "mail", partial(catalogue, "mail"))
    result = product_entries(translation, "feedback", partial(result_words, study))
    until = (
        "Readers see these in another language."
        if code in DEFAULT_LANGUAGES
        else "The study cannot open until these are done."
    )
    parts = [
        Part("Readers' pages", until, reader_entries(translation), bool(study.opened_at)),
        Part(
            "Mail", "An email that is not done goes out in another language.", [*_emails(study, code), *mail]
        ),
        Part("Readers' own results", "Until all is done, this page is in another language.", list(result)),
    ]
    if not study.has_clips and (study.came_bare or study.experts.exists()):
        editor = product_entries(translation, "outline", editor_words)
        parts.append(Part("Experts' pages", "Until all is done, experts get another language.", list(editor)))
    return parts
