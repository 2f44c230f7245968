"""The regions in clips' masks. What their values mean is decided over the masks of all the clips."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePath
from tempfile import TemporaryFile
from typing import IO

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.files.clips.identities import ClipMarks
from scoring.files.layouts.extras import some_of
from scoring.files.masks.true_masks import TrueMasks, read_true_masks, speck_warnings
from scoring.files.options import ReadOptions
from scoring.rules.clips.linking import Sighting, labels_hold
from scoring.rules.clips.rectangles import rectangles_of
from scoring.rules.clips.video_frames import name_of
from scoring.rules.frames import Size
from scoring.rules.lesions import MIN_LESION_AREA, Region, Truth
from scoring.rules.regions import find_regions

BESIDE_PX = 5
WARNINGS_LISTED = 3
NO_RUNS = find_regions(np.zeros((1, 1), bool)).labels


class ClipMasks:
    """`files` has each clip's masks in order. Their pixels wait in `spare`, since all would not fit in memory."""

    def __init__(self, files: Mapping[str, Sequence[PurePath]], spare: IO[bytes], instances: bool) -> None:
        self.files, self.read, self._spare, self._instances = files, TrueMasks(), spare, instances
        self._places: dict[PurePath, int] = {}

    def set_aside(self, file: PurePath, truth: Truth) -> Truth:
        runs = truth.runs
        self._places[file] = self._spare.tell()
        pickle.dump((rectangles_of(runs), runs.numbers), self._spare)
        return replace(truth, runs=NO_RUNS)

    def regions(self, clip: str, size: Size) -> ClipMarks | None:
        """None if a mask could not be read, which is among the problems already."""
        files, sightings, warnings = self.files[clip], [], []
        if not all(file in self.read.by_file for file in files):
            return None
        masks = {file: self.read.by_file[file] for file in files}
        if wrong := [file for file, mask in masks.items() if mask.geometry.size != size]:
            raise InputError(_other_size(clip, size, masks[wrong[0]].geometry.size, wrong))
        for video_frame, (file, mask) in enumerate(masks.items()):
            self._spare.seek(self._places[file])
            rectangles, numbers = pickle.load(self._spare)
            for number, value in enumerate(mask.values, 1):
                sightings.append(Sighting(video_frame, rectangles[numbers == number], str(value)))
            specks = speck_warnings(mask.truth, str(file))
            warnings += [warning for warning in mask.warnings if warning not in specks]
        if (more := len(warnings) - WARNINGS_LISTED) > 0:
            warnings[WARNINGS_LISTED:] = [f"The masks in {files[0].parent} have {more:,} more such warnings."]
        specks_of = (mask.truth.specks for mask in masks.values())
        if specked := [files[at] for at in _with_stray_specks(specks_of, sightings)]:
            warnings.append(f"Specks under {MIN_LESION_AREA} px were dropped from {some_of(specked)}.")
        numbered = all(mask.numbered for mask in masks.values() if mask.values)
        several = len({one.label for one in sightings}) > 1
        has_ids = bool(sightings) and (numbered or (self._instances and several and labels_hold(sightings)))
        return ClipMarks(str(files[0].parent), "mask", sightings, has_ids, warnings)


@contextmanager
def read_clip_masks(
    folder: Path, files: Mapping[str, Sequence[PurePath]], options: ReadOptions, step: Callable[[], None]
) -> Iterator[ClipMasks]:
    listed = [(name_of(clip, at), file) for clip, own in files.items() for at, file in enumerate(own)]
    with TemporaryFile() as spare:
        masks = ClipMasks(files, spare, bool(options.instances))
        masks.read = read_true_masks(folder, listed, options, step, masks.set_aside)
        yield masks


def _with_stray_specks(specks: Iterable[Sequence[Region]], sightings: Sequence[Sighting]) -> Iterator[int]:
    """The video frames with a speck that is no lesion on its way into view or out of it."""
    seen = defaultdict(list)
    for one in sightings:
        seen[one.video_frame].append(one.rectangles)
    for at, own in enumerate(specks):
        around = [*seen[at - 1], *seen[at + 1]] if own else []
        if not all(any(_is_beside(speck, rectangles) for rectangles in around) for speck in own):
            yield at


def _is_beside(speck: Region, rectangles: NDArray[np.integer]) -> bool:
    gaps = np.hstack([rectangles[:, :2] - (speck.x, speck.y), (speck.x, speck.y) - rectangles[:, 2:]])
    return bool(gaps.max(1).min() <= BESIDE_PX)


def _other_size(clip: str, size: Size, own: Size, masks: list[PurePath]) -> str:
    fault = f'"{clip}" is {size[0]}×{size[1]}, but some of its masks are {own[0]}×{own[1]}: {some_of(masks)}.'
    if own == size[::-1]:
        return f"{fault} They lie on their side. Turn them to fit the clip as a player shows it."
    return f"{fault} Save them at the clip's size."
