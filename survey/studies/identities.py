"""Confirming and correcting which of a clip's outlines are the same lesion.

Each function changes the version that `clip` has, refuses if that is no longer the reference, and gives the new one.
"""

from collections.abc import Collection

import numpy as np
from django.utils.text import get_text_list
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.rules.clips.grouping import grouped
from scoring.rules.clips.key_frames import Outlined, reassigned, within
from scoring.rules.clips.stretches import ClipRegions
from survey.site.text import plural
from survey.studies.clip_versions import LINKED, read_outlined, set_truth
from survey.studies.models import Annotation, Stimulus


def confirm(clip: Stimulus, actor: object) -> Annotation:
    if clip.truth.identities != LINKED:
        raise InputError(f"The lesions of {clip} need no confirming.")
    change = f"Confirmed {plural(len(clip.lesions), 'lesion')}"
    return set_truth(clip, read_outlined(clip), change, actor, Annotation(form=clip.truth.form))


def group(clip: Stimulus, count: int, actor: object) -> Annotation:
    """Sort all the outlines into this many lesions, by their places and sizes."""
    _require(clip, [1])
    truth = read_outlined(clip)
    regions = ClipRegions.of(truth.tracks)
    most = len(regions.stretches())
    if not 1 <= count <= most:
        raise InputError(f"The outlines of {clip} can make from 1 to {plural(most, 'lesion')}.")
    lesion = grouped(regions, truth.tracks.size, count)[regions.of_rectangle]
    return set_truth(
        clip, reassigned(truth, lesion), f"Sorted the outlines into {plural(count, 'lesion')}", actor
    )


def join(clip: Stimulus, lesions: Collection[int], actor: object) -> Annotation:
    _require(clip, numbers := sorted(set(lesions)))
    if len(numbers) < 2:
        raise InputError("Choose two different lesions to join.")
    truth, change = (
        read_outlined(clip),
        f"Joined lesions {get_text_list([str(one) for one in numbers], 'and')}",
    )
    return _move(clip, truth, np.isin(truth.tracks.lesion, numbers), numbers[0], change, actor)


def split(clip: Stimulus, lesion: int, video_frame: int, actor: object) -> Annotation:
    """From this video frame on, the lesion is a new one."""
    _require(clip, [lesion])
    truth, spans = read_outlined(clip), clip.lesions[lesion - 1]["spans"]
    first, last = spans[0][0], spans[-1][1]
    if not first < video_frame <= last:
        raise InputError(
            f"Lesion {lesion} is visible from video frame {first} to {last}, so nothing is split at {video_frame}. "
            "Go to the video frame in which the other lesion first appears."
        )
    which = (truth.tracks.lesion == lesion) & (truth.tracks.video_frame >= video_frame)
    change = f"Split lesion {lesion} from video frame {video_frame} on"
    return _move(clip, truth, which, len(clip.lesions) + 1, change, actor)


def give(
    clip: Stimulus, stretch: int, span: tuple[int, int], to: int, actor: object, swap: bool = False
) -> Annotation:
    """Give a `Stretch`, from the first video frame of `span` to the last, to a lesion. 0 is a new one.

    With `swap`, that lesion's own outlines in those video frames go the other way.
    """
    _require(clip, [to or 1])
    truth = read_outlined(clip)
    tracks, regions = truth.tracks, ClipRegions.of(truth.tracks)
    which = regions.stretch[regions.of_rectangle] == stretch
    which &= (span[0] <= tracks.video_frame) & (tracks.video_frame <= span[1])
    if not which.any():
        raise InputError(f"That outline is not in video frames {span[0]} to {span[1]}. Nothing was changed.")
    if (owner := int(tracks.lesion[which][0])) == to:
        raise InputError(f"That outline is of lesion {to} already. Choose the lesion that it really shows.")
    first, last = tracks.video_frame[which][[0, -1]].tolist()
    where = f"video frames {first} to {last}" if first < last else f"video frame {first}"
    change = f"Gave lesion {owner}'s outline in {where} to {f'lesion {to}' if to else 'a new lesion'}"
    lesion = np.where(which, to or len(clip.lesions) + 1, tracks.lesion).astype(np.uint16)
    if swap and len(theirs := within(tracks, to, first, last)):
        lesion[theirs], change = owner, f"Swapped lesions {owner} and {to} in {where}"
    return set_truth(clip, reassigned(truth, lesion), change, actor)


def _require(clip: Stimulus, lesions: Collection[int]) -> None:
    for lesion in lesions:
        if not 1 <= lesion <= len(clip.lesions):
            raise InputError(f"{clip} has {plural(len(clip.lesions), 'lesion')}, and no lesion {lesion}.")


def _move(
    clip: Stimulus, truth: Outlined, which: NDArray[np.bool_], to: int, change: str, actor: object
) -> Annotation:
    lesion = np.where(which, to, truth.tracks.lesion).astype(np.uint16)
    return set_truth(clip, reassigned(truth, lesion), change, actor)
