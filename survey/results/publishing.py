"""Computing a study's results and storing them for the admin."""

import shutil
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction

from scoring.metrics import METRICS
from survey.jobs.queue import owed
from survey.results import sheets
from survey.results.analysis import Analysis, analyse
from survey.results.facts import gather
from survey.results.models import Result, Score
from survey.results.writers import write_csv
from survey.studies.models import ANALYSE, Study
from survey.studies.storage import storing


def refresh(study: Study, copy_to: Path | None = None) -> Result:
    """Score every reading afresh: a new calibration run or outlier can change any of them."""
    settled = list(owed(ANALYSE, study.id).filter(held_until=None).values_list("id", flat=True)[:10_000])
    analysis = analyse(gather(study))
    with TemporaryDirectory() as scratch, storing("results") as store:
        folder = Path(scratch)
        for name, sheet in sheets.SHEETS.items():
            write_csv(folder / f"{name}.csv", sheet(analysis))
        if copy_to:
            for path in folder.iterdir():
                shutil.copyfile(path, copy_to / path.name)
        files = {path.name: store(path.read_bytes(), path.suffix) for path in sorted(folder.iterdir())}
        result = Result(
            study=study, computed_at=analysis.facts.read_at, summary=_summary(analysis), files=files
        )
        outdated = _replace(result, analysis)
    owed(ANALYSE, study.id).filter(id__in=settled, held_until=None).delete()
    for name in outdated.values():
        default_storage.delete(name)
    return result


def _summary(analysis: Analysis) -> dict[str, Any]:
    return {
        "statuses": Counter(analysis.status.tolist()),
        "groups": sheets.records(sheets.groups(analysis)),
        "calibration": sheets.records(sheets.calibration(analysis)),
    }


def _replace(result: Result, analysis: Analysis) -> dict[str, str]:
    """Store the result unless a newer one is there. Returns the files that are no longer needed."""
    with transaction.atomic():
        Study.objects.select_for_update(no_key=True).get(id=result.study_id)
        old = Result.objects.filter(study=result.study_id).defer("summary").first()
        if old and old.computed_at > result.computed_at:
            return result.files
        result.pk = old.pk if old else None
        result.save()
        scores = _changed_scores(analysis)
        fields = ["status", "reason", "metrics"]
        Score.objects.bulk_create(
            scores, 500, update_conflicts=True, update_fields=fields, unique_fields=["reading"]
        )
    return old.files if old else {}


def _changed_scores(analysis: Analysis) -> list[Score]:
    stored = Score.objects.filter(reading__study=analysis.facts.study)
    known = {
        reading: tuple(rest)
        for reading, *rest in stored.values_list("reading", "status", "reason", "metrics")
    }
    scores = []
    for row, reading in enumerate(analysis.facts.readings):
        metrics = dict(zip(METRICS, sheets.own_metrics(analysis.metrics[row]), strict=True))
        score = Score(
            reading=reading, status=str(analysis.status[row]), reason=analysis.reasons[row], metrics=metrics
        )
        if known.get(reading.id) != (score.status, score.reason, score.metrics):
            scores.append(score)
    return scores
