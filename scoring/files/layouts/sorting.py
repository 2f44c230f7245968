"""Sorting a source's files into frames, masks, experts' files and the rest. Only names are looked at."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from scoring.files.layouts.extras import Images, leave_out_extras, some_of
from scoring.files.layouts.words import (
    EXPERTS_NAMES,
    FRAME_WORD,
    MASK_WORD,
    Place,
    holds_masks,
    shared_start,
    without,
    without_role,
)
from scoring.files.names import IMAGE_EXTENSIONS, fold
from scoring.files.options import ReadOptions

EXPERTS = re.compile(EXPERTS_NAMES, re.IGNORECASE)
MASK_SUFFIX = re.compile(r"[ _.-](mask|corrected|gt)$", re.IGNORECASE)
# These make a mask only of an image whose frame is there.
WEAK_SUFFIX = re.compile(r"[ _.-](masks|label|seg|segmentation)$", re.IGNORECASE)
MASK_PREFIX = re.compile(r"^(mask|gt|label|seg)([ _.-]|(?=\d))", re.IGNORECASE)
LABELME_FOLDER = re.compile(r"_json$")
UNSUPPORTED = (".avif", ".dcm", ".heic", ".heif", ".jp2", ".jxl", ".mha", ".nii", ".nii.gz", ".nrrd", ".psd")


@dataclass(frozen=True)
class FoundFrame:
    """A frame's file, with the folders and the stem that name it. `channels` has its files if it has several."""

    file: PurePath
    folders: Place
    stem: str
    channels: tuple[PurePath, ...] = ()


@dataclass
class SortedFiles:
    """`experts` has each expert's files of any kind, and `others` the remaining files that are not images."""

    frames: list[FoundFrame] = field(default_factory=list)
    masks: list[PurePath] = field(default_factory=list)
    experts: dict[str, list[PurePath]] = field(default_factory=dict)
    others: list[PurePath] = field(default_factory=list)
    unsupported: list[PurePath] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def is_image(file: PurePath) -> bool:
    return file.suffix.lower() in IMAGE_EXTENSIONS


def stem_of(file: PurePath) -> str:
    return unicodedata.normalize("NFC", file.stem).strip()


def sort_files(files: Sequence[PurePath], options: ReadOptions) -> SortedFiles:
    """Sort `files`, which are relative to the source's folder."""
    found, images = SortedFiles(), {}
    # A folder that wraps everything says nothing, even if it is called "frames and masks".
    wrapper = shared_start(file.parts[:-1] for file in files if is_image(file))
    for file in files:
        folders = file.parts[:-1]
        folders = folders[len(wrapper) :] if folders[: len(wrapper)] == wrapper else folders
        if file.name.lower().endswith(UNSUPPORTED):
            found.unsupported.append(file)
        elif expert := expert_of(folders):
            found.experts.setdefault(expert, []).append(file)
        elif not is_image(file):
            found.others.append(file)
        elif expert == "" and not holds_masks(folders):
            found.problems.append(f"{file} names no expert. Move it into a folder with the expert's name.")
        else:
            images[file] = folders
    return _sort_images(images, options, found)


def sort_expert_images(files: Sequence[PurePath], options: ReadOptions) -> SortedFiles:
    """Sort one expert's images as if they were a source. Unless some are plainly masks, all are `frames`."""
    wrapper = shared_start(file.parts[:-1] for file in files)
    return _sort_images({file: file.parts[len(wrapper) : -1] for file in files}, options, SortedFiles())


def _sort_images(images: Images, options: ReadOptions, found: SortedFiles) -> SortedFiles:
    images, found.notes = leave_out_extras(images, bool(options.instances) and not options.labels)
    images = _take_frame_folders(images, found)
    masks = _masks_by_folder(images, found.others) or _masks_by_name(images)
    found.masks = sorted([*found.masks, *masks])
    found.frames += [FoundFrame(file, file.parts[:-1], stem_of(file)) for file in images if file not in masks]
    return found


def expert_of(folders: Place) -> str | None:
    """The WHO of experts/WHO. It is "" directly in "experts", and None outside it."""
    for at, folder in enumerate(folders):
        if EXPERTS.fullmatch(folder):
            return unicodedata.normalize("NFC", next(filter(without_role, folders[at + 1 :]), "")).strip()
    return None


def _take_frame_folders(images: Images, found: SortedFiles) -> dict[PurePath, Place]:
    """Take out each folder that is one frame, as labelme's NAME_json is with its img.png and label.png."""
    pictures, masks = defaultdict(list), defaultdict(list)
    for file in images:
        if MASK_WORD.fullmatch(file.stem):
            masks[file.parent].append(file)
        elif FRAME_WORD.fullmatch(file.stem) and file.parent.name:
            pictures[file.parent].append(file)
    left = dict(images)
    for folder, files in pictures.items():
        if folder in masks or LABELME_FOLDER.search(folder.name):
            stem = unicodedata.normalize("NFC", LABELME_FOLDER.sub("", folder.name)).strip()
            found.frames += [FoundFrame(file, folder.parts[:-1], stem) for file in files]
            found.masks += masks[folder]
            for file in (*files, *masks[folder]):
                del left[file]
    # labelme writes the folder beside the image that it copies, and turns the dots of its name into "_".
    taken = {(frame.folders, frame.stem.replace(".", "_")) for frame in found.frames}
    if taken and (
        copied := [one for one in left if (one.parts[:-1], stem_of(one).replace(".", "_")) in taken]
    ):
        found.notes.append(f"Left out, since a folder of the same name holds the frame: {some_of(copied)}.")
        for file in copied:
            del left[file]
    return left


def _masks_by_folder(images: Images, others: Sequence[PurePath]) -> set[PurePath]:
    is_mask = {folders: holds_masks(folders) for folders in set(images.values())}
    masks = {file for file, folders in images.items() if is_mask[folders]}
    # People keep a.jpg and a.json together in "annotations". Unless "a" is elsewhere too, that is the frame.
    beside = {file.with_suffix("") for file in others}
    if not (annotated := {file.parent for file in masks if beside and file.with_suffix("") in beside}):
        return masks
    frames = {fold(without_role(file.stem)) for file in images if file not in masks}
    annotated -= {file.parent for file in masks if fold(without_role(file.stem)) in frames}
    return {file for file in masks if file.parent not in annotated}


def _masks_by_name(images: Images) -> set[PurePath]:
    stems = {file: fold(file.stem) for file in images}
    sure = {file for file in images if MASK_SUFFIX.search(stems[file])}
    # "a_corrected" is a frame if "a_corrected_mask" is there too.
    masked = {MASK_SUFFIX.sub("", stems[file]) for file in sure}
    implied = {file: MASK_PREFIX.sub("", WEAK_SUFFIX.sub("", stem)) for file, stem in stems.items()}
    weak = {file for file in images if implied[file] != stems[file]}
    frames = {without(FRAME_WORD, stems[file]) for file in images if weak and file not in weak}
    paired = {file for file in weak if without(FRAME_WORD, implied[file]) in frames}
    return {file for file in sure | paired if stems[file] not in masked}
