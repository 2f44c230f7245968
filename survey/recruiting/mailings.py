"""Who gets a mailing, and starting, stopping and retrying one."""

import hashlib
import json

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from scoring.errors import InputError
from survey.integrity.models import secret_is_lost
from survey.jobs.queue import enqueue, jobs_for
from survey.readings.models import Invitation
from survey.readings.monitoring import awaited_round, due, waiting
from survey.recruiting.contacts import has_reading, usable_links
from survey.recruiting.models import FAILED, MAY_HAVE_ARRIVED, PENDING, Delivery, Kind, Mailing
from survey.site.text import plural
from survey.studies import audit
from survey.studies.models import Study

MAIL = "mail"
LOST_SECRET = "No mail is sent while the secret is lost, since it could reach people who opted out."
State = Delivery.State


def is_timely(study: Study, kind: str) -> bool:
    """Whether the study's state allows this kind of mail. A round after a wait outlasts the close."""
    if study.feedback_released_at or kind == Kind.FEEDBACK:
        return bool(study.feedback_released_at) and kind == Kind.FEEDBACK
    return study.is_open or bool(kind != Kind.INVITATION and study.opened_at and awaited_round(study))


def reachable(study: Study, kind: str) -> QuerySet[Invitation]:
    """The links whose holders have a use for this kind of mail now.

    Exclusions play no part: who was left out of a mailing would tell whose answers those are.
    """
    links = usable_links(study).filter(contact__isnull=False, screened_out_by="")
    if kind == Kind.FEEDBACK:
        return links.filter(has_reading(Q(completed_at__isnull=False)))
    if kind == Kind.ROUND:
        return links.filter(has_reading(due() & Q(stored=0)))
    has_work = has_reading(Q(completed_at=None)) & ~has_reading(waiting())
    if study.opened_at and not study.is_open and awaited_round(study):
        return links.filter(has_work)
    return links.filter(Q(participant=None) | has_work)


def recipients(study: Study, kind: str) -> QuerySet[Invitation]:
    """The links that are due this kind of mail. Only a reminder goes twice, and never before the link has."""
    mail, links = Delivery.objects.filter(invitation=OuterRef("id")), reachable(study, kind)
    if kind == Kind.INVITATION:
        return links.filter(~Exists(mail.exclude(state=State.SKIPPED)), participant=None)
    if kind == Kind.ROUND:
        return links.filter(~Exists(mail.filter(mailing__kind=kind)))
    if kind == Kind.FEEDBACK:
        return links.filter(~Exists(mail.filter(mailing__kind=kind).exclude(state=State.SKIPPED)))
    has_link = Exists(mail.filter(state__in=MAY_HAVE_ARRIVED)) | Q(participant__isnull=False)
    return links.filter(has_link, ~Exists(mail.filter(state__in=PENDING)))


def obstacle(study: Study, kind: str) -> str:
    """Why this kind of mail cannot be sent now, or "" if it can."""
    if not settings.CAN_MAIL:
        return "This installation is not set up to send email."
    if secret_is_lost():
        return LOST_SECRET
    if is_timely(study, kind):
        return ""
    if study.feedback_released_at:
        return "The readers' results are released, so nobody can read any more."
    if kind == Kind.FEEDBACK:
        return "Release the readers' results first, under Readers."
    return "Email can be sent only while the study is open."


def stamp(draft: Mailing) -> str:
    """A hash of the texts and the number of earlier mailings, so a preview is sent once and as it was seen."""
    earlier = draft.study.mailings.filter(kind=draft.kind).count()
    return hashlib.sha256(json.dumps([draft.kind, earlier, draft.texts]).encode()).hexdigest()


@transaction.atomic
def send(draft: Mailing, approved: str, actor: object) -> Mailing:
    study = draft.study
    study.lock()
    if already := study.mailings.filter(stamp=approved).first():
        return already
    if reason := obstacle(study, draft.kind):
        raise InputError(reason)
    if approved != stamp(draft):
        raise InputError(
            "The text has changed since this preview. Nothing was sent: check it, and send again."
        )
    links = list(recipients(study, draft.kind).order_by("id").values_list("id", flat=True))
    if not links:
        raise InputError(f"Nobody is due this {draft.noun}, so nothing was sent.")
    with audit.logged(
        study, actor, f"Queued {plural(len(links), draft.noun)} to send by email", affects_results=False
    ):
        draft.stamp = approved
        draft.save()
        Delivery.objects.bulk_create((Delivery(mailing=draft, invitation_id=link) for link in links), 1000)
        enqueue(MAIL, draft.id)
    return draft


@transaction.atomic
def resume(mailing: Mailing, actor: object, failed_too: bool = False) -> int:
    """Go on with those who wait, and if asked with those that failed. Returns how many are to go."""
    mailing.study.lock()
    if reason := obstacle(mailing.study, mailing.kind):
        raise InputError(reason)
    if failed_too:
        failed = mailing.deliveries.filter(state__in=FAILED)
        failed.filter(_superseded(mailing)).update(state=State.SKIPPED)
        failed.update(state=State.WAITING, code=None, bad_address=False)
    if left := mailing.deliveries.filter(state__in=PENDING).count():
        audit.record(mailing.study, actor, f"Queued {plural(left, mailing.noun)} to try again")
        Mailing.objects.filter(id=mailing.id).update(paused_until=None, stopped=False, finished=False)
        jobs_for(MAIL, mailing.id).filter(lease_until=None).delete()
        enqueue(MAIL, mailing.id)
    return left


def _superseded(mailing: Mailing) -> Exists:
    """Whether another mailing has reached the link since this one was made, or is about to."""
    since = Q(mailing_id__gt=mailing.id) | Q(tried_at__gt=mailing.created_at)
    if mailing.kind == Kind.ROUND:
        # That mailing is older than most of its messages.
        since = Q(id__gt=OuterRef("id"))
    others = Delivery.objects.filter(invitation=OuterRef("invitation")).exclude(mailing=mailing)
    return Exists(others.filter(Q(state__in=PENDING) | since & Q(state__in=MAY_HAVE_ARRIVED)))


@transaction.atomic
def stop(mailing: Mailing, actor: object) -> None:
    mailing.study.lock()
    # A message that is going out now may be refused, and must not then wait for another try.
    Mailing.objects.filter(id=mailing.id).update(stopped=True, paused_until=None)
    if left := mailing.deliveries.filter(state=State.WAITING).update(state=State.SKIPPED):
        audit.record(mailing.study, actor, f"Stopped sending, with {plural(left, mailing.noun)} still to go")
    # One more run clears a failed job, and settles a message that a crash left half sent.
    enqueue(MAIL, mailing.id)
