"""The one rule for whatever is derived from a study and leaves the server.

It holds every change up to the revision that it names, and nothing that has been erased. `Freshness.of` hands
out what is stored, and `require_unerased` keeps out what was being computed during an erasure.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import IO, TypeVar

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max, OuterRef, QuerySet, Subquery, Sum
from django.utils import timezone

from survey.jobs.models import Job
from survey.readings.models import Reading, Trial
from survey.results import scheduling
from survey.results.archive import ARCHIVE, open_archive
from survey.results.models import Layer, Result
from survey.studies.lifecycle import missing_truth
from survey.studies.models import Revision, Study, results_changed

T = TypeVar("T")

IDLE = timedelta(minutes=2)
ATTEMPTS = 3


@dataclass(frozen=True)
class Freshness:
    """A study's revision, and the stored result of one layer.

    The layer is `behind` if it lacks a change, and `updating` if a job is making it. `failure` is a job for it
    that was given up. `unscorable` says why the study can have no result yet.
    """

    study: Study
    layer: Layer
    revision: int
    result: Result | None
    behind: bool = False
    updating: bool = False
    failure: Job | None = None
    unscorable: str = ""

    @classmethod
    def of(cls, study: Study, layer: Layer = Layer.SCORES, summary: bool = True) -> "Freshness":
        revision = revision_of(study)
        results = _stored_since("last_erasure").filter(study=study, layer=layer)
        result = (results if summary else results.defer("summary")).first()
        if result and result.revision >= revision:
            return cls(study, layer, revision, result)
        if why := missing_truth(study):
            return cls(study, layer, revision, None, unscorable=why)
        job = scheduling.jobs_making(study, layer).order_by("failed").first()
        if not job and layer == Layer.SCORES:
            # Every change enqueues one, so it was lost.
            scheduling.request(study, layer, revision)
        failure = job if job and job.failed else None
        return cls(study, layer, revision, result, True, bool(job) or layer == Layer.SCORES, failure)

    def covers(self, revision: int) -> bool:
        return bool(self.result and self.result.revision >= revision)

    def request(self, revision: int | None = None, download: bool = False) -> None:
        """Have the layer made, unless it covers this revision, which is by default the present one."""
        revision = revision or self.revision
        if self.behind and not self.covers(revision):
            scheduling.request(self.study, self.layer, revision, download)


def _stored_since(field: str) -> QuerySet[Result]:
    """The results that are no older than this field of their study's `Revision`."""
    own = Revision.objects.filter(study=OuterRef("study")).values(field)
    return Result.objects.filter(revision__gte=Subquery(own))


def current_scores(studies: QuerySet[Study]) -> QuerySet[Result]:
    """The first layer of each of these studies, unless it is behind."""
    return _stored_since("number").filter(study__in=studies, layer=Layer.SCORES)


def revision_of(study: Study) -> int:
    return Revision.objects.get(study=study).number


def layer_of(name: str) -> Layer:
    """The layer that a file of this name belongs to."""
    return Layer.STATISTICS if name.endswith(".npz") else Layer.FILES


def open_file(study: Study, name: str) -> tuple[IO[bytes] | None, Freshness]:
    """A file of a stored result, or None if there is no result or it has no such file."""
    while True:
        state = Freshness.of(study, layer_of(name), summary=False)
        if not state.result or (name != ARCHIVE and name not in state.result.files):
            return None, state
        try:
            if name == ARCHIVE:
                return open_archive(state.result), state
            return default_storage.open(state.result.files[name]), state
        except FileNotFoundError:
            # Either a worker has just replaced that result, or its file is lost and has to be made again.
            Result.objects.filter(id=state.result.id).delete()


def include_new_trials(study: Study) -> int:
    """Count the trials of unfinished readings as a change too, and return the revision that holds them."""
    stored = study.readings.without_pilots().aggregate(trials=Sum("stored", default=0))["trials"]
    behind = Revision.objects.filter(study=study).exclude(trials=stored)
    if behind.exists():
        with transaction.atomic():
            if behind.update(trials=stored):
                results_changed(study.id)
    return revision_of(study)


def include_idle_trials() -> None:
    """A periodic task: a reader who stops partway sends nothing that would bring their last answers in."""
    totals = Reading.objects.without_pilots().values_list("study").annotate(Sum("stored")).order_by()
    counted = dict(Revision.objects.values_list("study", "trials"))
    for study in Study.objects.filter(
        id__in=[study for study, trials in totals if trials != counted.get(study)]
    ):
        unfinished = Trial.objects.filter(reading__study=study, reading__completed_at=None)
        last = unfinished.aggregate(at=Max("received_at"))["at"]
        if not last or abs(timezone.now() - last) > IDLE:
            include_new_trials(study)


class Outdated(Exception):
    """What was computed may not be stored, and has to be computed again."""


def require_unerased(study: Study, revision: int) -> Study:
    """Call this in the transaction that stores what was computed from `revision`. Returns the locked study."""
    locked = study.lock()
    if Revision.objects.filter(study=study, last_erasure__gt=revision).exists():
        raise Outdated
    return locked


def derive(study: Study, work: Callable[[int], T]) -> T:
    """Run `work` with the revision that it will cover, and again if something is erased under it."""
    missed = 0
    while True:
        try:
            return work(include_new_trials(study))
        except Outdated:
            pass
        except FileNotFoundError:
            # Blanking and correcting replace the files that it reads.
            if (missed := missed + 1) == ATTEMPTS:
                raise
