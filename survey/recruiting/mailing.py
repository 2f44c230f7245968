"""The worker's side of a mailing. No message goes twice unless the researcher asks for it."""

import smtplib
import time
from contextlib import suppress
from email.utils import parseaddr

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend

from survey.jobs.queue import owe
from survey.recruiting.letters import letter
from survey.recruiting.models import Delivery, Mailing
from survey.recruiting.outbox import MAIL, reachable

BATCH = 25
BATCH_SECONDS = 10
SHUTTING_DOWN = 421
State = Delivery.State


class MailError(Exception):
    """The server takes no mail. It is logged and shown, so it never quotes the server."""


def mail_job(mailing_id: int) -> None:
    """Send one batch, and go to the back of the queue for the next."""
    mailing = Mailing.objects.select_related("study").filter(id=mailing_id).first()
    if not mailing:
        return
    # Only one worker has a mailing at a time, so this message's worker died.
    mailing.deliveries.filter(state=State.SENDING).update(state=State.UNSURE)
    waiting = mailing.deliveries.filter(state=State.WAITING)
    if not mailing.study.is_open:
        waiting.update(state=State.SKIPPED)
    if batch := list(waiting.order_by("id")[:BATCH]):
        _send_batch(mailing, batch)
    if waiting.exists():
        owe(MAIL, mailing.id)


def _send_batch(mailing: Mailing, batch: list[Delivery]) -> None:
    if not settings.CAN_MAIL:
        raise MailError("The worker has no mail settings.")
    if "@" not in parseaddr(settings.DEFAULT_FROM_EMAIL)[1]:
        raise MailError("The sender, POLYPSPOT_MAIL_FROM, is not an email address.")
    server = get_connection()
    try:
        server.open()
        deadline = time.monotonic() + BATCH_SECONDS
        for delivery in batch:
            _deliver(mailing, delivery, server)
            if time.monotonic() > deadline:
                break
    except OSError as error:
        raise MailError(_explain(error)) from None
    finally:
        with suppress(OSError):
            server.close()


def _deliver(mailing: Mailing, delivery: Delivery, server: BaseEmailBackend) -> None:
    row = Delivery.objects.filter(id=delivery.id)
    # Asked again for each message: people finish and opt out while a long list is going.
    link = reachable(mailing.study).select_related("contact").filter(id=delivery.invitation_id).first()
    if not link:
        row.update(state=State.SKIPPED)
        return
    message = letter(mailing, link.contact)
    if not row.filter(state=State.WAITING).update(state=State.SENDING):
        return
    try:
        state, code = _hand_over(message, server)
    except OSError as error:
        # A server that answered has not taken the message. One that went silent may have.
        row.update(state=State.UNSURE if _code(error) is None else State.WAITING)
        raise
    row.update(state=state, code=code)


def _hand_over(message: EmailMessage, server: BaseEmailBackend) -> tuple[str, int | None]:
    """Raises where the fault lies with the server and not with this one message."""
    try:
        server.send_messages([message])
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError) as error:
        if _code(error) == SHUTTING_DOWN:
            raise
        return State.REFUSED, _code(error)
    except ValueError:  # An address that cannot be encoded.
        return State.REFUSED, None
    return State.SENT, None


def _code(error: OSError) -> int | None:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return next(code for code, _ in error.recipients.values())
    return getattr(error, "smtp_code", None)


def _explain(error: OSError) -> str:
    code = _code(error)
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return f"The mail server did not accept the user name or password (code {code})."
    if code and code < 500:
        return f"The mail server takes no more mail for now (code {code})."
    if isinstance(error, smtplib.SMTPSenderRefused):
        return f"The mail server does not take mail from this sender (code {code})."
    return f"The mail server could not be reached ({type(error).__name__})."
