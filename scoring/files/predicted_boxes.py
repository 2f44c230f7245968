"""Points and boxes from any file: checked against their frames, and turned into detections."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError, refuse
from scoring.files.options import ReadOptions
from scoring.rules.detections import Detections, cut_scores, unused_threshold
from scoring.rules.frames import Size
from scoring.rules.ground_truth import GroundTruth
from scoring.rules.points import on_frame

SCORE_NAMES = ("score", "scores", "confidence", "conf", "probability", "prob")
NORMALISED = 1.05  # A normalised box may overhang a little.
OVERHANG = 0.02
TELLING = 10  # With fewer boxes, a pattern in them may be chance.


@dataclass(frozen=True, slots=True)
class PredictedBox:
    """A box as x, y, width, height; a point has no extent. `space` is the image size, if one was stated."""

    place: str
    frame: str
    box: tuple[float, float, float, float]
    score: float | None
    space: tuple[float, float] | None = None


@dataclass
class BoxFile:
    """The entries of a COCO file or a table, and what is wrong with them. `kind` is "boxes" or "points".

    `form` is how the file wrote its boxes: "corner" (x, y, width, height), "centre" or "corners".
    """

    name: str
    kind: str
    entries: list[PredictedBox] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    form: str = "corner"


def to_detections(
    read: BoxFile,
    frames: Mapping[str, Size],
    threshold: float,
    sweep: bool,
    options: ReadOptions,
    truth: GroundTruth | None,
) -> Detections:
    """Each box's centre, in frame coordinates. One error lists every fault."""
    heading = f"{read.name} cannot be used yet:"
    entries = [entry for entry in read.entries if entry.frame in frames]
    scored = any(entry.score is not None for entry in entries)
    refuse(
        heading, read.problems + [fault for entry in entries if (fault := _fault(entry, read.kind, scored))]
    )
    if not entries:
        return Detections(np.empty(0, np.intp), np.empty((0, 2)), read.kind, notes=read.notes)
    index = {frame: at for at, frame in enumerate(frames)}
    frame = np.array([index[entry.frame] for entry in entries], np.intp)
    boxes = np.array([entry.box for entry in entries])
    sizes = np.array(list(frames.values()), float)[frame]
    spaces = np.array([entry.space or frames[entry.frame] for entry in entries], float)
    with np.errstate(over="ignore", invalid="ignore"):
        notes = read.notes + _doubts(read, frame, boxes, spaces)
        xy = boxes[:, :2] + boxes[:, 2:] / 2
        xy = np.where(spaces == sizes, xy, xy * sizes / spaces)
    # Detectors clip to the far edge itself, which belongs to the last pixel.
    xy = np.where(xy == sizes, np.nextafter(sizes, 0), xy)
    what = "the box's centre" if read.kind == "boxes" else "the point"
    off = [
        f'{entry.place}: {what} ({x:g}, {y:g}) is off the {width}×{height} frame "{entry.frame}". '
        "Give the frame's own pixels, with x across and y down."
        for entry, (x, y) in zip(entries, xy.tolist(), strict=True)
        for width, height in [frames[entry.frame]]
        if not on_frame((x, y), width, height)
    ]
    refuse(heading, off)
    if scaled := int(((spaces != sizes) & (spaces != 1)).any(1).sum()):
        notes.append(f"Scaled from the stated image size to the frame's: {scaled} of the {read.kind}.")
    scaled_boxes = boxes * np.tile(sizes / spaces, 2) if read.kind == "boxes" else None
    found = Detections(frame, xy, read.kind, notes=notes, boxes=scaled_boxes)
    if not scored:
        notes += unused_threshold(threshold, f"the {read.kind} have no scores")
        return found
    scores = np.array([entry.score for entry in entries], float)
    try:
        return cut_scores(found, scores, threshold, sweep)
    except InputError as error:
        raise InputError(f"{read.name}: {error}") from error


def _fault(entry: PredictedBox, kind: str, scored: bool) -> str:
    width, height = entry.box[2:]
    if kind == "boxes" and (width < 0 or height < 0 or width == height == 0):
        return f"{entry.place}: the box is {width:g} wide and {height:g} high. Correct or remove it."
    if scored and entry.score is None:
        return f"{entry.place} has no score, though others have. Give it one or remove it."
    return ""


def _doubts(
    read: BoxFile, frame: NDArray[np.intp], boxes: NDArray[np.float64], spaces: NDArray[np.float64]
) -> list[str]:
    """Refuse numbers that are surely on another convention, and note those that may be."""
    if np.abs(boxes).max() <= NORMALISED < spaces.min():
        raise InputError(
            f"{read.name}: every coordinate lies between 0 and 1, so they look normalised. Multiply them by "
            "the frame's width and height. A box's x and y are its top-left corner, not its centre."
        )
    near, extent = boxes[:, :2], boxes[:, 2:]
    over = (near + extent > spaces * (1 + OVERHANG)).any(1)
    many, notes = len(boxes) >= TELLING, []
    if (extent == spaces).all() and near.any():
        raise InputError(
            f"{read.name}: every width and height is the frame's own, not a box's. "
            "If these are points, remove the width and height."
        )
    if (extent > near).all() and (extent <= spaces).all():
        corners = "the widths and heights look like the far corner's x and y"
        if over.sum() > 1:
            raise InputError(f"{read.name}: {corners}, and overrun the frame. Subtract x and y from them.")
        if many:
            notes.append(f"Check the boxes: {corners}.")
    if over.any():
        notes.append(
            f"Running past the frame's edge: {over.sum()} of {len(boxes)} boxes, such as "
            f"{read.entries[over.argmax()].place}. Check that x and y are the top-left corner."
        )
    if many and (near + extent <= 0.6 * spaces).all():
        notes.append(f"All {read.kind} lie towards the top left. Check that they are in the frame's pixels.")
    if repeats := len(boxes) - len(np.unique(np.column_stack([frame, boxes]), axis=0)):
        notes.append(f"Repeated exactly: {repeats} of the {read.kind}. Each one that misses counts again.")
    return notes
