"""An export that waits for the researcher's check.

It is read while it is being received, not by a worker, so that the file with its names and addresses
never reaches storage. The draft is an Upload that counts as finished until the researcher starts it.
A file that would replace an earlier import waits in the same way, with the `offer` among its options.
In what is stored, the summary is called `outline` and the mapping `plan`.
"""

import json
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from scoring.errors import InputError
from survey.imports.qualtrics import files, frame_mapping
from survey.imports.qualtrics.answer_mapping import factors
from survey.imports.qualtrics.privacy import keep_choices
from survey.imports.qualtrics.qsf import read_qsf
from survey.imports.qualtrics.records import ExportedTrial, ExportSummary, ImportMapping, Response
from survey.imports.qualtrics.responses import read_export
from survey.jobs.queue import enqueue, jobs_for
from survey.studies import audit, storage
from survey.studies.fields import fields_of
from survey.studies.models import Study, Upload
from survey.studies.questions import asked
from survey.studies.upload_questions import KEPT_FOR

KIND = "readings"


def create(study: Study, given: dict[str, files.Named]) -> Upload:
    definition = read_qsf(*given[files.SURVEY]) if files.SURVEY in given else None
    export, responses = read_export(*given[files.EXPORT], definition, asked=asked(study))
    group, device = factors(study)
    keep_choices(export, responses, (group, device), fields_of(study.id))
    if files.MAP in given:
        placements = frame_mapping.read_map(study, export, *given[files.MAP])
    else:
        placements = frame_mapping.by_name(study, export)
        frame_mapping.guess_frames(study, placements)
    mapping = ImportMapping(
        placements,
        group.propose(export, group.likeliest(export)),
        device.propose(export, device.likeliest(export)),
    )
    with storage.storing("uploads") as store:
        parts = {"outline": asdict(export), "responses": responses}
        stored = {part: store(json.dumps(content).encode(), ".json") for part, content in parts.items()}
        options = {"name": export.name, "plan": asdict(mapping)}
        return study.uploads.create(kind=KIND, files=stored, options=options, finished=True)


def is_draft(upload: Upload) -> bool:
    """An upload whose question expired has lost its files."""
    return "plan" in upload.options and bool(upload.files)


def _waiting() -> QuerySet[Upload]:
    """The drafts that wait for a check or a replacement. One that asks a question is `upload_questions`' own."""
    return Upload.objects.filter(
        kind=KIND, finished=True, question__isnull=True, options__has_any_keys=["plan", "offer"]
    ).exclude(files={})


def mapping_of(draft: Upload) -> ImportMapping:
    return ImportMapping.load(draft.options["plan"])


def summary_of(draft: Upload) -> ExportSummary:
    return ExportSummary.load(json.loads(storage.read(draft.files["outline"])))


def responses_of(draft: Upload) -> list[Response]:
    stored = json.loads(storage.read(draft.files["responses"]))
    responses = (Response(*row) for row in stored)
    return [one._replace(trials=[ExportedTrial._make(trial) for trial in one.trials]) for one in responses]


@transaction.atomic
def _start(draft: Upload, actor: object, **chosen: Any) -> None:
    """A second press of the button finds the draft started, and does nothing."""
    options = {name: value for name, value in draft.options.items() if name != "offer"}
    options |= {"actor": str(actor), **chosen}
    if _waiting().filter(id=draft.id).update(options=options, finished=False, error=""):
        enqueue(KIND, draft.id)


def start(draft: Upload, mapping: ImportMapping, actor: object) -> None:
    _start(draft, actor, plan=asdict(mapping), replacing=False, corrections=[])


def offer_to_replace(upload: Upload, why: str) -> None:
    unfinished = Upload.objects.filter(id=upload.id, finished=False)
    unfinished.update(options=upload.options | {"offer": why}, finished=True)


def accept_offer(draft: Upload, actor: object) -> None:
    _start(draft, actor, replacing=True)


def drop_files(upload: Upload) -> None:
    """Delete an upload's files. Its row forgets them first, so a sweep takes them if this process ends."""
    Upload.objects.filter(id=upload.id).update(files={})
    storage.discard(upload.files.values())


@transaction.atomic
def notice_failure(upload: Upload) -> None:
    """When the worker has given up, hand a draft back to the researcher. Any other file is not kept."""
    if not upload.finished and (job := jobs_for(KIND, upload.id).filter(failed=True).first()):
        upload.finished, upload.error = True, f"Nothing was imported: {job.error}"
        upload.save(update_fields=["finished", "error"])
        jobs_for(KIND, upload.id).delete()
        if not is_draft(upload):
            drop_files(upload)


def discard(draft: Upload, actor: object) -> None:
    with audit.logged(
        draft.study, actor, f"Discarded {draft.options['name']} without importing it", affects_results=False
    ):
        if not _delete(draft):
            raise InputError("That import has started already, so it cannot be discarded.")


def _delete(draft: Upload) -> bool:
    """Delete a draft. Returns False if it has been started meanwhile."""
    deleted, _ = _waiting().filter(id=draft.id).delete()
    if deleted:
        storage.discard(draft.files.values())
    return bool(deleted)


def expire() -> None:
    """Discard the drafts that nobody came back to: they hold people's answers."""
    old = Upload.objects.filter(kind=KIND, created_at__lt=timezone.now() - KEPT_FOR)
    for upload in old.filter(finished=False):
        notice_failure(upload)
    for draft in (old & _waiting()).select_related("study"):
        with transaction.atomic():
            if _delete(draft):
                said = f"Discarded {draft.options['name']}: not imported within {KEPT_FOR.days} days"
                audit.record(draft.study, audit.SYSTEM, said)
