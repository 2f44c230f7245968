"""What each frame of a source is called, and which mask belongs to it. Only names are looked at."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from scoring.files.layouts.extras import some_of
from scoring.files.layouts.mask_files import MaskFiles
from scoring.files.layouts.nnunet import join_channels
from scoring.files.layouts.sorting import MASK_SUFFIX, WEAK_SUFFIX, FoundFrame, sort_files
from scoring.files.layouts.words import Place, place_of, without_shared
from scoring.files.names import ROBOFLOW_ENDING, SLASH, FrameNames, fold
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions

SUFFIX = re.compile(f"{MASK_SUFFIX.pattern}|{WEAK_SUFFIX.pattern}", re.IGNORECASE)
MAX_NAME = 255


@dataclass(frozen=True)
class Pairing:
    """A source's files by frame name, and what is wrong with them. A frame may have no mask.

    `places` has the folders that begin each name, and `channels` the files of the frames that have several.
    `experts` has each expert's files, `unsupported` the pictures that cannot be read, and `others` the rest.
    """

    frames: dict[str, PurePath]
    places: dict[str, Place]
    channels: dict[str, tuple[PurePath, ...]]
    masks: MaskFiles
    experts: dict[str, list[PurePath]]
    others: list[PurePath]
    unsupported: list[PurePath]
    problems: list[str]
    notes: list[str]


def pair_files(files: Sequence[PurePath], options: ReadOptions = DEFAULT_OPTIONS) -> Pairing:
    """Pair the images among `files`, which are relative to the source's folder."""
    found = sort_files(files, options)
    named, problems = _name_frames(join_channels(found.frames, found.masks))
    masks, mask_problems = match_masks(found.masks, named)
    return Pairing(
        frames={name: image.file for name, image in named.items()},
        places={name: tuple(name.split("/")[:-1]) for name in named},
        channels={name: image.channels for name, image in named.items() if image.channels},
        masks=masks,
        experts=found.experts,
        others=found.others,
        unsupported=found.unsupported,
        problems=found.problems + problems + mask_problems,
        notes=found.notes + _augmented_copies(named.values()),
    )


def match_masks(
    files: Sequence[PurePath], frames: Collection[str], author: str = ""
) -> tuple[MaskFiles, list[str]]:
    """The masks by frame, and the faults of those that have no frame or share one."""
    masks = MaskFiles(files, frames, SUFFIX, author)
    problems = [
        f'{one} and {two} are both masks of "{frame}". Keep one.' for frame, one, two in masks.doubled
    ]
    if masks.strays:
        every, free = FrameNames(frames), FrameNames(set(frames) - masks.by_frame.keys())
        for implied, file in masks.strays:
            if len(several := every.candidates(implied)) > 1:
                problems.append(
                    f'The mask {file} could belong to "{several[0]}" or "{several[1]}". Keep masks in folders '
                    "that are named as their frames' are, and remove any folder of overlays."
                )
            else:
                problems.append(
                    f"The mask {file} has no frame. Rename it after its frame, or remove it."
                    + free.suggest(implied)
                )
    return masks, problems


def _name_frames(images: Sequence[FoundFrame]) -> tuple[dict[str, FoundFrame], list[str]]:
    """A frame is called by its stem. If stems repeat in different folders, all names begin with the folders."""
    own = {
        folders: place_of(SLASH.split(unicodedata.normalize("NFC", "/".join(folders))))
        for folders in {image.folders for image in images}
    }
    places = dict(zip(own, without_shared(list(own.values())), strict=True))
    stems = [fold(image.stem) for image in images]
    repeat = len(set(stems)) < len(
        {(places[one.folders], stem) for one, stem in zip(images, stems, strict=True)}
    )
    named: dict[str, FoundFrame] = {}
    first: dict[str, str] = {}
    problems = []
    for image in images:
        name = "/".join([*places[image.folders], image.stem]) if repeat else image.stem
        if len(name) > MAX_NAME:
            problems.append(
                f"{image.file} has a path of over {MAX_NAME} characters. Shorten its folders' names."
            )
        elif other := first.get(fold(name)):
            problems.append(
                f'{named[other].file} and {image.file} are both the frame "{other}". Rename or remove one; '
                'if one is a mask, move it to a folder called "masks".'
            )
        else:
            first[fold(name)], named[name] = name, image
    return named, problems


def _augmented_copies(images: Collection[FoundFrame]) -> list[str]:
    originals = defaultdict(list)
    for image in images:
        if ROBOFLOW_ENDING.search(image.stem):
            originals[ROBOFLOW_ENDING.sub("", image.stem)].append(image.file)
    if not (copies := [file for files in originals.values() if len(files) > 1 for file in files]):
        return []
    return [
        f"Roboflow seems to have made several copies of one picture: {some_of(copies)}. Each counts as a "
        "frame, and they are not independent. Give only the test folder, or export without augmentation."
    ]
