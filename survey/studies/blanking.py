"""Hiding burned-in details. A frame's pixels are read only through `picture`."""

import io
import math
from collections.abc import Iterable, Sequence

from django.db import transaction
from PIL import Image

from scoring.files.images import display_jpeg
from survey.jobs.queue import owe
from survey.studies import storage
from survey.studies.models import Frame, Study

BLANK = "blank"


def picture(frame: Frame) -> bytes:
    """The frame's JPEG with every blank applied, also before a worker has stored it so."""
    if frame.blanks == frame.blanked:
        return storage.read(frame.image.name)
    whole = storage.read((frame.unblanked or frame.image).name)
    if not frame.blanks:
        return whole
    image = Image.open(io.BytesIO(whole))
    width, height = image.size
    for left, top, right, bottom in frame.blanks:
        box = (int(left * width), int(top * height), math.ceil(right * width), math.ceil(bottom * height))
        image.paste((0, 0, 0), box)
    return display_jpeg(image)


@transaction.atomic
def blank(study: Study, frames: Iterable[Frame], box: Sequence[float] | None) -> None:
    """Add a rectangle, as left, top, right and bottom in shares of the frame. None takes all away."""
    changed = list(frames)
    for frame in changed:
        permanent = [] if frame.unblanked else frame.blanked
        frame.blanks = [*frame.blanks, list(box)] if box else permanent
    Frame.objects.bulk_update(changed, ["blanks"], 200)
    owe(BLANK, study.id)
    study.results_changed()


def blank_job(study_id: int) -> None:
    """Store each frame as blanked. Once the study has opened, the unblanked copy is destroyed."""
    for frame in Frame.objects.filter(study=study_id).select_related("study"):
        undoable = not frame.study.opened_at
        if frame.blanks == frame.blanked and (undoable or not frame.unblanked):
            continue
        content = picture(frame)
        kept = (frame.unblanked or frame.image).name if undoable and frame.blanks else ""
        with storage.storing("frames") as store, transaction.atomic():
            image = store(content, ".jpg")
            Frame.objects.filter(id=frame.id).update(
                image=image, image_bytes=len(content), blanked=frame.blanks, unblanked=kept
            )
            storage.discard({frame.image.name, frame.unblanked.name} - {kept})
