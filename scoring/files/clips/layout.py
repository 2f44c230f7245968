"""Sorting a source's files into clips and their truth. Only names are looked at."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from scoring.files.clips.numbering import natural, numbers_in
from scoring.files.layouts.extras import leave_out_extras, some_of
from scoring.files.layouts.pairing import MAX_NAME
from scoring.files.layouts.sorting import MASK_SUFFIX, expert_of, is_image, stem_of
from scoring.files.layouts.words import Place, holds_masks, place_of, shared_start, without_shared
from scoring.files.names import FrameNames, fold
from scoring.video.limits import VIDEO_SUFFIXES

CLIP_FOLDERS = frozenset({"clips", "clip", "videos", "video"})


@dataclass(frozen=True)
class ClipFiles:
    """A video file, or a folder with its `pictures`. `place` has the folders that may tell its case."""

    path: PurePath
    place: Place
    pictures: Sequence[PurePath] = ()


@dataclass
class ClipLayout:
    """The clips in natural order. `others` are the files that are neither videos nor images."""

    clips: dict[str, ClipFiles] = field(default_factory=dict)
    masks: list[PurePath] = field(default_factory=list)
    others: list[PurePath] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def is_video(file: PurePath) -> bool:
    return file.suffix.lower() in VIDEO_SUFFIXES


def is_named_clip(folder: PurePath) -> bool:
    """Whether it is the NAME of clips/NAME, which stays as it is written."""
    return fold(folder.parent.name) in CLIP_FOLDERS and bool(place_of([folder.name]))


def sort_clip_files(files: Sequence[PurePath], name: str, instances: bool = False) -> ClipLayout:
    """`files` are relative to the folder of the source `name`."""
    found = ClipLayout(others=[file for file in files if not (is_image(file) or is_video(file))])
    videos, images = list(filter(is_video, files)), list(filter(is_image, files))
    roles = folder_roles(videos, images)
    if experts := [file for file in images if expert_of(roles[file.parent]) is not None]:
        found.problems.append(f'Clips take one truth, in "masks", and none by experts: {some_of(experts)}.')
        images = sorted(set(images) - set(experts))
    kept, found.notes = leave_out_extras({file: roles[file.parent] for file in images}, instances)
    of_masks = {folder for folder, own in roles.items() if holds_masks(own)}
    pictures: dict[PurePath, list[PurePath]] = defaultdict(list)
    for file in kept:
        is_mask = file.parent in of_masks or MASK_SUFFIX.search(file.stem)
        (found.masks if is_mask else pictures[file.parent]).append(file)
    if filmed := [file for file in videos if file.parent in of_masks]:
        found.problems.append(f"Masks cannot be a video: {some_of(filmed)}. Save each as PNG, in masks/CLIP.")
    beside_videos = {file.parent for file in videos}
    for folder, own in list(pictures.items()):
        # Beside videos, a folder that is only called "images" holds snapshots.
        is_apart = folder in beside_videos or (videos and not _place(folder))
        if not is_named_clip(folder) and (len(own) == 1 or is_apart or not any(map(numbers_in, own))):
            _leave_out_stills(found, pictures.pop(folder))
    _name_clips(found, [file for file in videos if file not in filmed], pictures, name)
    return found


def _leave_out_stills(found: ClipLayout, stills: Sequence[PurePath]) -> None:
    """Those with a mask of their own were meant for the study, so they are refused."""
    stems = {fold(file.stem) for file in stills}
    masks = {file for file in found.masks if fold(file.stem) in stems and not _place(file.parent)}
    if masks:
        found.masks = [file for file in found.masks if file not in masks]
        found.problems.append(
            f"Beside the clips are still frames with masks: {some_of(stills)}. "
            "A study holds only one kind, so make a study of each."
        )
    else:
        found.notes.append(f"Left out for being no clip: {some_of(stills)}.")


def folder_roles(videos: Sequence[PurePath], images: Sequence[PurePath]) -> dict[PurePath, Place]:
    """For each folder, the names on its path that may say what it holds. A clip's own name says nothing."""
    folders = {file.parent for file in (*videos, *images)}
    own = {fold(file.stem) for file in videos} | {fold(one.name) for one in folders if is_named_clip(one)}
    start = len(shared_start(folder.parts for folder in folders))
    inner = {folder: folder.parts[start:] for folder in folders}
    return {
        folder: parts[: -1 if parts[1:] and fold(parts[-1]) in own else None]
        for folder, parts in inner.items()
    }


def _place(folder: PurePath) -> Place:
    parts = [unicodedata.normalize("NFC", part).replace("\\", "_") for part in folder.parts]
    return place_of(part for part in parts if fold(part) not in CLIP_FOLDERS)


def _name_clips(
    found: ClipLayout, videos: list[PurePath], pictures: Mapping[PurePath, list[PurePath]], source: str
) -> None:
    """A clip is called by its file or folder. If those repeat in different places, all names begin with the places."""
    named = [(ClipFiles(file, _place(file.parent)), (*_place(file.parent), stem_of(file))) for file in videos]
    for folder, own in pictures.items():
        if is_named_clip(folder):
            place = _place(folder.parent)
            named.append(
                (ClipFiles(folder, place, own), (*place, unicodedata.normalize("NFC", folder.name).strip()))
            )
        else:
            named.append((ClipFiles(folder, _place(folder), own), _place(folder) or (PurePath(source).stem,)))
    repeat = max(Counter(fold(path[-1]) for _, path in named).values(), default=0) > 1
    places = without_shared([path[:-1] for _, path in named])
    names = ["/".join([*place * repeat, path[-1]]) for place, (_, path) in zip(places, named, strict=True)]
    first: dict[str, ClipFiles] = {}
    for name, (clip, _) in sorted(zip(names, named, strict=True), key=lambda pair: natural(pair[0])):
        if len(name) > MAX_NAME:
            found.problems.append(f"{clip.path} has a name of over {MAX_NAME} characters. Shorten it.")
        elif (other := first.setdefault(fold(name), clip)) is not clip:
            found.problems.append(
                f'{other.path} and {clip.path} are both the clip "{name}". Rename or remove one.'
            )
        else:
            found.clips[name] = clip


def by_clip(
    files: Iterable[PurePath], clips: Collection[str], noun: str
) -> tuple[dict[str, list[PurePath]], list[str]]:
    """Masks or annotations by the clip that their folder is named after, and the faults of the other folders."""
    folders = defaultdict(list)
    for file in files:
        folders[file.parent].append(file)
    names, found, problems = FrameNames(clips), dict[str, list[PurePath]](), []
    for folder, own in folders.items():
        # As masks/NAME, NAME_annotations and NAME/bbox.
        spellings = folder.as_posix(), "/".join(_place(folder)), folder.parent.as_posix()
        clip = next(filter(None, map(names.find_file, spellings)), None)
        if not clip and len(clips) == len(folders) == 1 and not place_of([folder.name]):
            (clip,) = clips
        if not clip:
            problems.append(
                f"The {noun}s in {folder} belong to no clip: {some_of(own)}. Keep each clip's in a folder with "
                f"its name.{names.suggest(folder.name)}"
            )
        elif (other := found.setdefault(clip, own)) is not own:
            problems.append(f'{other[0].parent} and {folder} both hold {noun}s of "{clip}". Keep one.')
    return found, problems
