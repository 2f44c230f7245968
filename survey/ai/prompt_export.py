"""The prompts that were shown, for the exports and the methods paragraph."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from survey.ai.models import ModelRun
from survey.ai.prompt_boxes import SQUARE, clip_boxes, has_extents, has_regions, shown_boxes
from survey.ai.prompting import Style, prompting_run
from survey.ai.prompts import digests, drawn
from survey.ai.scores import ModelScores
from survey.studies.models import Condition, Stimulus

PROMPT_COLUMNS = {
    "frame": "The frame's name",
    "model": "The model that gave the prompts",
    "style": "How they were drawn: boxes or heat map",
    "video_frame": "The video frame, counted from 0, on which it was drawn",
    "x": "The box's left edge, in the frame's pixels. For a heat map, the box is that around a region",
    "y": "The box's top edge, in the frame's pixels",
    "width": "The box's width, in the frame's pixels",
    "height": "The box's height, in the frame's pixels",
    "on_lesion": "Whether the detection's scored point lies on a lesion. Empty in a study without masks",
    "digest": "Names all of the frame's prompts. Each aided trial stores the digest of those that it showed",
}


def prompt_rows(
    condition: Condition, frames: Sequence[Stimulus], scores: ModelScores | None
) -> Iterator[tuple[Any, ...]]:
    """The heading, then a row for each prompt, or for a frame without one. `scores` are the prompting model's."""
    on_clips = condition.study.has_clips
    yield tuple(column for column in PROMPT_COLUMNS if on_clips or column != "video_frame")
    if not (run := scores.model if scores else prompting_run(condition.study)):
        return
    digest_of = digests(drawn(run, condition.prompts, frames))
    hits_on = _by_frame(scores.counts.hit, scores.points.frame, len(frames)) if scores else []
    for column, (frame, boxes) in enumerate(zip(frames, _boxes_by_frame(run, frames), strict=True)):
        hits = hits_on[column].tolist() if scores else [None] * len(boxes)
        prompts = [(*box, hit) for box, hit in zip(boxes, hits, strict=True)]
        for prompt in prompts or [(None,) * (5 + on_clips)]:
            yield frame.name, run.name, condition.prompts, *prompt, digest_of[frame.id]


def _boxes_by_frame(run: ModelRun, frames: Sequence[Stimulus]) -> Iterator[list[list[float]]]:
    if run.on_clips:
        return (clip_boxes(run, clip).tolist() for clip in frames)
    columns, boxes = shown_boxes(run, frames)
    return (own.tolist() for own in _by_frame(boxes, columns, len(frames)))


def _by_frame(values: NDArray[Any], columns: NDArray[np.intp], frames: int) -> list[NDArray[Any]]:
    """Each frame's values, in their order."""
    ends = np.bincount(columns, minlength=frames).cumsum()
    return np.split(values[columns.argsort(kind="stable")], ends)[:-1]


def prompts_sentence(condition: Condition) -> str:
    """What readers saw in the aided condition, or "" if no model is known to have given the prompts."""
    run = prompting_run(condition.study)
    return f"With AI, readers saw {description(run, condition.prompts)}." if run else ""


def description(run: ModelRun, style: str) -> str:
    cut = "" if run.threshold is None else f" at a threshold of {run.threshold:g}"
    model = f'the model "{run.name}"{cut}'
    if style == Style.HEAT_MAP:
        return f"a heat map of the regions marked by {model}"
    if has_regions(run):
        return f"a box around each region marked by {model}"
    if has_extents(run) or not run.detection_count:
        return f"the boxes of {model}"
    return f"a square, {SQUARE:.0%} of the {run.study.noun}'s longer side wide, around each point of {model}"
