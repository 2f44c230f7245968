"""A procedure's video, from its upload to its erasure."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from django.db import transaction

from scoring.errors import InputError
from scoring.files.clips.layout import is_video
from scoring.video.procedures import make_preview
from survey.cutting.cuts import CUT, waiting
from survey.cutting.models import Procedure
from survey.jobs.priority import at_low_priority
from survey.jobs.queue import LeaseLost, enqueue, jobs_for
from survey.studies import audit, storage, vacuum
from survey.studies.frame_details import require_free_roles
from survey.studies.models import Stimulus, Study

PREVIEW = "preview"


def is_lone_video(names: Iterable[str]) -> bool:
    """Whether an upload for a new study is a video to cut from."""
    first, *others = names
    return not others and is_video(PurePosixPath(first))


def add(study: Study, files: Mapping[str, IO[bytes]], actor: object) -> list[Procedure]:
    """Store each video as a procedure and a case of its own, and queue its preview."""
    require_free_roles(study)
    with storage.storing("uploads") as store:
        stored = {PurePosixPath(name): store(file, "") for name, file in files.items()}
        with transaction.atomic():
            require_free_roles(study.lock())
            added = [
                study.procedures.create(
                    number=number, case=f"procedure-{number}", file_name=path.name, video=video
                )
                for number, (path, video) in enumerate(stored.items(), _last_number(study) + 1)
            ]
            for procedure in added:
                enqueue(PREVIEW, procedure.id)
                audit.record(study, actor, f"Uploaded the video of {procedure}")
    return added


def _last_number(study: Study) -> int:
    """An erased procedure's number lives on in its stimuli, and must not be given to another patient."""
    texts = (text for row in study.stimuli.values_list("name", "case") for text in row)
    cases = study.procedures.values_list("case", flat=True)
    named = (re.match(r"procedure-(\d{1,6})\b", text) for text in (*texts, *cases))
    return max(
        [0, *study.procedures.values_list("number", flat=True), *(int(one[1]) for one in named if one)]
    )


def preview_job(procedure_id: int) -> None:
    unread = Procedure.objects.filter(id=procedure_id, preview="", error="")
    if not (procedure := unread.first()):
        return
    shown = 0

    def report(share: float) -> None:
        nonlocal shown
        if (percent := int(100 * share)) > shown and not unread.update(percent_read=(shown := percent)):
            raise LeaseLost

    with TemporaryDirectory(prefix="polypspot-") as scratch, storage.storing("uploads") as store:
        target = Path(scratch, "preview.mp4")
        try:
            with storage.on_disk(procedure.video.name) as source:
                made = at_low_priority(make_preview, source, target, procedure.file_name, report)
        except InputError as error:
            if unread.update(error=str(error), video=""):
                storage.discard([procedure.video.name])
            return
        with target.open("rb") as file:
            preview = store(file, ".mp4")
        found = {"landmarks": made.landmarks, "damaged": made.damaged, "cut_short": made.cut_short}
        if not unread.update(
            preview=preview, width=made.size[0], height=made.size[1], **asdict(made.timing), **found
        ):
            raise LeaseLost


def problem(procedure: Procedure) -> str:
    """Why it will get no preview, or ""."""
    job = None if procedure.preview else jobs_for(PREVIEW, procedure.id).filter(failed=True).first()
    return procedure.error or (f"The video could not be read: {job.error}" if job else "")


def set_case(procedure: Procedure, case: str, actor: object) -> None:
    """Its stimuli follow, except those that were given another case. Call it with the study locked."""
    with audit.logged(procedure.study, actor, f'Set the case of {procedure} to "{case}"'):
        Stimulus.objects.filter(cut__procedure=procedure, case=procedure.case).update(case=case)
        Procedure.objects.filter(id=procedure.id).update(case=case)


def erase(procedure: Procedure, actor: object) -> None:
    """Delete the original, its preview and its file's name. What was cut stays. Call it with the study locked."""
    if waiting(procedure.cuts.all()).exists():
        raise InputError("Something is still being cut from this video. Wait for that, or remove it.")
    for kind in (PREVIEW, CUT):
        jobs_for(kind, procedure.id).delete()
    audit.record(procedure.study, actor, f"Erased the video of {procedure}")
    procedure.delete()
    vacuum.request()
