"""Which of the regions in a clip's video frames are one lesion."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np

from scoring.errors import InputError
from scoring.rules.clips.rectangles import Rectangles, bounds, fill, pixels, rectangles_of
from scoring.rules.clips.tracks import Tracks
from scoring.rules.frames import Size
from scoring.rules.lesions import MIN_LESION_AREA
from scoring.rules.regions import find_regions

GIVEN, SINGLE, LINKED = "given", "single", "linked"
MAX_LESIONS = 255  # In one clip.
SAME_PLACE = 0.5  # Regions of successive video frames with this intersection over union are one object.


@dataclass(frozen=True)
class Sighting:
    """One region of one video frame, as rectangles that do not overlap. `label` is its id or its mask's value."""

    video_frame: int
    rectangles: Rectangles
    label: str = ""

    @cached_property
    def area(self) -> int:
        return int(pixels(self.rectangles).sum())

    @cached_property
    def bounds(self) -> list[int]:
        return bounds(self.rectangles).tolist()

    def overlap(self, other: "Sighting") -> float:
        """The intersection over union of the two bounding boxes."""
        one, two = self.bounds, other.bounds
        width, height = (min(one[at + 2], two[at + 2]) - max(one[at], two[at]) for at in (0, 1))
        shared = max(width, 0) * max(height, 0)
        return shared / (
            sum((right - left) * (bottom - top) for left, top, right, bottom in (one, two)) - shared
        )


def shows_several(sightings: Sequence[Sighting]) -> bool:
    """Whether any video frame has two. Here and below, they are in the order of their video frames."""
    return any(one.video_frame == other.video_frame for one, other in pairwise(sightings))


def labels_hold(sightings: Sequence[Sighting]) -> bool:
    """Whether the labels behave as ids, and not as classes or as numbers given anew in each video frame."""
    frames = list(_by_video_frame(sightings))
    return all(len({one.label for one in own}) == len(own) for own in frames) and not any(
        one.label != other.label
        and other.video_frame == one.video_frame + 1
        and one.overlap(other) >= SAME_PLACE
        for before, after in pairwise(frames)
        for one in before
        for other in after
    )


def link_by_overlap(sightings: Sequence[Sighting], name: str = "A clip") -> list[int]:
    """Number them from 1. Each continues a lesion whose last place it overlaps: the latest, then the likest.

    >>> box = lambda video_frame, left: Sighting(video_frame, np.array([[left, 0, left + 10, 10]], np.int16))
    >>> link_by_overlap([box(0, 0), box(1, 50), box(1, 4), box(5, 52), box(6, 90)])
    [1, 2, 1, 2, 3]
    """
    last: dict[int, Sighting] = {}
    numbers = []
    for own in _by_video_frame(sightings):
        check_lesions(len(own), name)
        pairs = [
            (earlier.video_frame, overlap, at, number)
            for at, one in enumerate(own)
            for number, earlier in last.items()
            if (overlap := one.overlap(earlier))
        ]
        taken: dict[int, int] = {}
        for *_, at, number in sorted(pairs, reverse=True):
            if at not in taken and number not in taken.values():
                taken[at] = number
        for at, one in enumerate(own):
            numbers.append(taken.get(at, len(last) + 1))
            last[numbers[-1]] = one
        check_lesions(len(last), name)
    return numbers


def check_lesions(count: int, name: str) -> None:
    if count > MAX_LESIONS:
        raise InputError(f"{name} has more than {MAX_LESIONS} lesions. Check that this is the truth.")


def as_tracks(size: Size, length: int, sightings: Sequence[Sighting], numbers: Sequence[int]) -> Tracks:
    """Those with one number are one lesion. The numbers keep their order, and lose their gaps."""
    pieces: dict[tuple[int, int], list[Sighting]] = defaultdict(list)
    for one, number in zip(sightings, numbers, strict=True):
        pieces[one.video_frame, number].append(one)
    whole = {key: one for key in sorted(pieces) if (one := _joined(pieces[key])).area >= MIN_LESION_AREA}
    video_frame, given = np.array(list(whole), np.int32).reshape(-1, 2).T
    lesion = (np.unique(given, return_inverse=True)[1] + 1).astype(np.uint16)
    parts = [one.rectangles for one in whole.values()]
    counts = np.array(list(map(len, parts)), np.intp)
    rectangles = np.concatenate([np.empty((0, 4), np.int16), *parts])
    return Tracks(size, length, video_frame.repeat(counts), lesion.repeat(counts), rectangles)


def _joined(pieces: list[Sighting]) -> Sighting:
    if len(pieces) == 1:
        return pieces[0]
    rectangles = np.concatenate([one.rectangles for one in pieces])
    if any(one.overlap(other) for at, one in enumerate(pieces) for other in pieces[:at]):
        marked = fill(np.zeros(rectangles[:, :1:-1].max(0), bool), rectangles)
        rectangles = rectangles_of(find_regions(marked).labels)
    return Sighting(pieces[0].video_frame, rectangles)


def _by_video_frame(sightings: Sequence[Sighting]) -> Iterator[list[Sighting]]:
    return (list(own) for _, own in groupby(sightings, lambda one: one.video_frame))
