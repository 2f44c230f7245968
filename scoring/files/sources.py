"""A folder or zip of frames and masks, checked and read a few frames at a time."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path, PurePath

import numpy as np

from scoring.errors import InputError, refuse
from scoring.files import fingerprints
from scoring.files.details import Detail, Details, read_details
from scoring.files.folders import list_files, open_folder
from scoring.files.images import Geometry, check_image, display_jpeg, open_image, to_srgb
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions
from scoring.files.pairing import Pairing, pair_files
from scoring.files.true_masks import TrueMask, read_true_masks
from scoring.parallel import map_in_parallel
from scoring.rules.frames import Size
from scoring.rules.lesions import MIN_LESION_AREA, Truth, find_lesions

FIX_ROTATION = "Save both upright, without an EXIF rotation."


@dataclass(frozen=True)
class SourceFrame:
    """A frame, upright, with its lesions. Each warning is a sentence that names its own file.

    `truth` is None in a source of bare frames. `form` says whether it was a "mask", "polygons" or "boxes".
    `experts` has each expert's own lesions by their name, and `rule` then says how `truth` came from them.
    """

    name: str
    width: int
    height: int
    jpeg: bytes
    truth: Truth | None
    case: str
    modality: str
    metadata: dict[str, str]
    warnings: list[str]
    fingerprint: str
    folder: str = ""
    form: str = "mask"
    experts: dict[str, Truth] = field(default_factory=dict)
    rule: str = ""


@dataclass(frozen=True)
class _Pair:
    """A frame's files and its row of `frames.csv`. After a fault elsewhere, they are only checked."""

    name: str
    file: PurePath
    mask_file: PurePath | None
    mask: TrueMask | None
    detail: Detail
    only_check: bool
    bare: bool


def read_source(
    path: Path,
    name: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    display: bool = True,
    fingerprint: bool = True,
    options: ReadOptions = DEFAULT_OPTIONS,
    require_truth: bool = False,
) -> Iterator[SourceFrame]:
    """Yield the frames in name order, and call `progress(done, total)` after each file.

    After a fault no more frames come: the rest are only checked, and one InputError lists every fault.
    So keep nothing until the iterator has ended. Warnings about the whole source come with the first frame.
    Without `display` a frame's `jpeg` is empty, and without `fingerprint` so is that.
    """
    name = name or path.resolve().name
    with open_folder(path, name) as folder:
        files = [file.relative_to(folder) for file in list_files(folder)]
        pairing = pair_files(files)
        names = sorted(pairing.frames)
        if not names:
            refuse(f"{name} holds no frames:", [*pairing.problems, 'Put them in "images", beside "masks".'])
        details = read_details(folder, files, names)
        bare = not (require_truth or pairing.masks.by_frame or pairing.masks.strays)
        problems = [*([] if bare else _missing_masks(pairing, details)), *pairing.problems, *details.problems]
        mask_files, steps = sorted(pairing.masks.by_frame.items()), count(1)

        def step() -> None:
            if progress:
                progress(next(steps), len(mask_files) + len(names))

        masks = read_true_masks(folder, mask_files, options, step)
        problems += masks.problems

        def pair(frame: str) -> _Pair:
            file, detail = pairing.masks.by_frame.get(frame), details.frames.get(frame, Detail())
            mask = masks.by_file.get(file) if file else None
            return _Pair(frame, pairing.frames[frame], file, mask, detail, bool(problems), bare)

        seen: dict[str, PurePath] = {}
        with map_in_parallel(
            partial(_read_frame, folder, display, fingerprint), map(pair, names)
        ) as outcomes:
            for done, outcome in enumerate(outcomes, 1):
                step()
                if isinstance(outcome, list):
                    problems += outcome
                elif not problems:
                    frame, content = outcome
                    file, warnings = pairing.frames[frame.name], frame.warnings
                    if (twin := seen.setdefault(content, file)) != file:
                        warnings.append(
                            f"{file} has the same pixels as {twin}, so readers will see it twice."
                        )
                    general = details.warnings + masks.warnings if done == 1 else []
                    yield replace(frame, warnings=general + warnings)
    refuse(f"{name} cannot be used yet:", problems)


def _missing_masks(pairing: Pairing, details: Details) -> list[str]:
    if details.unreadable:  # The table may well excuse them.
        return []
    without = {
        frame: file
        for frame, file in pairing.frames.items()
        if frame not in pairing.masks.by_frame and details.frames.get(frame, Detail()).lesions != 0
    }
    if len(without) == len(pairing.frames) > 1 and not pairing.masks.strays:
        return [
            f'It holds {len(without)} images and no masks. Give the folder that has "images" beside "masks".'
        ]
    fix = "Add one or, if it shows no lesion, give it lesions = 0 in frames.csv."
    return [
        f"The frame {file} has no mask. {fix}{pairing.masks.hint(frame)}" for frame, file in without.items()
    ]


def _read_frame(
    folder: Path, display: bool, fingerprint: bool, pair: _Pair
) -> tuple[SourceFrame, str] | list[str]:
    """A frame and a digest by which to find its duplicates, or else what is wrong with it."""
    file, mask_file, mask, detail = pair.file, pair.mask_file, pair.mask, pair.detail
    display = display and not pair.only_check
    try:
        geometry, jpeg, digest = _read_image(folder / file, str(file), display, fingerprint)
    except InputError as error:
        return [str(error)]
    width, height = geometry.size
    truth, warnings = (
        (mask.truth, mask.warnings) if mask else (find_lesions(np.zeros((height, width), bool)), [])
    )
    if mask and (mismatch := _mismatch(geometry, mask.geometry, truth)):
        return [f"{file} and its mask {mask_file} {mismatch}"]
    if mask and detail.lesions not in (None, len(truth.lesions)):
        return [
            f'{detail.place}: "lesions" is {detail.lesions}, but {mask_file} holds {len(truth.lesions)} '
            f"(separate regions of {MIN_LESION_AREA} px or more). Correct the number or the mask."
        ]
    frame = SourceFrame(
        name=pair.name,
        width=width,
        height=height,
        jpeg=jpeg,
        truth=None if pair.bare and detail.lesions != 0 else truth,
        case=detail.case,
        modality=detail.modality,
        metadata=detail.metadata,
        warnings=warnings,
        fingerprint=digest if fingerprint else "",
        folder=file.parent.as_posix(),
    )
    return frame, digest


def _read_image(path: Path, name: str, display: bool, fingerprint: bool) -> tuple[Geometry, bytes, str]:
    """A frame's geometry, its JPEG if wanted, and a digest: of its pixels if they are decoded, else of its file."""
    if not (display or fingerprint):
        geometry = check_image(path, name)
        with path.open("rb") as file:
            return geometry, b"", hashlib.file_digest(file, "sha256").hexdigest()
    image = open_image(path, name)
    geometry, image = Geometry.of(image), to_srgb(image)
    return geometry, display_jpeg(image) if display else b"", fingerprints.of_frame(image)


def _mismatch(image: Geometry, mask: Geometry, truth: Truth) -> str:
    turns = {image.orientation, mask.orientation}
    if image.size != mask.size:
        sizes = f"differ in size: {_size(image.size)} and {_size(mask.size)}"
        if len(turns) > 1 and image.size == mask.size[::-1]:
            return f"{sizes}, once the EXIF rotation is applied. {FIX_ROTATION}"
        return f"{sizes}. Save the mask at the frame's size."
    # Some drawing tools obey the tag and some do not. Only a quarter turn of an oblong shows which.
    shape_tells = min(turns) == 1 and max(turns) >= 5 and image.size[0] != image.size[1]
    if len(turns) > 1 and truth.lesions and not shape_tells:
        return f"differ in their EXIF rotation, so the mask could lie either way. {FIX_ROTATION}"
    return ""


def _size(size: Size) -> str:
    return f"{size[0]}×{size[1]}"
