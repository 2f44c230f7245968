"""A folder of masks or soft maps that a model wrote, one for each frame."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath

from scoring.errors import InputError, refuse
from scoring.files.masks import INVERTED
from scoring.files.options import ReadOptions
from scoring.files.pairing import MaskFiles
from scoring.files.predicted_values import open_predicted_mask
from scoring.parallel import map_in_parallel
from scoring.rules.centroids import Centroids, Detector, find_centroids
from scoring.rules.detections import Detections
from scoring.rules.frames import Size
from scoring.rules.ground_truth import GroundTruth
from scoring.rules.masks import Mask, looks_inverted
from scoring.rules.scales import Scale, ValueStats

SUFFIX = re.compile(
    r"[ _.-](masks?|pred(s|icted|ictions?)?|seg(mentation)?|prob(s|ability)?|out(put)?|corrected)$",
    re.IGNORECASE,
)
# Finding the regions of noise takes about 40 bytes a pixel, and a worker that the system kills for that can
# say nothing. So a mask may be as large as a 4K frame, or have twice the pixels of its own.
ANY_MASK_PIXELS = 9_000_000
# A mask with more centroids than this is read again, which bounds the memory that first readings hold.
MOST_CENTROIDS_KEPT = 1_000


@dataclass(frozen=True)
class _MaskFile:
    """A mask's file, relative to `folder`, and its frame's (width, height)."""

    folder: Path
    file: PurePath
    size: Size

    def open(self) -> Mask:
        most = max(ANY_MASK_PIXELS, 2 * self.size[0] * self.size[1])
        return open_predicted_mask(self.folder / self.file, str(self.file), most)


@dataclass(frozen=True)
class _CutMask:
    """What a mask gives when it is read on `scale`."""

    scale: Scale
    centroids: Centroids
    inverted: bool

    @classmethod
    def of(cls, mask: Mask, scale: Scale, declared: float, thresholds: list[float]) -> "_CutMask":
        inverted = looks_inverted(mask.values >= scale.level(mask, 0.5))
        return cls(scale, find_centroids(mask, scale, declared, thresholds), inverted)


def read_masks(
    folder: Path,
    files: Sequence[Path],
    name: str,
    frames: Mapping[str, Size],
    threshold: float,
    progress: Callable[[int, int], None] | None,
    sweep: bool,
    options: ReadOptions,
    truth: GroundTruth | None,
) -> Detections:
    """Read `files`, which are relative to `folder`, a few at a time.

    The model's scale is known only after its last mask. Each mask is cut on the scale of those seen so far,
    which is nearly always the final one, and read again if it was not.
    """
    paired, notes = _pair(files, name, frames)
    masks = [_MaskFile(folder, file, size) for file, size in zip(paired, frames.values(), strict=True)]
    report = progress or (lambda done, total: None)
    seen, problems, kept = ValueStats(), [], {}
    # The generator gives each mask `seen` as it is when that mask's turn comes.
    with map_in_parallel(
        partial(_read_first, threshold, sweep), ((mask, seen) for mask in masks)
    ) as outcomes:
        for at, outcome in enumerate(outcomes):
            if isinstance(outcome, str):
                problems.append(outcome)
            else:
                seen += outcome[0]
                if outcome[1]:
                    kept[at] = outcome[1]
            report(len(kept), len(masks))
    refuse(f"{name} cannot be used yet:", problems)

    scale, inverted, done = seen.scale(), [], len(kept)
    detector = Detector(scale, threshold, sweep)
    kept = {at: cut for at, cut in kept.items() if cut.scale == scale}
    others = ((mask, detector.thresholds) for at, mask in enumerate(masks) if at not in kept)
    with map_in_parallel(partial(_read_again, scale, threshold), others) as second_readings:
        for at, mask in enumerate(masks):
            cut = kept.get(at) or next(second_readings)
            detector.add(cut.centroids, mask.size)
            if cut.inverted:
                inverted.append(mask.file)
            report(max(done, at + 1), len(masks))
    if inverted:
        more = f" So do {len(inverted) - 1} more." if len(inverted) > 1 else ""
        notes.append(f"{inverted[0]} {INVERTED}{more}")
    found = detector.detections()
    return replace(found, notes=notes + found.notes)


def _read_first(
    threshold: float, sweep: bool, item: tuple[_MaskFile, ValueStats]
) -> tuple[ValueStats, _CutMask | None] | str:
    """A mask's values, and its cut on the scale that they give with those seen before; or else its fault."""
    file, seen = item
    try:
        stats = ValueStats.of(mask := file.open())
    except InputError as error:
        return str(error)
    with suppress(InputError):  # If the fault holds on the final scale, it is raised then.
        scale = (seen + stats).scale()
        cut = _CutMask.of(mask, scale, threshold, Detector(scale, threshold, sweep).thresholds)
        if sum(map(len, cut.centroids.xy.values())) <= MOST_CENTROIDS_KEPT:
            return stats, cut
    return stats, None


def _read_again(scale: Scale, threshold: float, item: tuple[_MaskFile, list[float]]) -> _CutMask:
    file, thresholds = item
    return _CutMask.of(file.open(), scale, threshold, thresholds)


def _pair(files: Sequence[Path], name: str, frames: Mapping[str, Size]) -> tuple[list[PurePath], list[str]]:
    """Each frame's file, in frame order, and a note on the files left over."""
    masks = MaskFiles(files, frames, SUFFIX)
    example = masks.strays[0][1] if masks.strays else None
    if not masks.by_frame:
        raise InputError(
            f'{name} holds no image that is named after a frame. It holds "{example}", and the first frame is '
            f'"{next(iter(frames))}". Give each mask the name of its frame.'
        )
    problems = [
        f'{one} and {two} could both be the prediction for "{frame}". Keep one.'
        for frame, one, two in masks.doubled
    ]
    problems += [
        f'The frame "{frame}" has no mask. Add one, all black for no detection.{masks.hint(frame)}'
        for frame in frames
        if frame not in masks.by_frame
    ]
    refuse(f"{name} cannot be used yet:", problems)
    ignored = f"Ignored for naming no frame: {len(masks.strays)} of the images, such as {example}."
    return [masks.by_frame[frame] for frame in frames], [ignored] if masks.strays else []
