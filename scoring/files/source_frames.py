"""One frame of a source, read with its truth."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from scoring.errors import InputError
from scoring.files.details import Detail
from scoring.files.images.decoding import Geometry
from scoring.files.images.opening import display_jpeg
from scoring.files.layouts.bare import looks_like_mask
from scoring.files.layouts.frame_files import FrameFile
from scoring.files.masks.true_masks import speck_warnings
from scoring.files.source_truth import FrameTruth
from scoring.rules.consensus import consensus_of
from scoring.rules.lesions import MIN_LESION_AREA, Truth, find_lesions


@dataclass(frozen=True)
class SourceFrame:
    """A frame, upright, with its lesions. Each warning is a sentence that names its own file.

    `truth` is None if the frame still needs an outline. `form` says whether it was a "mask", "polygons" or
    "boxes". `experts` has each expert's own lesions by their name, and `rule` is set if `truth` came from them.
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
    headings: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class FrameTask:
    """A frame's file, what marks it, and its row of `frames.csv`; and what is wanted of its picture."""

    name: str
    file: FrameFile
    marked: FrameTruth | None
    experts: dict[str, FrameTruth]
    detail: Detail
    display: bool
    fingerprint: bool


@dataclass(frozen=True)
class ReadFrame:
    """A frame, with a digest by which to find its duplicates. Only one without truth can be `like_mask`."""

    frame: SourceFrame
    digest: str
    like_mask: bool


def read_frame(folder: Path, rule: str, task: FrameTask) -> ReadFrame | str:
    """The frame, or else what is wrong with it. `rule` makes one truth of the experts'."""
    try:
        return _read(folder, rule, task)
    except InputError as error:
        return str(error)


def _read(folder: Path, rule: str, task: FrameTask) -> ReadFrame:
    detail, jpeg, like_mask = task.detail, b"", False
    bare = not (task.marked or task.experts or detail.lesions == 0)
    if task.display or task.fingerprint or bare:
        opened = task.file.open(folder)
        geometry, digest = opened.geometry, opened.fingerprint()
        jpeg = display_jpeg(opened.image) if task.display else b""
        like_mask = bare and looks_like_mask(opened.image)
    else:
        geometry, digest = task.file.check(folder)
    own = {expert: marked.to_truth(geometry) for expert, marked in task.experts.items()}
    experts = {expert: truth for expert, (truth, _) in own.items()}
    truth, warnings = (None, []) if bare else _truth(task, geometry, experts, rule)
    forms = [one.form for one in ([task.marked] if task.marked else task.experts.values())] or ["mask"]
    frame = SourceFrame(
        name=task.name,
        width=geometry.size[0],
        height=geometry.size[1],
        jpeg=jpeg,
        truth=truth,
        case=detail.case,
        modality=detail.modality,
        metadata=detail.metadata,
        headings=detail.headings,
        warnings=[*warnings, *(warning for _, given in own.values() for warning in given)],
        fingerprint=digest if task.fingerprint else "",
        folder=task.file.path.parent.as_posix(),
        form="boxes" if "boxes" in forms else forms[0],
        experts=experts,
        rule=rule if experts and not task.marked else "",
    )
    return ReadFrame(frame, digest, like_mask)


def _truth(
    task: FrameTask, geometry: Geometry, experts: dict[str, Truth], rule: str
) -> tuple[Truth, list[str]]:
    if task.marked:
        (truth, warnings), holder = task.marked.to_truth(geometry), str(task.marked.file)
    elif experts:
        truth, holder = consensus_of(list(experts.values()), rule), f"the experts' {rule}"
        warnings = speck_warnings(truth, f"The experts' {rule} for {task.name}") if len(experts) > 1 else []
    else:
        return find_lesions(np.zeros(geometry.size[::-1], bool)), []
    if (detail := task.detail).lesions not in (None, len(truth.lesions)):
        raise InputError(
            f'{detail.place}: "lesions" is {detail.lesions}, but {holder} holds {len(truth.lesions)} '
            f"(separate regions of {MIN_LESION_AREA} px or more). Correct the number or the mask."
        )
    return truth, warnings
