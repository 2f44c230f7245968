"""nnU-Net's images, whose names end with the number of a channel: imagesTr/x_0000.png is the frame "x"."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath

from scoring.files.layouts.sorting import FoundFrame, stem_of

IMAGES = re.compile(r"imagesT[rs]")
CHANNEL = re.compile(r"(.+)_(\d{4})")
COLOUR = re.compile(r"(r)(?:ed)?|(g)(?:reen)?|(b)(?:lue)?", re.IGNORECASE)
MAX_JSON_BYTES = 10_000_000


def join_channels(frames: Sequence[FoundFrame], masks: Sequence[PurePath]) -> list[FoundFrame]:
    """The frames, with the files of each of nnU-Net's as one frame."""
    groups: dict[tuple[PurePath, str], dict[int, FoundFrame]] = defaultdict(dict)
    for frame in frames:
        if IMAGES.fullmatch(frame.file.parent.name) and (match := CHANNEL.fullmatch(frame.stem)):
            groups[frame.file.parent, match[1]][int(match[2])] = frame
    mask_names = set(map(stem_of, masks)) if groups else set()
    left = {frame.file: frame for frame in frames}
    for (_, name), group in groups.items():
        # Otherwise the numbers count frames.
        if set(group) == set(range(len(group))) and group[0].stem not in mask_names:
            files = tuple(left.pop(group[number].file).file for number in sorted(group))
            left[files[0]] = replace(group[0], stem=name, channels=files if len(files) > 1 else ())
    return list(left.values())


def no_colour_picture(channels: Sequence[PurePath]) -> str:
    """The fault of a frame whose channels are not three."""
    return (
        f"{channels[0]} is one of {len(channels)} channels, which do not make a colour picture. "
        "Keep one file for each frame, or three for red, green and blue."
    )


def colour_order(folder: Path, images: PurePath) -> tuple[list[int], list[str]]:
    """The numbers of the red, green and blue channel in the folder `images`, and a note if they are assumed."""
    described = images.parent / "dataset.json"
    matches = [COLOUR.fullmatch(name) for name in _channel_names(folder / described)]
    colours = [(match.lastindex or 0) if match else 0 for match in matches]
    if sorted(colours) == [1, 2, 3]:
        return [colours.index(colour) for colour in (1, 2, 3)], []
    return [0, 1, 2], [
        f'The channels 0000, 0001 and 0002 were taken as red, green and blue. For another order, call them "R", '
        f'"G" and "B" in the "channel_names" of {described}.'
    ]


def _channel_names(path: Path) -> list[str]:
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        if path.stat().st_size <= MAX_JSON_BYTES:
            names = json.loads(path.read_bytes())["channel_names"]
            return [str(names[number]) for number in "012"]
    return []
