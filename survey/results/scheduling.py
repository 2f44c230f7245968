"""When the costly layers of a study's results are made: when someone asks for them, or once the study is quiet."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from survey.jobs.models import Job
from survey.jobs.queue import enqueue, retry
from survey.results.models import Layer, Result
from survey.studies.lifecycle import missing_truth
from survey.studies.models import ANALYSE, Study

# The last three all make every layer. They differ in their queues, so that a download waits for no other report.
STATISTICS, REPORT, DOWNLOAD, QUIET_REPORT = "statistics", "report", "download", "quiet report"
KINDS = {
    Layer.SCORES: [ANALYSE],
    Layer.STATISTICS: [STATISTICS, REPORT, DOWNLOAD, QUIET_REPORT],
    Layer.FILES: [REPORT, DOWNLOAD, QUIET_REPORT],
}
ALL_KINDS = [ANALYSE, *KINDS[Layer.STATISTICS]]

# Readers of an open study may come hours apart, and must not cost a report each.
QUIET_WHILE_OPEN, QUIET_OTHERWISE = timedelta(hours=24), timedelta(minutes=10)
RETRY_AFTER = timedelta(hours=1)


def jobs_making(study: Study, layer: Layer) -> QuerySet[Job]:
    return Job.objects.filter(kind__in=KINDS[layer], subject=study.id)


def result_jobs(study: Study) -> QuerySet[Job]:
    """The study's jobs for any layer."""
    return Job.objects.filter(kind__in=ALL_KINDS, subject=study.id)


def request(study: Study, layer: Layer, revision: int, download: bool = False) -> None:
    """See that a job makes the layer for this revision or a later one. Asking again adds no job."""
    kind = DOWNLOAD if download and layer == Layer.FILES else KINDS[layer][0]
    jobs, waiting = jobs_making(study, layer), Q(lease_until=None, failed=False)
    # A job of another kind counts only once it runs, since its queue may be long.
    covering = Q(version__gte=revision) & (Q(kind=kind) | Q(lease_until__isnull=False))
    if not jobs.filter(covering | waiting & Q(kind__in=[kind, DOWNLOAD])).exists():
        with transaction.atomic():
            if kind == DOWNLOAD:
                jobs.filter(waiting).delete()
            enqueue(kind, study.id, version=revision)


def report_quiet_studies() -> None:
    """A periodic task: bring every layer up to date where the scores have not changed for a while."""
    now = timezone.now()
    is_quiet = Q(computed_at__lt=now - QUIET_WHILE_OPEN) | (
        Q(computed_at__lt=now - QUIET_OTHERWISE) & ~Q(study__state=Study.State.OPEN)
    )
    reported = Result.objects.filter(
        study=OuterRef("study"), layer=Layer.FILES, revision__gte=OuterRef("revision")
    )
    busy = Job.objects.filter(kind__in=ALL_KINDS, subject=OuterRef("study"))
    due = Result.objects.filter(is_quiet, ~Exists(reported), ~Exists(busy), layer=Layer.SCORES)
    # One at a time: after an upgrade every study is due, and a long queue would count as a backlog.
    if not Job.objects.filter(kind=QUIET_REPORT, failed=False).exists():
        # A draft that has lost its truth again gets no report, and so stays due.
        results = due.select_related("study").defer("summary")
        if result := next((one for one in results if not missing_truth(one.study)), None):
            enqueue(QUIET_REPORT, result.study_id, version=result.revision)


def retry_failed() -> None:
    """A periodic task: an outage can outlast a job's few attempts, and its readings must still get scored."""
    due = Job.objects.filter(kind__in=ALL_KINDS, failed=True, not_before__lt=timezone.now() - RETRY_AFTER)
    if due.exists():
        retry(due)
