"""A source's frames, with all that is known of them before any image is decoded."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path, PurePath

from scoring.errors import LISTED, refuse
from scoring.files.clips.layout import is_video
from scoring.files.details import Detail, Details, read_details
from scoring.files.kinds import FOLDER, IMAGE, other_kind, other_kinds_in
from scoring.files.layouts.bare import CLASS_LISTS
from scoring.files.layouts.extras import some_of
from scoring.files.layouts.frame_files import FrameFile
from scoring.files.layouts.nnunet import colour_order, no_colour_picture
from scoring.files.layouts.pairing import Pairing, pair_files
from scoring.files.layouts.videos import cases_of
from scoring.files.options import ReadOptions

# PolypGen ships its sequences without a polyp so, and gives them no masks.
POLYPGEN_NEGATIVES = re.compile(r"negativeOnly|seq\d+_neg")
GIVE_CASES = 'give each frame\'s "case" in frames.csv.'


@dataclass(frozen=True)
class Layout:
    """The frames in name order. `details` has a row for each, from `frames.csv` or from its folder."""

    frames: dict[str, FrameFile]
    pairing: Pairing
    details: Details
    problems: list[str]
    notes: list[str]


def read_layout(folder: Path, files: Sequence[Path], name: str, options: ReadOptions) -> Layout:
    """Refuses only a source without frames. Any other fault is left among the `problems`."""
    pairing = pair_files([file.relative_to(folder) for file in files], options)
    problems = [*_unsupported(folder, pairing.unsupported), *pairing.problems]
    if not pairing.frames:
        found = problems or other_kinds_in(folder, pairing.others, FOLDER)
        refuse(f"{name} holds no frames:", [*found, 'Put them in "images", beside "masks".'])
    frames, notes = {}, dict.fromkeys(pairing.notes)
    order_in = cache(partial(colour_order, folder))
    for frame, file in sorted(pairing.frames.items()):
        frames[frame], channels = FrameFile(file), pairing.channels.get(frame, ())
        if len(channels) == 3:
            order, assumed = order_in(channels[0].parent)
            frames[frame] = FrameFile(file, tuple(channels[at] for at in order))
            notes |= dict.fromkeys(assumed)
        elif channels:
            problems.append(no_colour_picture(channels))
    tables = [Path(file) for file in pairing.others if file.name.lower() not in CLASS_LISTS]
    details = read_details(folder, tables, list(frames))
    details.frames = {frame: details.frames.get(frame) or Detail() for frame in frames}
    said = [*notes, *details.warnings, *_add_negatives(pairing, details), *_add_cases(pairing, details)]
    if videos := list(filter(is_video, pairing.others)):
        said.append(f"Left out, since a study of still frames holds no video: {some_of(videos)}.")
    return Layout(frames, pairing, details, problems + details.problems, said)


def _unsupported(folder: Path, files: Sequence[PurePath]) -> list[str]:
    return [
        (at < LISTED and other_kind(folder / file, str(file), IMAGE))
        or f"{file} is in a format that cannot be read. Save it as PNG or JPEG."
        for at, file in enumerate(files)
    ]


def _add_negatives(pairing: Pairing, details: Details) -> list[str]:
    parents = {file.parent for file in pairing.frames.values()}
    folders = {parent for parent in parents if any(map(POLYPGEN_NEGATIVES.fullmatch, parent.parts))}
    negatives = {
        frame: file
        for frame, file in pairing.frames.items()
        if folders
        and file.parent in folders
        and frame not in pairing.masks.by_frame
        and details.frames[frame].lesions is None
    }
    for frame, file in negatives.items():
        details.frames[frame] = replace(details.frames[frame], place=str(file.parent), lesions=0)
    if not negatives:
        return []
    return [f"Taken to show no lesion, as PolypGen's negative sequences: {some_of([*negatives.values()])}."]


def _add_cases(pairing: Pairing, details: Details) -> list[str]:
    """Cases from a table and from folders are never mixed, since one patient could then be two."""
    if not any(pairing.places.values()) or any(detail.case for detail in details.frames.values()):
        return []
    cases = cases_of(pairing.places)
    for frame, case in cases.items():
        details.frames[frame] = replace(details.frames[frame], case=case)
    example = min(cases or [frame for frame, place in pairing.places.items() if place])
    named = f'File names repeat, so frames are named with their folders, as "{example}" is.'
    if not cases:
        return [f"{named} The folders are not plainly videos or patients. If they are, {GIVE_CASES}"]
    without = len(details.frames) - len(cases)
    rest = f" Frames outside them have none: {without}." if without else ""
    return [
        f'{named} The folders give the cases: {len(set(cases.values()))}, such as "{cases[example]}".{rest} '
        f"If one patient is in several, {GIVE_CASES}"
    ]
