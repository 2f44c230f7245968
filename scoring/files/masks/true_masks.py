"""The masks of a source, read before its frames, since what their values mean is decided over all of them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath

from scoring.errors import InputError
from scoring.files.images.decoding import Geometry
from scoring.files.images.opening import open_image
from scoring.files.masks.class_names import read_class_names
from scoring.files.masks.opening import INVERTED, hides_a_drawing, read_values
from scoring.files.masks.questions import MaskQuestions
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions
from scoring.parallel import map_in_parallel
from scoring.rules.frames import Size
from scoring.rules.lesions import MIN_LESION_AREA, Truth
from scoring.rules.masks import notes as mask_notes
from scoring.rules.masks.markings import Marking, usual_marking
from scoring.rules.masks.mask import Mask, Value, has_faint_patch, looks_inverted
from scoring.rules.masks.stats import MaskStats
from scoring.rules.masks.tracing import TracedMask, hollow_masks, trace
from scoring.rules.masks.values import MaskValues

TOO_DIM = "has an area too dim to count reliably. If it is a lesion, draw it white and save as PNG."
TRANSPARENT = "is wholly transparent, so it reads as empty. If it shows a lesion, save it without alpha."
SPECKS_LISTED = 5
EMPTY_KEPT, MOST_EMPTY_BYTES = 20, 100_000


@dataclass(frozen=True)
class TrueMask:
    """One mask file's lesions, with the value of each. Each warning is a sentence that names the file."""

    truth: Truth
    geometry: Geometry
    warnings: list[str]
    values: tuple[Value, ...]
    numbered: bool


@dataclass
class TrueMasks:
    """The masks that could be read, the faults of the others, and warnings about the whole set."""

    by_file: dict[PurePath, TrueMask] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _ReadFile:
    """A file's values, and what `marking` gave: its lesions and its warnings, or else its fault."""

    stats: MaskStats
    geometry: Geometry
    marking: Marking
    traced: TracedMask | str
    warnings: list[str]


def read_true_masks(
    folder: Path,
    files: Sequence[tuple[str, PurePath]],
    options: ReadOptions,
    step: Callable[[], None],
    keep: Callable[[PurePath, Truth], Truth] = lambda file, truth: truth,
) -> TrueMasks:
    """Read each (frame, file), where the file is relative to `folder`, and call `step` after each.

    A mask is traced as in an ordinary set, which is nearly always right, and again if its set says otherwise.
    `keep` is given each tracing, and returns what is to be held of it.
    """

    def kept(file: PurePath, one: _ReadFile) -> _ReadFile:
        if isinstance(one.traced, str):
            return one
        return replace(one, traced=replace(one.traced, truth=keep(file, one.traced.truth)))

    found, read = TrueMasks(), {}
    work = partial(_read_in, folder, options, {})
    with map_in_parallel(work, [(file, None) for _, file in files]) as outcomes:
        for pair, outcome in zip(files, outcomes, strict=True):
            if isinstance(outcome, str):
                found.problems.append(outcome)
            else:
                read[pair] = kept(pair[1], outcome)
            step()
    if not read:
        return found
    names = [file for _, file in read]
    values = MaskValues([one.stats for one in read.values()], options.labels, read_class_names(folder, names))
    frames = [(frame, one.geometry.size) for (frame, _), one in read.items()]
    questions = MaskQuestions(values, frames, lambda at: _open(folder, names[at]), options)
    if not found.problems:
        questions.check_labels("the masks")
    changed = {pair: own for at, pair in enumerate(read) if (own := values.marking(at)) != read[pair].marking}
    with map_in_parallel(work, [(file, own) for (_, file), own in changed.items()]) as outcomes:
        for pair, outcome in zip(changed, outcomes, strict=True):
            read[pair] = (
                replace(read[pair], traced=outcome) if isinstance(outcome, str) else kept(pair[1], outcome)
            )
    traced = []
    for at, (file, one) in enumerate(zip(names, read.values(), strict=True)):
        if isinstance(one.traced, str):
            found.problems.append(one.traced)
            continue
        traced.append(one.traced)
        warnings = mask_notes.own_background_notes(values, at) + one.warnings
        found.by_file[file] = TrueMask(
            one.traced.truth, one.geometry, warnings, one.traced.values, one.traced.numbered
        )
    if not found.problems:
        touching = [at for at, one in enumerate(traced) if one.touching]
        questions.check_hollow(hollow_masks(traced))
        questions.check_touching(touching)
        joined = [str(names[at]) for at in touching]
        found.warnings = mask_notes.value_notes(values, joined, "the masks", hints=not options.ask)
    return found


def read_mask(
    path: Path,
    size: Size,
    name: str | None = None,
    warnings: list[str] | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
) -> Truth:
    """The lesions in one mask, for an upright frame of `size` (width, height).

    No set shows what its values mean, so every choice made for it is added to `warnings`, to be shown beside it.
    """
    name = name or path.name
    read = _read(path, name, options)
    if (own := read.geometry.size) != tuple(size):
        raise InputError(
            f"{name} is {own[0]}×{own[1]}, but its frame is {size[0]}×{size[1]}. Make it that size."
        )
    mask_notes.check_values(values := MaskValues([read.stats], options.labels), name)
    if (marking := values.marking(0)) != read.marking:
        read = _read(path, name, options, marking)
    notes = []
    if options.fill is None and not isinstance(read.traced, str) and hollow_masks([read.traced]):
        read = _read(path, name, replace(options, fill=True), marking)
        notes.append(f"{name} holds hollow outlines, which were filled.")
    if isinstance(read.traced, str):
        raise InputError(read.traced)
    notes += mask_notes.value_notes(values, [name] * read.traced.touching, name, hints=False)
    if warnings is not None:
        warnings += notes + read.warnings
    return read.traced.truth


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


def _open(folder: Path, file: PurePath) -> Mask:
    return read_values(open_image(folder / file, str(file)), str(file), predicted=False)[0]


def _read_in(
    folder: Path, options: ReadOptions, empty: dict[bytes, _ReadFile], item: tuple[PurePath, Marking | None]
) -> _ReadFile | str:
    """`empty` keeps the first few empty masks by their bytes: most of a clip's are copies of one."""
    (file, marking), content = item, b""
    with suppress(OSError):  # Decoding names the fault.
        if not marking and (folder / file).stat().st_size <= MOST_EMPTY_BYTES:
            content = (folder / file).read_bytes()
    if same := empty.get(content):
        return replace(same, stats=replace(same.stats, name=str(file)))
    try:
        read = _read(folder / file, str(file), options, marking)
    except InputError as error:
        return str(error)
    is_empty = not (isinstance(read.traced, str) or read.traced.values or read.stats.peak or read.warnings)
    if content and is_empty and len(empty) < EMPTY_KEPT:
        empty[content] = read
    return read


def _read(path: Path, name: str, options: ReadOptions, marking: Marking | None = None) -> _ReadFile:
    mask, stats = read_values(image := open_image(path, name), name, predicted=False)
    marking = marking or usual_marking(stats)
    try:
        traced, marked = trace(mask, marking, options.instances, options.fill)
    except InputError as error:  # Another marking may give none.
        return _ReadFile(stats, Geometry.of(image), marking, str(error), [])
    doubts, cut_at_half = [], not (stats.exact or stats.plain or marking.marks or marking.background)
    if looks_inverted(marked):
        doubts.append(f"{name} {INVERTED}")
    elif not stats.peak and hides_a_drawing(image):
        doubts.append(f"{name} {TRANSPARENT}")
    elif cut_at_half and has_faint_patch(mask.values, marked):
        doubts.append(f"{name} {TOO_DIM}")
    return _ReadFile(stats, Geometry.of(image), marking, traced, doubts + speck_warnings(traced.truth, name))
