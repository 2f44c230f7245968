"""Changing a clip's truth. As for a frame's mask, each change is a new version, which can be undone."""

from django.db import transaction

from scoring.errors import InputError
from scoring.rules.clips.key_frames import KeyFrame, Outlined
from scoring.rules.clips.tracks import Tracks
from survey.site.text import plural
from survey.studies import audit, mask_versions, storage
from survey.studies.clips import Packed, from_tracks, pack, read_tracks
from survey.studies.frame_details import roles_fixed
from survey.studies.models import Annotation, Stimulus

CHANGED = "The clip's lesions have been changed since this page was shown. Nothing was changed now."
NEEDED = "The study has opened or has readers or models, so the clip needs a settled truth. Correct this one."
LINKED, CONFIRMED = Annotation.Identities.LINKED, Annotation.Identities.CONFIRMED
CORRECTION = Annotation.Origin.CORRECTION


def read_outlined(clip: Stimulus) -> Outlined:
    """The reference with its key frames. For a clip without one, it is blank."""
    if not clip.reference:
        return Outlined(Tracks.of_labels((clip.width, clip.height), clip.timing.length, []))
    return Outlined(read_tracks(clip), [KeyFrame(**key) for key in clip.reference.key_frames])


def set_truth(
    clip: Stimulus,
    truth: Outlined,
    change: str,
    actor: object,
    like: Annotation | None = None,
    packed: Packed | None = None,
) -> Annotation:
    """Make a new version the reference, if that is still the one that `clip` has. `change` is for the log.

    Its form and identities are those of `like`, or the reference's. So linked lesions wait through corrections.
    A caller that is in a transaction gives the tracks `packed`.
    """
    present, like = clip.reference, like or clip.truth
    identities = LINKED if like.identities == LINKED else CONFIRMED
    with storage.storing("frames") as store:
        # A baseline knows a clip's truth by its file's name, and still holds if the pixels are the same.
        if present and truth.tracks.same_as(read_tracks(clip)):
            version = Annotation(
                origin=CORRECTION, tracks=present.tracks.name, identities=identities, lesions=present.lesions
            )
        else:
            version = from_tracks(packed or pack(truth.tracks), identities, CORRECTION, store)
        version.stimulus, version.author, version.previous, version.change = clip, str(actor), present, change
        version.form = like.form
        version.warnings = present.warnings if present else []
        version.key_frames = [
            {"lesion": key.lesion, "video_frame": key.video_frame, "onward": key.onward}
            for key in truth.key_frames
        ]
        with transaction.atomic():
            clip = _locked(clip, clip.reference_id)
            version.save()
            _set_reference(clip, version, change, actor)
    return version


def set_drawn(
    clip: Stimulus, start: Annotation | None, truth: Outlined, actor: object, packed: Packed | None = None
) -> Annotation:
    """`truth` was drawn on key frames, from the version `start`."""
    if start and start.identities == LINKED and clip.truth.identities != LINKED and roles_fixed(clip.study):
        raise InputError(
            "This drawing began before the clip's lesions were confirmed. Discard it, and draw again."
        )
    change = "Corrected the outlines" if start else "Outlined the lesions"
    like = (
        start
        if start and start.lesions and truth.tracks.count
        else Annotation(form=Annotation.Form.KEY_FRAMES)
    )
    return set_truth(clip, truth, change if truth.tracks.count else "Found no lesion", actor, like, packed)


def set_no_lesion(clip: Stimulus, actor: object) -> Annotation:
    """The answer for a clip that came without truth."""
    if clip.reference:
        raise InputError(CHANGED)
    return set_drawn(clip, None, read_outlined(clip), actor)


def can_undo(clip: Stimulus) -> bool:
    previous = clip.reference and clip.reference.previous
    unsettles = previous and previous.identities == LINKED and clip.truth.identities != LINKED
    return mask_versions.can_undo(clip) and not (unsettles and roles_fixed(clip.study))


@transaction.atomic
def undo(clip: Stimulus, actor: object) -> str:
    """Go back to what came before the reference, if that is still `clip`'s. Returns what was done, in words."""
    clip = _locked(clip, clip.reference_id)
    if not (clip.reference and (clip.reference.previous_id or clip.reference.author)):
        raise InputError("There is no change to undo.")
    if not can_undo(clip):
        raise InputError(NEEDED)
    _set_reference(clip, clip.truth.previous, did := f"Undid “{clip.truth.description}”", actor)
    return did


def _locked(clip: Stimulus, reference: int | None) -> Stimulus:
    fresh = clip.study.lock().stimuli.filter(id=clip.id, reference=reference).first()
    if not fresh:
        raise InputError(CHANGED)
    return fresh


def _set_reference(clip: Stimulus, version: Annotation | None, change: str, actor: object) -> None:
    before, now = (
        plural(len(one.lesions), "lesion") if one else "no truth" for one in (clip.reference, version)
    )
    Stimulus.objects.filter(id=clip.id).update(reference=version)
    audit.record_change(clip.study, actor, f"{clip}: {change}; {before} before, {now} now")
