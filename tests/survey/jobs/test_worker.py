"""Jobs get done: once for many changes, and again after a failure or a crash."""

import io
import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from survey.jobs import leases, queue, running, worker
from survey.jobs.models import Job
from survey.jobs.queue import enqueue
from survey.site import celery
from survey.studies import importing, uploads
from survey.studies.models import Study
from survey.teams.models import Team
from tests.support.jobs import as_another_process
from tests.support.studies import write_source


@pytest.fixture
def runs(db, monkeypatch, settings):
    monkeypatch.setattr(running, "import_string", lambda handler: handler)
    runs = []
    settings.JOBS = {"note": runs.append, "fail": lambda subject: 1 / 0}
    return runs


def test_many_changes_cost_one_run_per_subject(runs):
    for subject in (1, 2, 1, 1):
        enqueue("note", subject)
    worker.drain()
    assert runs == [1, 2]
    assert not Job.objects.exists()


def test_a_change_during_the_run_gets_a_run_of_its_own(runs, settings):
    def handler(subject):
        runs.append(subject)
        if len(runs) == 1:
            enqueue("note", subject)

    settings.JOBS["note"] = handler
    enqueue("note", 1)
    worker.drain()
    assert runs == [1, 1]


def test_a_leased_subject_waits_until_its_worker_is_overdue(runs):
    Job.objects.create(kind="note", subject=1, lease_until=timezone.now() + timedelta(minutes=1))
    enqueue("note", 1)
    worker.drain()
    assert runs == []
    Job.objects.update(lease_until=timezone.now())
    worker.drain()
    assert runs == [1]


def test_failing_work_is_tried_again_then_set_aside_and_blocks_nothing(runs, monkeypatch):
    monkeypatch.setattr(leases, "FIRST_RETRY", timedelta(0))
    enqueue("fail", 1)
    enqueue("note", 1)
    worker.drain()
    job = Job.objects.get()
    assert (runs, job.failed, job.attempts) == ([1], True, leases.MAX_ATTEMPTS)
    assert "ZeroDivisionError" in job.error


def test_a_frozen_broker_holds_up_no_caller(monkeypatch):
    reached, thaw = threading.Event(), threading.Event()
    callers = []

    def frozen(*args, **options):
        callers.append(threading.current_thread())
        reached.set()
        thaw.wait(30)

    monkeypatch.setattr(celery.app, "send_task", frozen)
    queue.wake()
    assert reached.wait(30)
    queue.wake()
    thaw.set()
    assert threading.current_thread() not in callers


def test_a_worker_that_paused_past_its_lease_changes_nothing(transactional_db, runs, settings):
    def handler(subject):
        runs.append(subject)
        if len(runs) == 1:
            with as_another_process():
                Job.objects.update(lease_until=timezone.now())
                assert leases.acquire("note", 1)
            Team.objects.create(name="Written late")

    settings.JOBS["note"] = handler
    enqueue("note", 1)
    worker.drain()
    job = Job.objects.get()
    assert (job.error, job.attempts, job.lease_until > timezone.now()) == ("", 2, True)
    assert not Team.objects.exists()


def test_a_paused_worker_does_not_fail_an_import_that_another_has_finished(
    transactional_db, tmp_path, monkeypatch
):
    source = write_source(tmp_path)
    study = importing.create_study(Study(slug="s", title="S"))
    files = {str(path.relative_to(source)): io.BytesIO(path.read_bytes()) for path in source.rglob("*.*")}
    upload = uploads.receive(study, importing.FRAMES_UPLOAD, files)

    def run_upload():
        lease = leases.acquire(importing.FRAMES_UPLOAD, upload.id)
        lease.end(running.run_job(lease))

    def paused(*arguments, **options):
        monkeypatch.undo()
        with as_another_process():
            Job.objects.update(lease_until=timezone.now())
            run_upload()
        return importing.read_stimuli(*arguments, **options)

    monkeypatch.setattr(importing, "read_stimuli", paused)
    run_upload()
    upload.refresh_from_db()
    assert (upload.finished, upload.error, study.frames.count()) == (True, "", 4)
    with pytest.raises(queue.LeaseLost):
        uploads.finish(upload, "A second outcome")


def test_a_job_that_was_put_off_waits(runs):
    enqueue("note", 1, not_before=timezone.now() + timedelta(minutes=1))
    worker.drain()
    assert runs == []


def test_a_failing_periodic_task_stops_no_other(runs, settings):
    settings.PERIODIC_TASKS = [lambda: 1 / 0, lambda: runs.append(1)]
    running.run_periodic_tasks()
    assert runs == [1]
