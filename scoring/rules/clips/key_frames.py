"""Drawing and correcting a clip's truth on key frames."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.interpolation import interpolate
from scoring.rules.clips.rectangles import Rectangles, of_rows
from scoring.rules.clips.stacked import tidied
from scoring.rules.clips.tracks import Tracks
from scoring.rules.frames import Size
from scoring.rules.outlines import Stroke, apply_strokes, instance_runs

# What a lesion does until its next key frame. Kept are the outlines that came with the clip.
INTERPOLATED, HIDDEN, KEPT = ONWARD = ("interpolated", "hidden", "kept")


@dataclass(frozen=True, order=True)
class KeyFrame:
    """A video frame in which the researcher outlined a lesion. The outline is in the tracks.

    `onward` is empty for a lesion's last. Whether it `can_keep` outlines until the next holds only while editing.
    """

    lesion: int
    video_frame: int
    onward: str = ""
    can_keep: bool = False


class Edit(TypedDict):
    """One step in the editor. `erase` takes a lesion out of the video frames from its first number to its second.

    `strokes` are its whole outline in `video_frame`, which is a key frame if they leave any.
    """

    lesion: int
    video_frame: int
    erase: NotRequired[list[int]]
    strokes: NotRequired[list[Stroke]]
    onward: NotRequired[str]


@dataclass(frozen=True)
class Outlined:
    """A clip's truth with its key frames. After a change, `numbers` are what its lesions were called in that."""

    tracks: Tracks
    key_frames: Sequence[KeyFrame] = ()
    numbers: Sequence[int] = ()

    @classmethod
    def of(cls, parts: Sequence[Tracks], key_frames: Sequence[KeyFrame]) -> "Outlined":
        tracks, numbers = tidied(*parts)
        renumbered = (
            replace(key, lesion=numbers.index(key.lesion) + 1) for key in key_frames if key.lesion in numbers
        )
        return cls(
            tracks, [key for key in renumbered if len(within(tracks, key.lesion, key.video_frame))], numbers
        )


def within(tracks: Tracks, lesion: int, first: int, last: int | None = None) -> NDArray[np.intp]:
    """The indices of a lesion's rectangles in one video frame, or from the first to the last."""
    start, stop = tracks.offsets[[first, (first if last is None else last) + 1]]
    return start + np.flatnonzero(tracks.lesion[start:stop] == lesion)


def edited(truth: Outlined, edits: Sequence[Edit], starts: NDArray[np.float64]) -> Outlined:
    """The truth after these edits. `starts` are the times of its video frames."""
    tracks = truth.tracks
    stays, shapes, wishes = np.ones(len(tracks.lesion), bool), {}, {}
    for key, last in _with_next(truth.key_frames):
        shapes[key.lesion, key.video_frame] = tracks.rectangles[within(tracks, key.lesion, key.video_frame)]
        wishes[key.lesion, key.video_frame] = key.onward
        stays[within(tracks, key.lesion, key.video_frame, last if key.onward == INTERPOLATED else None)] = (
            False
        )
    for edit in edits:
        lesion, _ = place = edit["lesion"], edit["video_frame"]
        if "erase" in edit:
            first, last = edit["erase"]
            stays[within(tracks, lesion, first, last)] = False
            shapes = {
                at: shape for at, shape in shapes.items() if at[0] != lesion or not first <= at[1] <= last
            }
        if "strokes" in edit:
            wishes[place] = wishes[place] if place in shapes else ""
            shapes[place] = _shape(json.dumps(edit["strokes"]), tracks.size)
            if not len(shapes[place]):
                del shapes[place]
        if "onward" in edit:
            wishes[place] = edit["onward"]
    key_frames = []
    for key, last in _with_next([KeyFrame(*place) for place in sorted(shapes)]):
        stays[within(tracks, key.lesion, key.video_frame)] = False
        if last is not None:
            between = within(tracks, key.lesion, key.video_frame + 1, last - 1)
            can_keep = bool(stays[between].any())
            onward = wishes[key.lesion, key.video_frame] or (KEPT if can_keep else INTERPOLATED)
            key = replace(
                key, onward=HIDDEN if onward == KEPT and not can_keep else onward, can_keep=can_keep
            )
            stays[between] &= onward == KEPT
        key_frames.append(key)
    drawn = [*shapes.items(), *_interpolated(key_frames, shapes, starts, tracks.size)]
    parts = [
        Tracks(
            tracks.size,
            tracks.length,
            np.full(len(shape), at, np.int32),
            np.full(len(shape), lesion, np.uint16),
            shape,
        )
        for (lesion, at), shape in drawn
    ]
    return Outlined.of([tracks.take(stays), *parts], key_frames)


def reassigned(truth: Outlined, lesion: NDArray[np.uint16]) -> Outlined:
    """The truth with this lesion for each rectangle. A stretch that is broken up or added to keeps its outlines."""
    before, after, key_frames = truth.tracks, replace(truth.tracks, lesion=lesion), {}
    for key, last in _with_next(truth.key_frames):
        own = within(before, key.lesion, key.video_frame, last)
        for number in np.unique(lesion[within(before, key.lesion, key.video_frame)]).tolist():
            is_whole = np.array_equal(own, within(after, number, key.video_frame, last))
            key_frames[number, key.video_frame] = key.onward if is_whole and key.onward else KEPT
    keys = [KeyFrame(*place, onward) for place, onward in sorted(key_frames.items())]
    return Outlined.of([after], [key if last else replace(key, onward="") for key, last in _with_next(keys)])


def _with_next(key_frames: Sequence[KeyFrame]) -> Iterator[tuple[KeyFrame, int | None]]:
    """Each key frame, with the video frame of its lesion's next."""
    for _, own in groupby(key_frames, lambda key: key.lesion):
        keys = list(own)
        yield from ((key, following.video_frame) for key, following in pairwise(keys))
        yield keys[-1], None


def _interpolated(
    key_frames: Sequence[KeyFrame],
    shapes: dict[tuple[int, int], Rectangles],
    starts: NDArray[np.float64],
    size: Size,
) -> Iterator[tuple[tuple[int, int], Rectangles]]:
    chain = {}
    for key in key_frames:
        chain[key.video_frame] = shapes[key.lesion, key.video_frame]
        if key.onward != INTERPOLATED:
            if len(chain) > 1:
                yield from (((key.lesion, at), shape) for at, shape in interpolate(chain, starts, size))
            chain = {}


# Each preview goes through all of a draft's edits again.
@lru_cache(512)
def _shape(strokes: str, size: Size) -> Rectangles:
    labels = apply_strokes(np.zeros(size[::-1], np.uint16), json.loads(strokes)).labels
    top, left, right, _ = np.array(instance_runs(labels), np.int16).reshape(-1, 4).T
    return of_rows(top, left, right)
