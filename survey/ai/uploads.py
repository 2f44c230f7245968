"""A researcher's uploaded predictions, from the admin or the API to the worker that reads them."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO

from django.db import transaction
from django.db.models import QuerySet

from scoring.files.options import ReadOptions
from scoring.rules.detections import check_threshold
from survey.ai.runs import new_run, read_run, store_run
from survey.jobs.priority import at_low_priority
from survey.site.progress import Progress
from survey.studies import audit, uploads
from survey.studies.models import Study, Upload

MODEL_UPLOAD = "model"


def upload_model(
    study: Study, name: str, threshold: float, files: Mapping[str, IO[bytes]], actor: object, via: str = ""
) -> Upload:
    """Queue the files for a worker. `via` tells the log how they came, if not by the admin."""
    check_threshold(threshold)
    name = new_run(study, name).name

    def log(_: Upload) -> None:
        audit.record(study, actor, f"Uploaded the model {name}" + (f" through {via}" if via else ""))

    return uploads.receive(study, MODEL_UPLOAD, files, log, name=name, threshold=threshold, ask=not via)


def import_job(upload_id: int) -> None:
    uploads.process(upload_id, _import_upload)


def _import_upload(upload: Upload, path: Path, progress: Progress) -> None:
    run = new_run(upload.study, upload.options["name"])
    run = at_low_priority(
        read_run, run, path, upload.options["threshold"], progress, ReadOptions.of(upload.options)
    )
    with transaction.atomic():
        store_run(run)
        uploads.finish(upload)


def model_uploads(study: Study) -> QuerySet[Upload]:
    return study.uploads.filter(kind=MODEL_UPLOAD).order_by("id")


def latest_uploads(study: Study) -> list[Upload]:
    """The last upload under each model's name, unless it was dismissed."""
    last = {upload.options["name"]: upload for upload in model_uploads(study)}
    return [upload for upload in last.values() if not upload.options.get("dismissed")]


def dismiss_upload(upload: Upload) -> None:
    """Hide an upload's error. The row stays, since a program may still ask the API how it ended."""
    Upload.objects.filter(id=upload.id).update(options=upload.options | {"dismissed": True})
