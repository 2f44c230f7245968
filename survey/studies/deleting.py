"""Deleting a study."""

from django.db import transaction

from scoring.errors import InputError
from survey.studies import audit, storage
from survey.studies.models import Study


@transaction.atomic
def delete_study(study: Study, actor: object) -> None:
    """Delete a study that has no readers, and its log, whose entries quote frames, cases and files."""
    study = study.lock()
    if study.is_open or study.readings.without_pilots().exists() or study.publications.exists():
        raise InputError("A study that is open, or has readers or a baseline, cannot be deleted.")
    study.participants.all().delete()
    study.browsers.all().delete()
    for names in study.stimuli.values_list("image", "unblanked"):
        storage.discard(names)
    storage.discard(study.annotations.values_list("labels", flat=True))
    for upload in study.uploads.all():
        storage.discard(upload.all_files)
    study.data_erased()
    study.audit.all().delete()
    audit.record(study, actor, f"Deleted the study {study.slug}")
    study.delete()
