"""Adding several experts' masks to a study that has its frames."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO

from django.db import transaction
from django.db.models import QuerySet

from scoring.errors import InputError
from scoring.files.experts import read_experts
from scoring.files.options import ReadOptions
from survey.jobs.priority import at_low_priority
from survey.site.progress import Progress
from survey.site.text import first_few, plural
from survey.studies import audit, outlines, uploads
from survey.studies.models import Annotation, Study, Upload

OUTLINES_UPLOAD = "outlines"
MOST_WARNINGS = 50


def upload_outlines(study: Study, files: Mapping[str, IO[bytes]], actor: object) -> None:
    """Queue the files for a worker, and forget how earlier uploads ended."""
    if not study.stimuli.exists():
        raise InputError("The study has no frames yet. Upload them first.")
    _ended(study).delete()
    uploads.receive(study, OUTLINES_UPLOAD, files, ask=True, actor=str(actor))


def dismiss(study: Study, upload_id: int) -> None:
    """Forget how this upload ended."""
    _ended(study).filter(id=upload_id).delete()


def _ended(study: Study) -> QuerySet[Upload]:
    return study.uploads.filter(kind=OUTLINES_UPLOAD, finished=True, question__isnull=True)


def import_job(upload_id: int) -> None:
    uploads.process(upload_id, _import_upload)


def _import_upload(upload: Upload, path: Path, progress: Progress) -> None:
    study = upload.study
    frames = {frame.name: frame for frame in study.stimuli.all()}
    sizes = {name: (frame.width, frame.height) for name, frame in frames.items()}
    options = ReadOptions.of(upload.options)
    found = at_low_priority(lambda: read_experts(path, sizes, options=options, progress=progress))
    authors = {expert: outlines.known_name(study, expert) for expert in found.forms}
    given = []
    for name, own in found.by_frame.items():
        for expert, truth in own.items():
            given.append(outline := outlines.new_outline(authors[expert], truth, found.forms[expert]))
            outline.stimulus = frames[name]
    with transaction.atomic():
        outcome = _store(study.lock(), given)
        shown = {"outcome": outcome, "warnings": found.warnings[:MOST_WARNINGS]}
        Upload.objects.filter(id=upload.id).update(options=upload.options | shown)
        uploads.finish(upload)
        audit.record_change(study, upload.options["actor"], outcome)


def _store(study: Study, given: list[Annotation]) -> str:
    """Save the outlines that differ from their expert's latest, and say what was done."""
    rows = study.annotations.latest_outlines().values_list("stimulus", "author", "runs")
    latest = {(frame, author): runs for frame, author, runs in rows}
    new = [outline for outline in given if latest.get((outline.stimulus_id, outline.author)) != outline.runs]
    Annotation.objects.bulk_create(new, 200)
    replacing = sum((outline.stimulus_id, outline.author) in latest for outline in new)
    experts = first_few(sorted({outline.author for outline in given}))
    outcome = f"Uploaded {plural(len(given), 'outline')} by {experts}."
    if replacing:
        outcome += f" Replacing an earlier outline: {replacing}."
    if len(new) < len(given):
        outcome += f" Here already: {len(given) - len(new)}."
    return outcome
