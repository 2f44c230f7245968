"""The masks of a source, read before its frames, since what their values mean is decided over all of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath

from scoring.errors import InputError
from scoring.files.images import Geometry, open_image
from scoring.files.masks import MaskImage
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions
from scoring.parallel import map_in_parallel
from scoring.rules.frames import Size
from scoring.rules.lesions import MIN_LESION_AREA, Truth, find_lesions

SPECKS_LISTED = 5


@dataclass(frozen=True)
class TrueMask:
    """One mask file's lesions. Each warning is a sentence that names the file."""

    truth: Truth
    geometry: Geometry
    warnings: list[str]


@dataclass
class TrueMasks:
    """The masks that could be read, the faults of the others, and warnings about the whole set."""

    by_file: dict[PurePath, TrueMask] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_true_masks(
    folder: Path, files: Sequence[tuple[str, PurePath]], options: ReadOptions, step: Callable[[], None]
) -> TrueMasks:
    """Read each (frame, file), where the file is relative to `folder`, and call `step` after each."""
    found = TrueMasks()
    with map_in_parallel(partial(_read, folder), [file for _, file in files]) as outcomes:
        for (_, file), outcome in zip(files, outcomes, strict=True):
            if isinstance(outcome, str):
                found.problems.append(outcome)
            else:
                found.by_file[file] = outcome
            step()
    return found


def read_mask(
    path: Path,
    size: Size,
    name: str | None = None,
    warnings: list[str] | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
) -> Truth:
    """The lesions in one mask, for an upright frame of `size` (width, height). Adds to `warnings`."""
    name = name or path.name
    mask = _trace(path, name)
    if (own := mask.geometry.size) != tuple(size):
        raise InputError(
            f"{name} is {own[0]}×{own[1]}, but its frame is {size[0]}×{size[1]}. Make it that size."
        )
    if warnings is not None:
        warnings += mask.warnings
    return mask.truth


def speck_warnings(truth: Truth, name: str) -> list[str]:
    if not (count := len(truth.specks)):
        return []
    largest = sorted(truth.specks, key=lambda speck: -speck.area)[:SPECKS_LISTED]
    listed = ", ".join(f"{speck.area} px at ({int(speck.x)}, {int(speck.y)})" for speck in largest)
    more = f" and {count - SPECKS_LISTED} more" if count > SPECKS_LISTED else ""
    specks = "1 speck was" if count == 1 else f"{count} specks were"
    dropped = f"{name}: {specks} dropped for being under {MIN_LESION_AREA} px: {listed}{more}."
    only = f"{name} holds only specks, so its frame counts as having no lesion."
    return [dropped] if truth.lesions else [dropped, only]


def _read(folder: Path, file: PurePath) -> TrueMask | str:
    try:
        return _trace(folder / file, str(file))
    except InputError as error:
        return str(error)


def _trace(path: Path, name: str) -> TrueMask:
    mask = MaskImage(image := open_image(path, name))
    truth = find_lesions(mask.marked, name)
    warnings = [f"{name} {doubt}" for doubt in mask.doubts()] + speck_warnings(truth, name)
    return TrueMask(truth, Geometry.of(image), warnings)
