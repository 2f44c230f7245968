"""An export that waits for the researcher's check.

It is read while it is being received, not by a worker, so that the file with its names and addresses
never reaches storage. The draft is an Upload that counts as finished until the researcher starts it.
"""

import json
from dataclasses import asdict

from django.db import transaction

from survey.jobs.queue import owe, owed
from survey.qualtrics import files, placing
from survey.qualtrics.meanings import factors
from survey.qualtrics.privacy import keep_choices
from survey.qualtrics.qsf import read_qsf
from survey.qualtrics.records import Look, Outline, Plan, Response
from survey.qualtrics.responses import read_export
from survey.studies import storage
from survey.studies.models import Study, Upload

KIND = "readings"


def create(study: Study, given: dict[str, files.Named]) -> Upload:
    definition = read_qsf(*given[files.SURVEY]) if files.SURVEY in given else None
    outline, responses = read_export(*given[files.EXPORT], definition)
    group, device = factors(study)
    keep_choices(outline, responses, (group, device))
    if files.MAP in given:
        placements = placing.read_map(study, outline, *given[files.MAP])
    else:
        placements = placing.by_name(study, outline)
        placing.guess_frames(study, placements)
    placing.guess_sizes(study, outline, placements)
    plan = Plan(
        placements,
        group.propose(outline, group.likeliest(outline)),
        device.propose(outline, device.likeliest(outline)),
    )
    with storage.storing("uploads") as store:
        parts = {"outline": asdict(outline), "responses": responses}
        stored = {part: store(json.dumps(content).encode(), ".json") for part, content in parts.items()}
        options = {"name": outline.name, "plan": asdict(plan)}
        return study.uploads.create(kind=KIND, files=stored, options=options, finished=True)


def is_draft(upload: Upload) -> bool:
    return "plan" in upload.options


def outline_of(draft: Upload) -> Outline:
    return Outline.load(json.loads(storage.read(draft.files["outline"])))


def responses_of(draft: Upload) -> list[Response]:
    stored = json.loads(storage.read(draft.files["responses"]))
    return [Response._make([*about, [Look._make(look) for look in looks]]) for *about, looks in stored]


@transaction.atomic
def start(draft: Upload, plan: Plan, actor: object) -> None:
    """A second press of the button finds the draft started, and does nothing."""
    waiting = Upload.objects.filter(id=draft.id, finished=True, options__has_key="plan")
    options = draft.options | {"plan": asdict(plan), "actor": str(actor)}
    if waiting.update(options=options, finished=False, error=""):
        owe(KIND, draft.id)


@transaction.atomic
def notice_failure(upload: Upload) -> None:
    """When the worker has given up, hand a draft back to the researcher. Any other file is not kept."""
    if not upload.finished and (job := owed(KIND, upload.id).filter(failed=True).first()):
        upload.finished, upload.error = True, f"Nothing was imported: {job.error}"
        upload.save(update_fields=["finished", "error"])
        owed(KIND, upload.id).delete()
        if not is_draft(upload):
            storage.discard(upload.files.values())


@transaction.atomic
def discard(draft: Upload) -> bool:
    """False if the draft has been started meanwhile."""
    deleted, _ = Upload.objects.filter(id=draft.id, finished=True, options__has_key="plan").delete()
    if deleted:
        storage.discard(draft.files.values())
    return bool(deleted)
