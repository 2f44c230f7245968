"""Several experts' truth, in experts/WHO/NAME.png: inside a source, or for frames that are stored already."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePath

from scoring.errors import InputError, refuse
from scoring.files.folders import list_files, open_folder
from scoring.files.images.decoding import Geometry
from scoring.files.layouts.extras import some_of
from scoring.files.layouts.pairing import match_masks
from scoring.files.layouts.sorting import expert_of, is_image, sort_expert_images
from scoring.files.layouts.words import shared_start, without_role
from scoring.files.names import fold
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions
from scoring.files.source_truth import SourceTruth, from_masks, from_shapes
from scoring.rules.frames import Size
from scoring.rules.lesions import Truth
from scoring.rules.masks.label_checks import sharing_labels

MAX_EXPERT_NAME = 150
LAYOUT = "Give each expert a folder of masks that are named after the frames: experts/WHO/NAME.png."


@dataclass(frozen=True)
class ExpertTruths:
    """By frame, the lesions of each expert who did it; and by expert, the form that they came in."""

    by_frame: dict[str, dict[str, Truth]]
    forms: dict[str, str]
    warnings: list[str]


def read_experts(
    path: Path,
    sizes: Mapping[str, Size],
    name: str | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    progress: Callable[[int, int], None] | None = None,
) -> ExpertTruths:
    """Read a folder or zip for the stored frames, whose (width, height) are in `sizes`. "experts/" is optional."""
    name = name or path.resolve().name
    with open_folder(path, name) as folder:
        files = [file.relative_to(folder) for file in list_files(folder)]
        by_expert, notes = _by_expert(files, sizes)
        if not by_expert:
            raise InputError(f"{name} holds no expert's folder. {LAYOUT}")
        total, steps = sum(map(is_image, files)), count(1)

        def step() -> None:
            if progress:
                progress(next(steps), total)

        frames = {frame: PurePath(frame) for frame in sizes}
        experts = read_each_expert(folder, by_expert, frames, options, step, sizes)
    found, problems = ExpertTruths({}, {}, notes), []
    for expert, own in experts.items():
        problems += own.problems
        found.warnings.extend(own.warnings)
        for frame, marked in own.by_frame.items():
            try:
                truth, warnings = marked.to_truth(Geometry(sizes[frame], 1))
            except InputError as error:
                problems.append(str(error))
                continue
            found.by_frame.setdefault(frame, {})[expert] = truth
            found.warnings.extend(warnings)
            if found.forms.get(expert) != "boxes":
                found.forms[expert] = marked.form
    refuse(f"{name} cannot be used yet:", problems)
    return found


def read_each_expert(
    folder: Path,
    files: Mapping[str, Sequence[PurePath]],
    frames: Mapping[str, PurePath],
    options: ReadOptions,
    step: Callable[[], None],
    stored: Mapping[str, Size] | None = None,
) -> dict[str, SourceTruth]:
    """Each expert's masks are a set of their own, since one's 255 may be a lesion where another's is void."""
    experts: dict[str, SourceTruth] = {}
    spellings: dict[str, str] = {}
    with sharing_labels(options.labels) if files else nullcontext():
        for expert in sorted(files):
            own = experts[expert] = _read_expert(folder, expert, files[expert], frames, options, step, stored)
            if (other := spellings.setdefault(fold(expert), expert)) != expert:
                own.problems.append(
                    f'The experts "{other}" and "{expert}" have one name. Join or rename them.'
                )
            if len(expert) > MAX_EXPERT_NAME:
                own.problems.append(
                    f'The expert "{expert}" needs a name of up to {MAX_EXPERT_NAME} characters.'
                )
    return experts


def _read_expert(
    folder: Path,
    expert: str,
    files: Sequence[PurePath],
    frames: Mapping[str, PurePath],
    options: ReadOptions,
    step: Callable[[], None],
    stored: Mapping[str, Size] | None,
) -> SourceTruth:
    others = [file for file in files if not is_image(file)]
    found = sort_expert_images([file for file in files if is_image(file)], options)
    rest, notes = [image.file for image in found.frames], found.notes
    # An export holds the frames too, beside its masks or shapes. Without those, every image is a mask.
    copies = [f"Left out as copies of frames: {some_of(rest)}."] if rest else []
    shapes = None if found.masks or not others else from_shapes(folder, others, frames, options, stored)
    if shapes and (shapes.by_frame or not rest):
        shapes.warnings += notes + copies
        return shapes
    masks, problems = match_masks(found.masks, frames, expert)
    if masks.by_frame.keys() & match_masks(rest, frames, expert)[0].by_frame.keys():
        notes += copies
    else:
        masks, problems = match_masks([*found.masks, *rest], frames, expert)
    if not masks.by_frame and not problems:
        problems.append(f'The expert "{expert}" has no masks, only {some_of(files)}. {LAYOUT}')
    truth = from_masks(folder, masks.by_frame, frames, options, step)
    notes += [f"{expert}: {warning}" for warning in truth.warnings]
    return SourceTruth(truth.by_frame, truth.given, problems + truth.problems, notes)


def _by_expert(
    files: Sequence[PurePath], frames: Mapping[str, Size]
) -> tuple[dict[str, list[PurePath]], list[str]]:
    """Each expert's files, and a note on any image that is nobody's."""
    owners = {file: expert_of(file.parts[:-1]) for file in files}
    if not any(owners.values()):
        videos = {fold(folder) for frame in frames for folder in frame.split("/")[:-1]}
        folders = {
            file: tuple(part for part in file.parts[:-1] if without_role(part) and fold(part) not in videos)
            for file in files
        }
        marking = [file for file in files if is_image(file)] or files
        wrapper = shared_start(folders[file] for file in marking if folders[file])
        # If the folders never part, the last of them is the only expert's.
        at = len(wrapper) - all(len(folders[file]) <= len(wrapper) for file in marking)
        owners = {file: own[at] if 0 <= at < len(own) else None for file, own in folders.items()}
    found = defaultdict(list)
    for file, expert in owners.items():
        if expert:
            found[expert].append(file)
    unowned = [file for file, expert in owners.items() if not expert and is_image(file)]
    return found, [f"Left out for lying in no expert's folder: {some_of(unowned)}."] if unowned else []
