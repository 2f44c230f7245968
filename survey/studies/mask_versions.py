"""Changing a frame's truth: each change is a new version, which can be undone."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.db import transaction

from scoring.errors import InputError
from scoring.files.masks.true_masks import read_mask, speck_warnings
from scoring.rules.lesions import Truth
from survey.site.text import plural
from survey.studies import audit, storage
from survey.studies.frame_details import roles_fixed
from survey.studies.masks import from_truth
from survey.studies.models import Annotation, Stimulus

GONE = "That mask has been used, replaced or discarded since this page was shown. Nothing was changed."
NEEDED = "The study has opened or has readers or models, so the frame needs a mask. Choose or draw another."
CHANGED = "The frame's mask has been changed since you began. Nothing was changed."


def new_version(
    frame: Stimulus, truth: Truth, origin: str, actor: object, store: storage.Store
) -> Annotation:
    """An unsaved successor of the frame's reference."""
    present = frame.reference

    def store_if_changed(content: Any, extension: str) -> str:
        # A baseline knows a mask by its file's name, and still holds if the pixels are the same.
        if present and present.labels and storage.read(present.labels.name) == content:
            return str(present.labels.name)
        return store(content, extension)

    version = from_truth(truth, speck_warnings(truth, "The outline"), origin, store_if_changed)
    version.stimulus, version.author, version.previous = frame, str(actor), present
    return version


def propose(frame: Stimulus, path: Path, name: str, actor: object) -> Annotation:
    """Nothing is scored by the proposal until it is accepted. It replaces an earlier proposal."""
    warnings: list[str] = []
    truth = read_mask(path, (frame.width, frame.height), name, warnings)
    with storage.storing("frames") as store:
        proposal = from_truth(truth, warnings, Annotation.Origin.CORRECTION, store)
        proposal.stimulus, proposal.author, proposal.proposed = frame, str(actor), True
        with transaction.atomic():
            frame.study.lock()
            frame.annotations.filter(proposed=True).delete()
            proposal.save()
    return proposal


@transaction.atomic
def discard(frame: Stimulus, proposal: int) -> None:
    frame.study.lock()
    if not frame.annotations.filter(id=proposal, proposed=True).delete()[0]:
        raise InputError(GONE)


@transaction.atomic
def accept(frame: Stimulus, proposal: int, actor: object) -> None:
    frame = _locked(frame)
    rests_on = frame.reference.rests_on if frame.reference else []
    waiting = frame.annotations.filter(id=proposal, proposed=True)
    if not waiting.update(proposed=False, previous=frame.reference, rests_on=rests_on):
        raise InputError(GONE)
    _set_reference(frame, proposal, "Corrected" if frame.reference else "Added", actor)


def set_drawn(
    frame: Stimulus, truth: Truth, actor: object, based_on: int | None, seen: Sequence[int] = ()
) -> Annotation:
    """Make the researcher's outline the reference, if that is still `based_on`.

    `seen` are the ids of the experts' outlines that counted when they began. Any other is pointed out afterwards.
    """
    frame = Stimulus.objects.get(id=frame.id)
    with storage.storing("frames") as store:
        drawn = new_version(frame, truth, Annotation.Origin.CORRECTION, actor, store)
        with transaction.atomic():
            frame = _locked(frame)
            if not frame.reference_id == drawn.previous_id == based_on:
                raise InputError(CHANGED)
            own = frame.annotations.by_experts().values_list("id", flat=True)
            drawn.form, drawn.rests_on = Annotation.Form.DRAWN, sorted(set(own) & set(seen))
            drawn.save()
            _set_reference(frame, drawn.id, "Corrected" if based_on else "Drew", actor)
    return drawn


@transaction.atomic
def unset_drawn(frame: Stimulus, actor: object, based_on: int | None) -> None:
    """Leave the frame without truth again, if its reference is still `based_on`. Its versions are kept."""
    frame = _locked(frame)
    if frame.reference_id != based_on:
        raise InputError(CHANGED)
    if based_on and roles_fixed(frame.study):
        raise InputError(NEEDED)
    if based_on:
        _set_reference(frame, None, "Took back", actor)


def versions_of(frame: Stimulus) -> list[Annotation]:
    """Every truth that the frame has had and every expert's outline, the newest first."""
    return list(frame.annotations.filter(proposed=False).defer("runs").order_by("-id"))


def can_undo(*frames: Stimulus) -> bool:
    """Whether each frame's reference has a forerunner, or was made here and may be taken away again."""
    if not all(frame.reference for frame in frames):
        return False
    first = [frame for frame in frames if not frame.truth.previous_id]
    if not all(frame.truth.author and frame.study.came_bare for frame in first):
        return False
    return not (first and roles_fixed(first[0].study))


@transaction.atomic
def undo(frame: Stimulus, version: int, actor: object) -> None:
    """Go back to what the frame had before this version, if that is still its reference."""
    frame = _locked(frame)
    if frame.reference_id != version:
        raise InputError(GONE)
    if not can_undo(frame):
        raise InputError(NEEDED)
    _set_reference(
        frame, frame.truth.previous_id, "Restored" if frame.truth.previous_id else "Took back", actor
    )


def _locked(frame: Stimulus) -> Stimulus:
    return frame.study.lock().stimuli.get(id=frame.id)


def _set_reference(frame: Stimulus, annotation: int | None, verb: str, actor: object) -> None:
    before, now = frame.reference, frame.annotations.get(id=annotation) if annotation else None
    Stimulus.objects.filter(id=frame.id).update(reference=now, kept_despite=None)
    audit.record_change(frame.study, actor, f"{verb} the mask of {frame}: {_describe_change(before, now)}")


def _describe_change(before: Annotation | None, now: Annotation | None) -> str:
    if before and now:
        return f"{plural(len(before.lesions), 'lesion')} before, {len(now.lesions)} now"
    return plural(len(now.lesions), "lesion") if now else "it has none now"
