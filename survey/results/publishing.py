"""Computing a study's results and storing them for the admin."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.storage import default_storage
from django.db import transaction

from scoring.errors import InputError
from scoring.metrics import named
from survey.jobs.queue import owed
from survey.results.analysis import Analysis, analyse
from survey.results.facts import gather
from survey.results.gallery.marks import Marks
from survey.results.models import MARKS, Result, Score
from survey.results.report.assembly import write_all
from survey.studies.models import ANALYSE, Frame, Study
from survey.studies.storage import storing


def refresh_job(study_id: int) -> None:
    if study := Study.objects.filter(id=study_id, all_frames__role=Frame.Role.STUDY).first():
        refresh(study)


def refresh(study: Study, copy_to: Path | None = None) -> Result:
    """Score every reading afresh: a new calibration run or outlier can change any of them."""
    if not study.frames.exists():
        raise InputError(f'"{study.slug}" has no frames yet, so it has no results.')
    settled = list(owed(ANALYSE, study.id).filter(held_until=None).values_list("id", flat=True)[:10_000])
    analysis = analyse(gather(study))
    # Scores take a moment and the report much longer, so they do not wait for it.
    _store_scores(analysis)
    marks = Marks.of(analysis)
    with TemporaryDirectory() as scratch, storing("results") as store:
        folder = Path(scratch)
        summary = write_all(analysis, marks, folder)
        files = {MARKS: store(marks.dump(), ".npz")}
        for path in sorted(folder.iterdir()):
            with path.open("rb") as file:
                files[path.name] = store(file, path.suffix)
        if copy_to:
            for path in folder.iterdir():
                shutil.copyfile(path, copy_to / path.name)
        result = Result(study=study, computed_at=analysis.facts.read_at, summary=summary, files=files)
        outdated = _replace(result, analysis)
    owed(ANALYSE, study.id).filter(id__in=settled, held_until=None).delete()
    for name in outdated.values():
        default_storage.delete(name)
    return result


@transaction.atomic
def _store_scores(analysis: Analysis) -> bool:
    """Store the scores, unless a later analysis has finished already."""
    study = Study.objects.select_for_update(no_key=True).get(id=analysis.facts.study.id)
    if Result.objects.filter(study=study, computed_at__gt=analysis.facts.read_at).exists():
        return False
    fields = ["status", "reason", "flags", "metrics"]
    Score.objects.bulk_create(
        _changed_scores(analysis), 500, update_conflicts=True, update_fields=fields, unique_fields=["reading"]
    )
    return True


@transaction.atomic
def _replace(result: Result, analysis: Analysis) -> dict[str, str]:
    """Store the result with its scores. Returns the files that are no longer needed."""
    if not _store_scores(analysis):
        return result.files
    old = Result.objects.filter(study=result.study_id).defer("summary").first()
    result.pk = old.pk if old else None
    result.save()
    return old.files if old else {}


def _changed_scores(analysis: Analysis) -> list[Score]:
    present = set(analysis.facts.study.readings.values_list("id", flat=True))
    stored = Score.objects.filter(reading__study=analysis.facts.study)
    known = {
        reading: tuple(rest)
        for reading, *rest in stored.values_list("reading", "status", "reason", "flags", "metrics")
    }
    scores = []
    for row, reading in enumerate(analysis.facts.readings):
        metrics = named(analysis.metrics[row])
        score = Score(
            reading=reading,
            status=str(analysis.status[row]),
            reason=analysis.reasons[row],
            flags=analysis.flags[row],
            metrics=metrics,
        )
        if reading.id in present and known.get(reading.id) != (
            score.status,
            score.reason,
            score.flags,
            score.metrics,
        ):
            scores.append(score)
    return scores
