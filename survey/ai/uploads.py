"""A researcher's uploaded predictions or network, from the admin or the API to the worker that reads them."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from django.db import transaction
from django.db.models import QuerySet

from scoring.files.options import ReadOptions
from scoring.networks.files import network_among
from scoring.networks.settings import NetworkSettings, parse_size
from scoring.rules.detections import check_threshold
from survey.ai.clip_files import storing_files
from survey.ai.networks import run_on_frames
from survey.ai.prompting import choose_prompts, require_choosable
from survey.ai.runs import new_run, read_run, store_run
from survey.jobs.priority import at_low_priority
from survey.jobs.queue import jobs_for
from survey.site.progress import Progress
from survey.studies import audit, storage, upload_questions, uploads
from survey.studies.models import Study, Upload

MODEL_UPLOAD, NETWORK_UPLOAD = "model", "network"
STOPPED = "The run was stopped in the admin."


def upload_model(
    study: Study,
    name: str,
    threshold: float,
    files: Mapping[str, IO[bytes]],
    actor: object,
    via: str = "",
    **options: Any,
) -> Upload:
    """Queue the files for a worker. `via` tells the log how they came, if not by the admin.

    `options` are fields of `ReadOptions` and `NetworkSettings`, and `prompts` to show the model to aided readers.
    An empty one is not said.
    """
    check_threshold(threshold)
    name = new_run(study, name).name
    said = {option: value for option, value in options.items() if value}
    if "prompts" in said:
        require_choosable(study)
    kind = NETWORK_UPLOAD if network_among(files) else MODEL_UPLOAD
    if kind == NETWORK_UPLOAD and "input_size" in said:
        parse_size(said["input_size"])

    def log(_: Upload) -> None:
        audit.record(study, actor, f"Uploaded the model {name}" + (f" through {via}" if via else ""))

    return uploads.receive(study, kind, files, log, name=name, threshold=threshold, ask=not via, **said)


def import_job(upload_id: int) -> None:
    uploads.process(upload_id, _import_upload)


def _import_upload(upload: Upload, path: Path, progress: Progress) -> None:
    name = upload.options["name"]
    upload_questions.discard_replaced(upload, model_uploads(upload.study).filter(options__name=name))
    run = new_run(upload.study, name)
    if upload.options.get("prompts"):
        require_choosable(upload.study)
    threshold, options = upload.options["threshold"], ReadOptions.of(upload.options)
    if network := network_among(upload.files):
        path, settings = path / network if path.is_dir() else path, NetworkSettings.of(upload.options)
        at_low_priority(run_on_frames, run, path, threshold, progress, settings, options)
    else:
        at_low_priority(read_run, run, path, threshold, progress, options)
    with storing_files(run), transaction.atomic():
        store_run(run)
        if upload.options.get("prompts"):
            choose_prompts(run, audit.SYSTEM)
        uploads.finish(upload)


def model_uploads(study: Study) -> QuerySet[Upload]:
    return study.uploads.filter(kind__in=[MODEL_UPLOAD, NETWORK_UPLOAD]).order_by("id")


def latest_uploads(study: Study) -> list[Upload]:
    """The last upload under each model's name, unless it was dismissed, and every network that is still to run."""
    every = list(model_uploads(study))
    last = {upload.options["name"]: upload for upload in every}
    return [
        upload
        for upload in every
        if (upload is last[upload.options["name"]] or (upload.kind == NETWORK_UPLOAD and not upload.finished))
        and not upload.options.get("dismissed")
    ]


def dismiss_upload(upload: Upload) -> None:
    """Hide an upload's error. The row stays, since a program may still ask the API how it ended."""
    Upload.objects.filter(id=upload.id).update(options=upload.options | {"dismissed": True})


@transaction.atomic
def stop_upload(upload: Upload, actor: object) -> bool:
    """End a network's run and delete its file. False if it had ended already."""
    upload.study.lock()
    if not Upload.objects.filter(id=upload.id, finished=False).update(finished=True, error=STOPPED):
        return False
    dismiss_upload(upload)
    # Its worker finds the job gone when it next reports progress.
    jobs_for(upload.kind, upload.id).delete()
    storage.discard(upload.files.values())
    audit.record(upload.study, actor, f"Stopped the network {upload.options['name']}")
    return True
