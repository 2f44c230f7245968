"""Which files are frames, and which mask belongs to each. Only names are looked at."""

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from scoring.files.names import IMAGE_EXTENSIONS, FrameNames, fold

MASK_FOLDER = re.compile(r"(?<![a-z])(masks?|gts?|ground[ _-]?truths?|labels?|annotations?)(?![a-z])")
VOID_FOLDER = re.compile(r"(?<![a-z])voids?(?![a-z])")
MASK_SUFFIX = re.compile(r"[ _.-](mask|corrected|gt)$", re.IGNORECASE)
UNSUPPORTED = frozenset({".avif", ".dcm", ".heic", ".heif", ".jp2", ".jxl", ".nii", ".psd"})


@dataclass
class Pairing:
    """Files by frame name, and what is wrong with them. A frame may have no mask."""

    frames: dict[str, PurePath] = field(default_factory=dict)
    masks: dict[str, PurePath] = field(default_factory=dict)
    strays: dict[str, PurePath] = field(default_factory=dict)  # Masks, by the frame name that they imply.
    problems: list[str] = field(default_factory=list)


def pair_files(files: Sequence[PurePath]) -> Pairing:
    """Pair the images among `files`, which are relative to the source's folder."""
    pairing = Pairing()
    images = []
    for file in files:
        if file.suffix.lower() in UNSUPPORTED:
            pairing.problems.append(f"{file} is in a format that cannot be read. Save it as PNG or JPEG.")
        elif file.suffix.lower() in IMAGE_EXTENSIONS:
            if (legible := str(file).encode(errors="replace").decode()) == str(file):
                images.append(file)
            else:
                pairing.problems.append(f"{legible} has an unreadable character in its name. Rename it.")
    frames, masks = _sort_out(images)
    first: dict[str, PurePath] = {}
    for file in frames:
        if (other := first.setdefault(fold(file.stem), file)) is file:
            pairing.frames[_stem(file)] = file
        else:
            pairing.problems.append(
                f'{other} and {file} are both the frame "{_stem(other)}". Rename or remove one; '
                'if one is a mask, move it to a folder called "masks".'
            )
    _attach(masks, pairing)
    return pairing


def _sort_out(images: list[PurePath]) -> tuple[list[PurePath], list[PurePath]]:
    """Split images into frames and masks, leaving out `void` masks, which outline the black border."""
    # A folder that wraps everything says nothing, even if it is called "frames and masks".
    shared = len(PurePath(os.path.commonpath([file.parent for file in images] or [PurePath()])).parts)
    folders = {file: "/".join(file.parent.parts[shared:]).lower() for file in images}
    images = [file for file in images if not VOID_FOLDER.search(folders[file])]
    masks = {file for file in images if MASK_FOLDER.search(folders[file])}
    if not masks:
        suffixed = [file for file in images if MASK_SUFFIX.search(_stem(file))]
        # "a_corrected" is a frame if "a_corrected_mask" is there too.
        masked = {fold(MASK_SUFFIX.sub("", _stem(file))) for file in suffixed}
        masks = {file for file in suffixed if fold(file.stem) not in masked}
    return [file for file in images if file not in masks], sorted(masks)


def _attach(masks: list[PurePath], pairing: Pairing) -> None:
    names = FrameNames(pairing.frames)
    strays = []
    for file in masks:
        implied = _stem(file)
        while (frame := names.find(implied)) is None and MASK_SUFFIX.search(implied):
            implied = MASK_SUFFIX.sub("", implied)
        if frame is None:
            strays.append((implied, file))
        elif (other := pairing.masks.setdefault(frame, file)) is not file:
            pairing.problems.append(f'{other} and {file} are both masks of "{frame}". Keep one.')
    pairing.strays = dict(strays)
    bare = FrameNames(pairing.frames.keys() - pairing.masks.keys())
    pairing.problems += [
        f"The mask {file} has no frame. Rename it after its frame, or remove it.{bare.suggest(implied)}"
        for implied, file in strays
    ]


def _stem(file: PurePath) -> str:
    return unicodedata.normalize("NFC", file.stem).strip()
