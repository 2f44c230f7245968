"""Deleting a study."""

from django.db import transaction
from django.db.models import QuerySet

from scoring.errors import InputError
from survey.studies import audit, storage
from survey.studies.models import Stimulus, Study


@transaction.atomic
def delete_study(study: Study, actor: object) -> None:
    """Delete a study that has no readers, and its log, whose entries quote frames, cases and files."""
    study = study.lock()
    if study.is_open or study.readings.without_pilots().exists() or study.publications.exists():
        raise InputError("A study that is open, or has readers or a baseline, cannot be deleted.")
    study.participants.all().delete()
    study.browsers.all().delete()
    discard_files(study.stimuli.all())
    storage.discard({study.logo.name, *study.corrections.values_list("logo_before", flat=True)})
    for upload in study.uploads.all():
        storage.discard(upload.all_files)
    study.data_erased()
    study.audit.all().delete()
    audit.record(study, actor, f"Deleted the study {study.slug}")
    study.delete()


def discard_files(stimuli: QuerySet[Stimulus]) -> None:
    """Call it in the transaction that deletes these frames or clips, and before it does."""
    columns = ("image", "unblanked", "video", "unblanked_video", "annotations__labels", "annotations__tracks")
    storage.discard({name for names in stimuli.values_list(*columns) for name in names})
