"""Hiding burned-in details.

A frame's pixels are read only through `picture`, and a clip's through `still`, `video_name` or `video_file`.
"""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, QuerySet
from PIL import Image

from scoring.errors import InputError
from scoring.files.images.opening import display_jpeg
from scoring.video import clips
from survey.jobs.priority import at_low_priority
from survey.jobs.queue import enqueue
from survey.site.seeking import open_seekable
from survey.site.text import plural
from survey.studies import audit, storage
from survey.studies.models import Stimulus, Study

BLANK = "blank"


class BeingBlanked(InputError):
    """A clip is wanted that a worker has yet to encode with its blanks."""


def picture(frame: Stimulus) -> bytes:
    """The frame's JPEG with every blank applied, also before a worker has stored it so."""
    if frame.blanks == frame.blanked:
        return storage.read(frame.image.name)
    whole = storage.read((frame.unblanked or frame.image).name)
    if len(frame.blanks) <= frame.permanent_blanks:
        return whole
    return _jpeg(Image.open(io.BytesIO(whole)), frame.blanks)


def still(clip: Stimulus, video_frame: int) -> bytes:
    """One video frame's JPEG, as `picture` gives a frame's."""
    from scoring.video import stored  # It loads FFmpeg.

    if not 0 <= video_frame < clip.timing.length:
        raise InputError(f"{clip} has no video frame {video_frame}.")
    name = clip.video.name if clip.blanks == clip.blanked else _whole_video(clip)
    with open_seekable(str(name)) as file:
        return _jpeg(stored.picture(file, clip.timing, video_frame, (clip.width, clip.height)), clip.blanks)


def _jpeg(image: Image.Image, blanks: list[list[float]]) -> bytes:
    width, height = image.size
    for left, top, right, bottom in blanks:
        box = (int(left * width), int(top * height), math.ceil(right * width), math.ceil(bottom * height))
        image.paste((0, 0, 0), box)
    return display_jpeg(image)


def video_name(clip: Stimulus) -> str:
    """The stored MP4 with every blank applied. A request cannot wait for an encoding, so this may refuse."""
    if name := _ready_video(clip):
        return name
    raise BeingBlanked(f"{clip} is being blanked. Try again in a minute.")


@contextmanager
def video_file(clip: Stimulus) -> Iterator[Path]:
    """The MP4 with every blank applied, on disk. For workers and commands, since it may have to be encoded."""
    if name := _ready_video(clip):
        with storage.on_disk(name) as path:
            yield path
        return
    with storage.on_disk(_whole_video(clip)) as whole, TemporaryDirectory(prefix="polypspot-") as scratch:
        target = Path(scratch, "blanked.mp4")
        clips.blank(whole, target, clip.name, clip.timing, clip.blanks)
        yield target


def _whole_video(clip: Stimulus) -> str:
    return str((clip.unblanked_video or clip.video).name)


def _ready_video(clip: Stimulus) -> str:
    """The stored file that has just the clip's blanks, or "" if there is none yet."""
    if clip.blanks == clip.blanked:
        return clip.video.name or ""
    return _whole_video(clip) if len(clip.blanks) <= clip.permanent_blanks else ""


def waiting(study: Study) -> int:
    """How many clips a worker has yet to store as blanked. A frame never makes anyone wait."""
    return study.stimuli.exclude(blanks=F("blanked")).count() if study.has_clips else 0


def require_done(study: Study) -> None:
    if count := waiting(study):
        raise BeingBlanked(
            f"The blanking of {plural(count, 'clip')} is still under way. Try again when it is done."
        )


def _frames_to_change(study: Study, only: Stimulus | None) -> QuerySet[Stimulus]:
    if study.lock().state == Study.State.OPEN:
        raise InputError(
            f"Readers are seeing these {study.noun}s. Close the study first, to blank something."
        )
    return study.stimuli.filter(id=only.id) if only else study.stimuli.all()


@transaction.atomic
def blank_area(study: Study, only: Stimulus | None, box: Sequence[float], actor: object) -> str:
    """Blank a rectangle on one frame, or on all. Returns what was done, in words."""
    blank(study, _frames_to_change(study, only), box)
    audit.record(study, actor, did := f"Blanked an area of {only or f'every {study.noun}'}")
    return did


@transaction.atomic
def undo_blanks(study: Study, only: Stimulus | None, actor: object) -> str:
    """Take away the blanks that are not permanent, from one frame or all. Returns what was done, in words."""
    undone = _undo(study, _frames_to_change(study, only))
    audit.record_change(study, actor, did := f"Undid the blanking of {only or plural(undone, study.noun)}")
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
    """Store each frame or clip as blanked. Once the blanks are final, the unblanked copy is destroyed."""
    frames = Stimulus.objects.filter(study=study_id).select_related("study")
    for listed in filter(_needs_work, frames):
        # Clips take long, and meanwhile this one may have changed or gone.
        frame = frames.filter(id=listed.id).first() if listed.is_clip else listed
        if frame and _needs_work(frame):
            _store_blanked(frame)


def _needs_work(frame: Stimulus) -> bool:
    return frame.blanks != frame.blanked or bool(frame.unblanked and not frame.undoable_blanks)


def _store_blanked(frame: Stimulus) -> None:
    content, undoable = at_low_priority(picture, frame), frame.undoable_blanks
    with storage.storing("frames") as store:
        files = {
            "image": store(content, ".jpg"),
            "unblanked": (frame.unblanked or frame.image).name if undoable else "",
            "video": (_ready_video(frame) or at_low_priority(_encode, frame, store)) if frame.is_clip else "",
            "unblanked_video": _whole_video(frame) if undoable and frame.is_clip else "",
        }
        before, after = {getattr(frame, column).name for column in files}, set(files.values())
        video_bytes = default_storage.size(str(files["video"])) if frame.is_clip else 0
        with transaction.atomic():
            stored = Stimulus.objects.filter(id=frame.id, image=frame.image.name).update(
                **files,
                image_bytes=len(content),
                video_bytes=video_bytes,
                blanked=frame.blanks,
                permanent_blanks=frame.permanent_blanks if undoable else len(frame.blanks),
            )
            storage.discard(before - after if stored else after - before)


def _encode(clip: Stimulus, store: storage.Store) -> str:
    with video_file(clip) as path, path.open("rb") as file:
        return store(file, ".mp4")
