"""Taking an outside team's submission, and scoring it against the latest baseline."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO

from django.db import transaction

from scoring.errors import InputError
from scoring.files.folders import unpacked_size
from scoring.files.options import ReadOptions
from scoring.networks.files import network_among
from scoring.rules.detections import check_threshold
from survey.ai import allowance
from survey.ai.clip_files import storing_files
from survey.ai.models import ModelRun, OutsideTeam
from survey.ai.runs import read_run, store_run
from survey.baselines.models import Publication
from survey.baselines.publishing import RANK, masks_changed
from survey.baselines.totals import BaselineScorer
from survey.jobs.priority import at_low_priority
from survey.jobs.queue import enqueue
from survey.site.progress import Progress
from survey.studies import audit, uploads
from survey.studies.models import Study, Upload

SUBMISSION = "submission"
# Room for any table, and for uncompressed maps of 64-bit floats.
SPARE_BYTES, BYTES_PER_PIXEL = 300 * 10**6, 8
# Room for a soft map as a PNG at a network's size.
BYTES_PER_VIDEO_FRAME = 100_000


def check_size(study: Study, size: int) -> None:
    """Refuse a submission of too many bytes: an outsider must not fill the disk that readers' answers go to."""
    most = SPARE_BYTES + sum(
        BYTES_PER_VIDEO_FRAME * length if length else BYTES_PER_PIXEL * width * height
        for width, height, length in study.frames.values_list("width", "height", "length")
    )
    if size > most:
        raise InputError(
            f"The submission comes to {size / 1e6:,.0f} MB, and the limit for these {study.noun}s is "
            f"{most / 1e6:,.0f} MB. Send only the predictions."
        )


def _current_baseline(study: Study) -> Publication:
    latest = study.publications.last()
    if not latest or masks_changed(latest):
        raise InputError(
            f"The study has no baseline for its present {study.noun}s and masks. Ask the researchers to publish one."
        )
    return latest


def submit(
    team: OutsideTeam, name: str, threshold: float, files: Mapping[str, IO[bytes]], as_given: bool = False
) -> ModelRun:
    """Queue the files for a worker, if the team's allowance permits."""
    study = team.study
    check_threshold(threshold)
    if network := network_among(files):
        raise InputError(
            f"{network} is a network, and none is run here. Run it yourself, and send its predictions."
        )
    _current_baseline(study)
    check_size(study, sum(unpacked_size(file, path) for path, file in files.items()))

    def admit(upload: Upload) -> None:
        allowance.check_before_queueing(team)
        ModelRun.submissions.create(study=study, outside_team=team, upload=upload, name=name)
        audit.record(study, team.name, f"Submitted {name}")

    return uploads.receive(study, SUBMISSION, files, admit, threshold=threshold, as_given=as_given).model_run


def submission_job(upload_id: int) -> None:
    uploads.process(upload_id, _score_upload)


def _score_upload(upload: Upload, path: Path, progress: Progress) -> None:
    publication = _current_baseline(upload.study)
    threshold, options = upload.options["threshold"], ReadOptions.of(upload.options)
    run = at_low_priority(read_run, upload.model_run, path, threshold, progress, options)
    run.totals = {"submitted_to": publication.number}
    run.totals |= at_low_priority(BaselineScorer(publication).totals, run)
    with storing_files(run), transaction.atomic():
        store_run(run)
        uploads.finish(upload)
        if publication.is_superseded():
            enqueue(RANK, upload.study_id)
