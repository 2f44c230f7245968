"""Outside teams' submissions. They get frames under neutral names, and only totals back."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import IO

import numpy as np
from django.db import transaction
from django.utils.crypto import salted_hmac

from scoring.baseline import Baseline
from scoring.detections import check_threshold
from scoring.errors import InputError
from scoring.evaluation import count_detections
from scoring.files.folders import unpacked_size
from scoring.files.images import decode_labels
from scoring.files.predictions import read_predictions
from survey.baselines.models import Entrant, Publication, Submission
from survey.baselines.publishing import current_masks
from survey.progress import Progress
from survey.results.judging import Bar
from survey.studies import audit, storage, uploads
from survey.studies.models import Frame, Study, Upload

SUBMISSION = "submission"
SMALLEST_PUBLIC_GROUP = 5
# Room for any table, and for uncompressed maps of 64-bit floats.
SPARE_BYTES, BYTES_PER_PIXEL = 300 * 10**6, 8


def neutral_frames(study: Study) -> dict[str, Frame]:
    """In the order of the new names, which says nothing of the old."""
    named = {
        f"frame-{salted_hmac('frame', str(f.id), algorithm='sha256').hexdigest()[:12]}": f
        for f in study.frames
    }
    return dict(sorted(named.items()))


def left(entrant: Entrant) -> int:
    """A file that could not be read shows nothing of the masks, so it costs no submission."""
    return max(entrant.allowance - entrant.submissions.filter(upload__error="").count(), 0)


def check_size(study: Study, size: int) -> None:
    """An outsider must not be able to fill the disk that readers' answers go to."""
    pixels = sum(width * height for width, height in study.frames.values_list("width", "height"))
    if size > (most := SPARE_BYTES + BYTES_PER_PIXEL * pixels):
        raise InputError(
            f"The submission comes to {size / 1e6:,.0f} MB, and the limit for these frames is "
            f"{most / 1e6:,.0f} MB. Send only the predictions."
        )


def _latest(study: Study) -> Publication:
    latest = study.publications.last()
    if not latest or latest.masks != current_masks(list(study.frames)):
        raise InputError(
            "The study has no baseline for its present frames and masks. Ask the researchers to publish one."
        )
    return latest


def submit(entrant: Entrant, name: str, threshold: float, files: Mapping[str, IO[bytes]]) -> Submission:
    check_threshold(threshold)
    _latest(entrant.study)
    check_size(entrant.study, sum(unpacked_size(file, path) for path, file in files.items()))

    def admit(upload: Upload) -> None:
        # Holding the team's row keeps two uploads at once from sharing the last submission.
        if not left(Entrant.objects.select_for_update(no_key=True).get(id=entrant.id)):
            raise InputError("You have used all your submissions.")
        entrant.submissions.create(upload=upload, name=name)
        audit.record(entrant.study, entrant.name, f"Submitted {name}")

    return uploads.receive(entrant.study, SUBMISSION, files, admit, threshold=threshold).submission


def submission_job(upload_id: int) -> None:
    uploads.process(upload_id, _read)


def _read(upload: Upload, path: Path, progress: Progress) -> None:
    frames = neutral_frames(upload.study)
    sizes = {name: (frame.width, frame.height) for name, frame in frames.items()}
    found = read_predictions(path, sizes, upload.options["threshold"], progress=progress, sweep=False)
    ids = [frame.id for frame in frames.values()]
    points = [[ids[frame], *xy] for frame, xy in zip(found.frame.tolist(), found.xy.tolist(), strict=True)]
    totals = _totals(_latest(upload.study), upload.submission.name, points)
    with transaction.atomic():
        Submission.objects.filter(upload=upload).update(points=points, totals=totals | {"notes": found.notes})
        uploads.finish(upload)


def rank_job(study_id: int) -> None:
    """Hold every submission to the newest baseline."""
    latest = Publication.objects.filter(study=study_id).last()
    for one in Submission.objects.filter(entrant__study=study_id, points__isnull=False):
        if latest and one.totals:
            Submission.objects.filter(id=one.id).update(
                totals=one.totals | _totals(latest, one.name, one.points or [])
            )


def _totals(publication: Publication, name: str, points: list[list[float]]) -> dict[str, object]:
    frozen = Baseline.parse(publication.content, "The baseline")
    column_of = {frame: column for column, (frame, _) in enumerate(publication.masks)}

    def labels(column: int) -> np.ndarray:
        return decode_labels(storage.read(publication.masks[column][1]))

    table = np.array([(column_of[frame], x, y) for frame, x, y in points], float).reshape(-1, 3)
    _, _, counts = count_detections(frozen.frames, labels, table[:, 0].astype(np.intp), table[:, 1:])
    bar = Bar.of(frozen, labels)
    judged = bar.hold(name, counts)
    # A difference from a small group would give that group's mean away.
    compared = len(bar.readers.tp) >= SMALLEST_PUBLIC_GROUP
    return {
        "baseline": publication.number,
        **judged.metrics,
        "verdict": judged.verdict.verdict if compared else None,
        "sentence": judged.sentence if compared else None,
        "differences": {name: asdict(judged.verdict.differences[name]) for name in ("sens", "spec")}
        if compared
        else None,
    }
