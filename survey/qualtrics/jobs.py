"""The worker's part of an import: a checked Qualtrics export, or a plain table of readings."""

from pathlib import Path

from django.db import transaction

from scoring.errors import InputError
from survey.progress import Progress
from survey.qualtrics import drafts
from survey.qualtrics.converting import import_responses
from survey.qualtrics.records import Plan
from survey.readings.importing import store_readings
from survey.readings.readings_file import read_readings
from survey.studies import audit, storage, uploads
from survey.studies.models import Upload


def import_job(upload_id: int) -> None:
    upload = Upload.objects.filter(id=upload_id).select_related("study").first()
    if not upload or not drafts.is_draft(upload):
        uploads.process(upload_id, _import_table)
    elif not upload.finished:
        try:
            _import_draft(upload)
        except InputError as error:
            # The draft stays, to be corrected.
            uploads.finish(upload, str(error))


def _import_draft(draft: Upload) -> None:
    outline, responses = drafts.outline_of(draft), drafts.responses_of(draft)
    with transaction.atomic():
        _close(draft, import_responses(draft.study, outline, responses, Plan.load(draft.options["plan"])))
        storage.discard(draft.files.values())


def _import_table(upload: Upload, path: Path, progress: Progress) -> None:
    readings = read_readings(upload.study, path)
    with transaction.atomic():
        _close(upload, [str(store_readings(upload.study, readings, path.name))])


def _close(upload: Upload, report: list[str]) -> None:
    name = upload.options["name"]
    Upload.objects.filter(id=upload.id).update(options={"name": name, "report": report})
    audit.record(upload.study, upload.options["actor"], f"Imported readings from {name}. {' '.join(report)}")
    uploads.finish(upload)
