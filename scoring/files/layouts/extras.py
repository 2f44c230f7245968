"""The images that data sets ship beside their frames and masks, and that are neither."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath

from scoring.files.layouts.words import (
    FORMAT_WORDS,
    PREDICTION_WORDS,
    Place,
    any_word,
    holds_masks,
    without,
    without_role,
)
from scoring.files.names import fold

VOID = any_word("voids?")
OVERLAY_WORDS = r"overla(?:ys?|id)|viz|visuali[sz](?:ations?|ed)|bbox[ _-]?images?"
OVERLAY = any_word(OVERLAY_WORDS)
# Frames or masks may be called so too, so these count only for images that are named after other images.
DERIVED = any_word(
    rf"{OVERLAY_WORDS}|{PREDICTION_WORDS}|vis|b?box(?:es)?|edges?|scribbles?|polygons?|boundar(?:y|ies)"
    r"|contours?|previews?|thumb(?:nail)?s?"
)
POLYPGEN_COPIES = re.compile(r"^imagesAll_", re.IGNORECASE)
VOC_CLASSES, VOC_OBJECTS = (re.compile(f"(?i)^segmentation{kind}(png)?$") for kind in ("class", "object"))
FORMAT = re.compile(FORMAT_WORDS, re.IGNORECASE)
BEST_FORMATS = ("png", "tif", "tiff", "bmp", "jpg", "jpeg")

Images = Mapping[PurePath, Place]  # Each with its folders, less those that wrap all of them.


def some_of(files: Sequence[PurePath]) -> str:
    """Files, as a message names them."""
    return str(files[0]) if len(files) == 1 else f"{len(files):,} files, such as {files[0]}"


def leave_out_extras(images: Images, instances: bool) -> tuple[dict[PurePath, Place], list[str]]:
    """The other images, and a note on each kind that was left out. `instances` prefers VOC's object masks."""
    voc = (VOC_CLASSES, VOC_OBJECTS) if instances else (VOC_OBJECTS, VOC_CLASSES)
    kinds: dict[str, Callable[[Images], list[PurePath]]] = {
        "Left out as masks of the black border: {}.": lambda left: _in_folders(left, VOID),
        "Left out as overlays: {}.": lambda left: _in_folders(left, OVERLAY),
        "Left out as copies of frames: {}.": lambda left: _in_folders(left, POLYPGEN_COPIES),
        "Left out as the same images in another format: {}.": _format_twins,
        "Left out as made from the frames or their masks: {}.": _derived,
        "Left out as a second set of masks: {}."
        + ("" if instances else " To keep touching lesions apart, use these with --instances."): (
            lambda left: _in_folders(left, voc[0]) if _in_folders(left, voc[1]) else []
        ),
        "Left out for having no labelsTs: {}.": _unlabelled_nnunet_test_set,
    }
    left, notes = dict(images), []
    for note, find in kinds.items():
        if 0 < len(found := find(left)) < len(left):
            notes.append(note.format(some_of(found)))
            for file in found:
                del left[file]
    return left, notes


def _in_folders(images: Images, name: re.Pattern[str]) -> list[PurePath]:
    found = {folders for folders in set(images.values()) if any(map(name.search, folders))}
    return [file for file, folders in images.items() if folders in found] if found else []


def _unlabelled_nnunet_test_set(images: Images) -> list[PurePath]:
    names = {folder for folders in set(images.values()) for folder in folders}
    unlabelled = "labelsTr" in names and "labelsTs" not in names
    return _in_folders(images, re.compile("^imagesTs$")) if unlabelled else []


def _format_twins(images: Images) -> list[PurePath]:
    """CVC-ClinicDB comes as PNG/ and again as TIF/. Without masks in each, "png" may be the masks of "jpg"."""
    formats = {folders: tuple(filter(FORMAT.fullmatch, folders)) for folders in set(images.values())}
    whole = {formats[folders] for folders in formats if formats[folders] and holds_masks(folders)}
    twins = defaultdict(list)
    for file, folders in images.items():
        if (own := formats[folders]) in whole:
            rest = tuple(folder for folder in folders if folder not in own)
            twins[rest, fold(file.stem)].append((BEST_FORMATS.index(own[0].lower()), file))
    return sorted(file for found in twins.values() for rank, file in found if rank > min(found)[0])


def _derived(images: Images) -> list[PurePath]:
    in_folders = set(_in_folders(images, DERIVED))
    suspects = {file for file in images if file in in_folders or DERIVED.search(file.stem)}
    if not suspects:
        return []
    is_mask = {folders: holds_masks(folders) for folders in set(images.values())}
    others = [file for file in images if file not in suspects]
    names = {_core(file) for file in others if not is_mask[images[file]]}
    masked = {_core(file) for file in others if is_mask[images[file]]}
    named = {_core(file, whole=True) for file in images if is_mask[images[file]] or "mask" in fold(file.stem)}

    def is_derived(file: PurePath) -> bool:
        if is_mask[images[file]]:
            # "bbox_masks" may be the only masks, and "a_edge" the mask of a frame of that name.
            return _core(file) in masked and file in in_folders
        has_own_mask = file not in in_folders and not OVERLAY.search(file.stem) and _core(file, True) in named
        return _core(file) in names and not has_own_mask

    return sorted(filter(is_derived, suspects))


def _core(file: PurePath, whole: bool = False) -> str:
    return fold(without_role(file.stem if whole else without(DERIVED, file.stem)))
