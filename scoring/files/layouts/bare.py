"""Reasons to doubt that images without truth are bare frames, and not a layout that went unrecognised."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
from PIL import Image

from scoring.files.layouts.extras import some_of
from scoring.files.layouts.videos import is_grouping, video_levels
from scoring.files.layouts.words import MASK_WORDS, Place, any_word, shared_start
from scoring.files.masks.class_names import PARSERS
from scoring.files.names import FrameNames, fold

TRUTH_WORD = any_word(rf"{MASK_WORDS}|b?box(?:es)?|segmentations?|instances|coco|polygons?")
CLASS_LISTS = frozenset({*PARSERS, "labels.txt", "classes.txt"})
NEVER_TRUTH = frozenset({".py", ".md", ".pdf", ".mp4", ".avi", ".mov", ".xmp", ".aae"})
LAST_WORD = re.compile(r"[ _.-]+[^\W\d_]+$")
SUSPECT_SHARE = 1 / 3  # In a folder of frames and their masks it is a half.
NEAR = 24  # How far JPEG's noise takes a mask's values.
SAMPLE = 96, 96


@dataclass(frozen=True)
class Doubt:
    """A sentence for the researcher, and the frames that it is about."""

    text: str
    frames: list[str]


def truth_like(others: Sequence[PurePath], frames: Mapping[str, PurePath]) -> list[PurePath]:
    """Of the files that are not images, those whose names suggest that they mark lesions."""
    names = FrameNames(frames)
    wrapper = shared_start(file.parts[:-1] for file in (*others, *frames.values())) if others else ()
    return [
        file
        for file in others
        if file.name.lower() not in CLASS_LISTS
        and file.suffix.lower() not in NEVER_TRUTH
        and "ImageSets" not in file.parts  # VOC's lists of frames.
        and (
            any(map(TRUTH_WORD.search, file.parts[len(wrapper) :]))
            or names.candidates(str(file.with_suffix("")))
        )
    ]


def doubt_by_names(
    bare: Collection[str], files: Mapping[str, PurePath], places: Mapping[str, Place]
) -> Doubt | None:
    """Whether some of the `bare` frames are named after other frames, as masks and overlays are."""
    by_stem = defaultdict(list)
    for name in files:
        by_stem[_stem(name)].append(name)
    known = _known_places(set(places.values()))

    def original(name: str) -> str | None:
        stem = _stem(name)
        others = by_stem.get(stem, []) if places[name] not in known else []
        if (shorter := LAST_WORD.sub("", stem)) != stem:
            others = [*others[:2], *by_stem.get(shorter, [])[:1]]
        return next((other for other in others if other != name), None)

    originals = {name: other for name in sorted(bare, reverse=True) if (other := original(name))}
    if not (found := _in_suspect_folders(originals, files)):
        return None
    return Doubt(
        f"Some images are named after others, as {files[found[-1]]} is after {files[originals[found[-1]]]}. "
        "They may be masks or overlays.",
        [found[-1], originals[found[-1]]],
    )


def doubt_by_pixels(like_masks: Collection[str], files: Mapping[str, PurePath]) -> Doubt | None:
    if not (found := _in_suspect_folders(like_masks, files)):
        return None
    return Doubt(f"Some images look like masks: {some_of([files[name] for name in found])}.", found)


def looks_like_mask(picture: Image.Image) -> bool:
    """Whether an RGB picture is flat colours on black, or has only the pure colours that masks are drawn in."""
    pixels = np.asarray(picture.resize(SAMPLE, Image.Resampling.NEAREST)).reshape(-1, 3)
    dark, bright = pixels < NEAR, pixels > 255 - NEAR
    black, white = dark.all(1).mean(), bright.all(1).mean()
    if black > 0.5 and len(np.unique(pixels, axis=0)) <= 8:
        return True
    return bool(black + white > 0.2 and (dark | bright).all(1).mean() > 0.97)


def _known_places(places: set[Place]) -> set[Place]:
    """The places that are videos or splits. Beside "video1", neither "video1_drawn" nor "drawn/video1" is."""
    levels = video_levels(places)
    videos = Counter(place[at:] for place, at in levels.items())

    def is_known(place: Place) -> bool:
        *above, last = place
        if (shorter := LAST_WORD.sub("", last)) != last and (*above, shorter) in places:
            return False
        if (at := levels.get(place)) is None:
            return all(map(is_grouping, place))
        if videos[place[at:]] > 1 and not all(map(is_grouping, place[:at])):
            return False
        return all(re.search(r"\d", folder) or is_grouping(folder) for folder in place[at + 1 :])

    return {place for place in places if place and is_known(place)}


def _in_suspect_folders(suspects: Collection[str], files: Mapping[str, PurePath]) -> list[str]:
    sizes = Counter(file.parent for file in files.values())
    found = Counter(files[name].parent for name in suspects)
    return sorted(
        name for name in suspects if found[files[name].parent] >= SUSPECT_SHARE * sizes[files[name].parent]
    )


def _stem(name: str) -> str:
    return fold(name.rpartition("/")[2])
