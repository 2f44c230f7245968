"""Enqueuing a job, and waking a worker without ever waiting for the broker."""

import logging
import threading
import time
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from survey.jobs.models import Job
from survey.site.statements import insert

log = logging.getLogger(__name__)

# A full hall enqueues many jobs a second, and one message stands for all of them.
SECONDS_BETWEEN_MESSAGES = 0.25

_wanted = threading.Event()
_sender = threading.Lock()


class LeaseLost(Exception):
    """The job is no longer this worker's: another has taken it over, or its subject is gone."""


def enqueue(kind: str, subject: int, not_before: datetime | None = None, version: int | None = None) -> None:
    """Add a job. Call this in the transaction that makes the work necessary.

    It always adds a row: one that is there already may be leased by a worker before we commit.
    """
    now = timezone.now()
    insert(Job(kind=kind, subject=subject, created_at=now, not_before=not_before or now, version=version))
    transaction.on_commit(wake)


def jobs_for(kind: str, subject: int) -> QuerySet[Job]:
    return Job.objects.filter(kind=kind, subject=subject)


def retry(jobs: QuerySet[Job]) -> int:
    """Give the failed ones among these jobs a new set of attempts, and return their number."""
    transaction.on_commit(wake)
    return jobs.filter(failed=True).update(failed=False, attempts=0, not_before=timezone.now())


def wake() -> None:
    """Tell a worker to look at the table. A lost message costs only the wait for the scheduler's next."""
    _wanted.set()
    if _sender.acquire(blocking=False):
        threading.Thread(target=_send_messages, name="wake", daemon=True).start()


def never_wake() -> None:
    """Keep this process from sending messages. A job process needs none, since its worker is awake."""
    _sender.acquire(blocking=False)


def _send_messages() -> None:
    # Here, since it is slow to load and most commands send nothing.
    from survey.site.celery import SWEEP, app

    while _wanted.wait():
        _wanted.clear()
        try:
            app.send_task(SWEEP, retry=False)
        except Exception as error:
            log.warning("The broker did not take a message, so jobs wait for the scheduler's next: %s", error)
        time.sleep(SECONDS_BETWEEN_MESSAGES)
