"""The prompts that were shown, for the exports and the methods paragraph."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from survey.ai.models import ModelRun
from survey.ai.prompt_boxes import SQUARE, has_extents, has_regions, shown_boxes
from survey.ai.prompting import Style, prompting_run
from survey.ai.prompts import drawn
from survey.ai.scores import ModelScores
from survey.studies.models import Condition, Stimulus

PROMPT_COLUMNS = {
    "frame": "The frame's name",
    "model": "The model that gave the prompts",
    "style": "How they were drawn: boxes or heat map",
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
    yield tuple(PROMPT_COLUMNS)
    if not (run := scores.model if scores else prompting_run(condition.study)):
        return
    columns, boxes = shown_boxes(run, frames)
    hits = scores.counts.hit.tolist() if scores else [None] * len(boxes)
    by_column = defaultdict(list)
    for column, box, hit in zip(columns.tolist(), boxes.tolist(), hits, strict=True):
        by_column[column].append((*box, hit))
    prompts = drawn(run, condition.prompts, frames)
    for column, frame in enumerate(frames):
        for prompt in by_column[column] or [(None,) * 5]:
            yield frame.name, run.name, condition.prompts, *prompt, prompts[frame.id]["digest"]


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
