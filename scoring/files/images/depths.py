"""The bit depth of a source's frames. Files seldom state it and one dark frame hides it, so the set decides."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath

from scoring.errors import InputError
from scoring.files.images.decoding import decode_frame, may_be_deep
from scoring.files.images.samples import Depth, Samples
from scoring.parallel import map_in_parallel
from scoring.rules.frames import Size

DARK, NEARLY_BLACK = 4, 16  # A frame is that if its values fit this many times into the set's full scale.
HIGHLIGHT = 9  # So many samples do not lie exactly at a depth's white by chance.


@dataclass
class Depths:
    """The depth of each frame that needs one, and warnings about the whole set."""

    by_file: dict[PurePath, Depth] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def of(self, file: PurePath) -> Depth | None:
        return self.by_file.get(file)


@dataclass(frozen=True)
class _Frame:
    """What one frame shows of its depth. `clipped` counts its samples at that depth's white, if none is above it."""

    file: PurePath
    storage: tuple[str, str, int]
    size: Size
    depth: Depth
    clipped: int


def find_depths(folder: Path, files: Iterable[PurePath]) -> Depths:
    """Look at the frames of more than 8 bits among `files`, which are relative to `folder`."""
    found, alike = Depths(), defaultdict(list)
    if deep := sorted(file for file in files if may_be_deep(folder / file)):
        with map_in_parallel(partial(_look_at, folder), deep) as frames:
            for frame in filter(None, frames):
                alike[frame.storage].append(frame)
    for stored_alike in alike.values():
        _settle(stored_alike, found)
    return found


def _look_at(folder: Path, file: PurePath) -> _Frame | None:
    try:
        decoded = decode_frame(folder / file, str(file))
    except InputError:  # It is reported when the frame is read.
        return None
    if not isinstance(decoded, Samples):
        return None
    colour = decoded.colour
    if decoded.white or not colour.any():
        return None
    depth, storage = decoded.own_depth(), (file.suffix.lower(), colour.dtype.name, colour.shape[2])
    clipped = int((colour == depth.white).sum()) if colour.max() == depth.white else 0
    return _Frame(file, storage, decoded.size, depth, clipped)


def _settle(frames: list[_Frame], found: Depths) -> None:
    """Give the frames the greatest depth among them, except those that plainly come from another device."""
    brightest = max(frames, key=lambda frame: frame.depth)
    white, sizes = brightest.depth.white, {one.size for one in frames if one.depth == brightest.depth}
    dark = [one for one in frames if one.depth.white * DARK <= white]
    black = [one for one in dark if one.depth.white * NEARLY_BLACK <= white]
    resized = [one for one in frames if one.depth.white < white and one.size not in sizes]
    apart = {one for group in (black, resized) if any(one.clipped for one in group) for one in group}
    apart.update(one for one in dark if one.clipped >= HIGHLIGHT)
    if 2 * len(black) > len(frames):
        apart.update(black)
    together = [one for one in frames if one not in apart]
    depth = Depth(white, any(one.depth.signed for one in together))
    found.by_file |= {one.file: depth for one in together}
    if dark := [one for one in dark if one not in apart]:
        found.warnings.append(
            f"{_some(dark)} will look dark: values stay under {max(one.depth.white for one in dark) + 1}, and "
            f"{brightest.file} is on a scale of {white}. If they differ in bit depth, save all with 8 bits."
        )
    if others := [one for one in frames if one in apart]:
        _settle(others, found)
        found.warnings.append(
            f"The frames differ in bit depth: {found.by_file[others[0].file].white} is white in {_some(others)}, "
            f"and {white} in {brightest.file}. Look at them, and if any is too bright, save all with 8 bits."
        )


def _some(frames: list[_Frame]) -> str:
    return f"{frames[0].file} and {len(frames) - 1} more" if len(frames) > 1 else str(frames[0].file)
