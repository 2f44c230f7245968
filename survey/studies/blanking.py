"""Hiding burned-in details. A frame's pixels are read only through `picture`."""

import io
import math
from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet
from PIL import Image

from scoring.errors import InputError
from scoring.files.images.opening import display_jpeg
from survey.jobs.priority import at_low_priority
from survey.jobs.queue import enqueue
from survey.site.text import plural
from survey.studies import audit, storage
from survey.studies.models import Stimulus, Study

BLANK = "blank"


def picture(frame: Stimulus) -> bytes:
    """The frame's JPEG with every blank applied, also before a worker has stored it so."""
    if frame.blanks == frame.blanked:
        return storage.read(frame.image.name)
    whole = storage.read((frame.unblanked or frame.image).name)
    if len(frame.blanks) <= frame.permanent_blanks:
        return whole
    image = Image.open(io.BytesIO(whole))
    width, height = image.size
    for left, top, right, bottom in frame.blanks:
        box = (int(left * width), int(top * height), math.ceil(right * width), math.ceil(bottom * height))
        image.paste((0, 0, 0), box)
    return display_jpeg(image)


def _frames_to_change(study: Study, only: Stimulus | None) -> QuerySet[Stimulus]:
    if study.lock().state == Study.State.OPEN:
        raise InputError("Readers are seeing these frames. Close the study first, to blank something.")
    return study.stimuli.filter(id=only.id) if only else study.stimuli.all()


@transaction.atomic
def blank_area(study: Study, only: Stimulus | None, box: Sequence[float], actor: object) -> str:
    """Blank a rectangle on one frame, or on all. Returns what was done, in words."""
    blank(study, _frames_to_change(study, only), box)
    audit.record(study, actor, did := f"Blanked an area of {only or 'every frame'}")
    return did


@transaction.atomic
def undo_blanks(study: Study, only: Stimulus | None, actor: object) -> str:
    """Take away the blanks that are not permanent, from one frame or all. Returns what was done, in words."""
    undone = _undo(study, _frames_to_change(study, only))
    audit.record_change(study, actor, did := f"Undid the blanking of {only or plural(undone, 'frame')}")
    return did


@transaction.atomic
def blank(study: Study, frames: QuerySet[Stimulus], box: Sequence[float]) -> None:
    """Add a rectangle, as left, top, right and bottom in shares of the frame."""
    # The frames are read under the lock, or one of two blanks at once would be lost.
    study.lock()
    changed = list(frames.all())
    for frame in changed:
        frame.blanks = [*frame.blanks, list(box)]
    _save(study, changed)
    study.data_erased()


def _undo(study: Study, frames: QuerySet[Stimulus]) -> int:
    changed = [frame for frame in frames.select_related("study") if frame.undoable_blanks]
    if not changed:
        raise InputError(
            "There is no blanking to undo. It is permanent in a study that was opened, copied or restored, "
            "or has a baseline."
        )
    for frame in changed:
        frame.blanks = frame.blanks[: frame.permanent_blanks]
    _save(study, changed)
    return len(changed)


def make_permanent(study: Study) -> None:
    """Call this in the transaction that makes the study's blanks final."""
    if study.stimuli.exclude(blanks=[]).exists():
        enqueue(BLANK, study.id)


def _save(study: Study, frames: list[Stimulus]) -> None:
    Stimulus.objects.bulk_update(frames, ["blanks"], 200)
    enqueue(BLANK, study.id)


def blank_job(study_id: int) -> None:
    """Store each frame as blanked. Once the blanks are final, the unblanked copy is destroyed."""
    for frame in Stimulus.objects.filter(study=study_id).select_related("study"):
        if frame.blanks == frame.blanked and (frame.undoable_blanks or not frame.unblanked):
            continue
        content = at_low_priority(picture, frame)
        kept = (frame.unblanked or frame.image).name if frame.undoable_blanks else ""
        with storage.storing("frames") as store, transaction.atomic():
            image = store(content, ".jpg")
            stored = Stimulus.objects.filter(id=frame.id, image=frame.image.name).update(
                image=image,
                image_bytes=len(content),
                blanked=frame.blanks,
                unblanked=kept,
                permanent_blanks=frame.permanent_blanks if kept else len(frame.blanks),
            )
            storage.discard({frame.image.name, frame.unblanked.name} - {kept} if stored else {image})
