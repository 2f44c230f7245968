"""A folder of masks or soft maps that a model wrote, one for each frame."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath

import numpy as np

from scoring.errors import InputError, refuse
from scoring.files.coordinates.check import check_masks
from scoring.files.images.opening import open_image
from scoring.files.masks.class_names import read_class_names
from scoring.files.masks.opening import INVERTED, read_values
from scoring.files.masks.questions import MaskQuestions
from scoring.files.options import ReadOptions
from scoring.parallel import map_in_parallel
from scoring.rules.centroids import Centroids, Detector, find_centroids
from scoring.rules.clips.video_frames import VideoFrames
from scoring.rules.detections import DEFAULT_THRESHOLD, Detections
from scoring.rules.frames import Size
from scoring.rules.ground_truth import GroundTruth
from scoring.rules.masks import notes as mask_notes
from scoring.rules.masks.markings import Marking, joined, usual_marking
from scoring.rules.masks.mask import Mask, looks_inverted
from scoring.rules.masks.scales import HARD, Scale, look_stretched, soft_scale
from scoring.rules.masks.stats import MaskStats
from scoring.rules.masks.tracing import ready_to_cut
from scoring.rules.masks.values import MaskValues

# Finding the regions of noise takes about 40 bytes a pixel, and a worker that the system kills for that can
# say nothing. So a mask may be as large as a 4K frame, or have twice the pixels of its own.
ANY_MASK_PIXELS = 9_000_000
# A mask with more centroids than this is read again, which bounds the memory that first readings hold.
MOST_CENTROIDS_KEPT = 1_000
# So are the masks after this many, which only clips have.
MOST_CUTS_KEPT = 50_000


@dataclass(frozen=True, slots=True)
class _MaskFile:
    """A mask's file, relative to `folder`, and its frame's (width, height)."""

    folder: Path
    file: PurePath
    size: Size

    def open(self) -> tuple[Mask, MaskStats]:
        name, most = str(self.file), max(ANY_MASK_PIXELS, 2 * self.size[0] * self.size[1])
        return read_values(open_image(self.folder / self.file, name, most), name, predicted=True)


@dataclass(frozen=True, slots=True)
class _CutMask:
    """What a mask gives when it is read on a scale and, if that is hard, with a marking."""

    how: tuple[Scale, Marking | None]
    centroids: Centroids
    inverted: bool
    touching: bool


def read_masks(
    folder: Path,
    paired: Sequence[PurePath],
    name: str,
    frames: Mapping[str, Size],
    threshold: float,
    progress: Callable[[int, int], None] | None,
    sweep: bool,
    options: ReadOptions,
    truth: GroundTruth | None,
) -> Detections:
    """Read each frame's file in `paired`, which are relative to `folder`, a few at a time.

    What the values mean is known only after the last mask. Each mask is cut as those seen so far suggest,
    which is nearly always right, and read again if it was not.
    """
    detector_on = partial(
        Detector, threshold=threshold, sweep=sweep, on_clips=isinstance(frames, VideoFrames)
    )
    masks = [_MaskFile(folder, file, size) for file, size in zip(paired, frames.values(), strict=True)]
    report = progress or (lambda done, total: None)
    stats, kept = _read_all(masks, name, partial(_read_first, detector_on, options), report)
    classes = read_class_names(folder, paired)
    values = MaskValues(stats, options.labels, classes, True, threshold != DEFAULT_THRESHOLD)
    questions = MaskQuestions(values, list(frames.items()), lambda at: masks[at].open()[0], options)
    questions.check_labels("the predictions")
    notes = _check_stretched(questions, truth)

    detector, done = detector_on(values.scale), len(kept)
    hows = [(values.scale, values.marking_unless_soft(at)) for at in range(len(masks))]
    kept = {at: cut for at, cut in kept.items() if cut.how == hows[at]}
    others = ((mask, hows[at], detector.thresholds) for at, mask in enumerate(masks) if at not in kept)
    inverted, touching, own_sizes = [], [], []
    with map_in_parallel(partial(_read_again, threshold, options), others) as second_readings:
        for at, mask in enumerate(masks):
            cut = kept.get(at) or next(second_readings)
            detector.add(cut.centroids, mask.size)
            own_sizes.append(cut.centroids.size)
            inverted += [mask.file] * cut.inverted
            touching += [at] * cut.touching
            report(max(done, at + 1), len(masks))
    questions.check_touching(touching)
    if inverted:
        more = f" So do {len(inverted) - 1} more." if len(inverted) > 1 else ""
        notes.append(f"{inverted[0]} {INVERTED}{more}")
    hints = not options.ask and truth is not None  # An outside team has no options.
    notes += mask_notes.value_notes(values, [stats[at].name for at in touching], "the predictions", hints)
    found = detector.detections()
    return check_masks(replace(found, notes=notes + found.notes), name, frames, own_sizes, options, truth)


def _check_stretched(questions: MaskQuestions, truth: GroundTruth | None) -> list[str]:
    """Stop where stretched maps would cost true negatives. Without `truth`, only their own values may be told."""
    if not look_stretched(questions.values.masks, questions.values.scale):
        return []
    if truth is None:
        return [f"{mask_notes.stretched_fault(0)} {mask_notes.UNSTRETCH}"]
    if not (lesion_free := np.flatnonzero(truth.frames.lesions == 0).tolist()):
        return []
    questions.check_stretched(lesion_free)
    return [mask_notes.stretched_fault(len(lesion_free))]


_First = tuple[MaskStats, _CutMask | None] | str


def _read_all(
    masks: Sequence[_MaskFile],
    name: str,
    read: Callable[[tuple[_MaskFile, list[MaskStats], bool]], _First],
    report: Callable[[int, int], None],
) -> tuple[list[MaskStats], dict[int, _CutMask]]:
    """What each mask holds, and by index the cuts that were made on the way."""
    stats, problems, kept = [], [], {}
    highest: list[MaskStats] = []  # The soft map with the highest peak so far, which sets the scale.
    # The generator gives each mask `highest` as it is when that mask's turn comes.
    with map_in_parallel(
        read, ((mask, highest, at < MOST_CUTS_KEPT) for at, mask in enumerate(masks))
    ) as outcomes:
        for at, outcome in enumerate(outcomes):
            if isinstance(outcome, str):
                problems.append(outcome)
            else:
                own, cut = outcome
                stats.append(own)
                if own.smooth and all(own.peak > other.peak for other in highest):
                    highest = [own]
                if cut:
                    kept[at] = cut
            report(len(kept), len(masks))
    refuse(f"{name} cannot be used yet:", problems)
    return stats, kept


def _read_first(
    detector_on: Callable[[Scale], Detector],
    options: ReadOptions,
    item: tuple[_MaskFile, list[MaskStats], bool],
) -> _First:
    """What a mask holds, and its likeliest cut after the soft maps that were `seen`; or else its fault."""
    file, seen, to_cut = item
    try:
        mask, stats = file.open()
    except InputError as error:
        return str(error)
    if not to_cut:
        return stats, None
    with suppress(InputError):  # If the fault holds in the whole set, it is raised then.
        how = (soft_scale([stats, *seen]), None) if stats.smooth or seen else (HARD, usual_marking(stats))
        detector = detector_on(how[0])
        cut = _cut(mask, how, options, detector.threshold, detector.thresholds)
        if sum(map(len, cut.centroids.xy.values())) <= MOST_CENTROIDS_KEPT:
            return stats, cut
    return stats, None


def _read_again(
    threshold: float,
    options: ReadOptions,
    item: tuple[_MaskFile, tuple[Scale, Marking | None], list[float]],
) -> _CutMask:
    file, how, thresholds = item
    return _cut(file.open()[0], how, options, threshold, thresholds)


def _cut(
    mask: Mask,
    how: tuple[Scale, Marking | None],
    options: ReadOptions,
    declared: float,
    thresholds: list[float],
) -> _CutMask:
    scale, marking = how
    mask, touching = ready_to_cut(mask, marking, options.instances)
    inverted = looks_inverted(mask.values >= scale.level(mask, 0.5) if scale.soft else joined(mask.values))
    centroids = find_centroids(mask, scale, declared, thresholds, options.for_study)
    return _CutMask(how, centroids, inverted, touching)
