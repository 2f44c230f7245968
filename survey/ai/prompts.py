"""What aided readers see of the study's prompting model."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from scoring.errors import InputError
from survey.ai import heat_maps
from survey.ai.clip_prompts import ClipPrompts
from survey.ai.models import ModelRun
from survey.ai.prompt_boxes import shown_boxes
from survey.ai.prompting import Style, prompting_run
from survey.studies.design_checks import NO_PROMPTS
from survey.studies.frozen import cached_once_opened
from survey.studies.models import Condition, Revision, Stimulus, Study

Prompts = Mapping[int, dict[str, Any]]


def prompts_of(condition: Condition) -> Prompts:
    """By frame id, what a browser draws. It holds no frame name or id, and is cached, so do not change it.

    `boxes` are x, y, width and height in frame pixels. `heatMap` is None, or a translucent PNG as a data URL, to
    stretch over the frame. `digest` names the two, and stays the same when a later blank takes part of the map.
    A clip's are as `ClipPrompts` says.
    """
    erasure = None
    if condition.prompts == Style.HEAT_MAP:
        erasure = Revision.objects.values_list("last_erasure", flat=True).get(study=condition.study_id)
    return _prompts(condition.study, condition.prompts, erasure)


def digests_of(condition: Condition) -> dict[int, str]:
    return digests(prompts_of(condition))


def digests(prompts: Prompts) -> dict[int, str]:
    """By frame id, without reading a clip's prompts."""
    if isinstance(prompts, ClipPrompts):
        return {clip: prompts.digest(clip) for clip in prompts}
    return {frame: own["digest"] for frame, own in prompts.items()}


@cached_once_opened
def _prompts(study: Study, style: str, erasure: int | None) -> Prompts:
    """A blank raises `erasure`, after which no earlier map comes from the cache."""
    if not (run := prompting_run(study)):
        raise InputError(NO_PROMPTS)
    return drawn(run, style, list(study.frames))


def drawn(run: ModelRun, style: str, frames: Sequence[Stimulus]) -> Prompts:
    """The prompts that any run would give in a style that it can be drawn in."""
    if run.on_clips:
        return ClipPrompts(run, style, frames)
    boxes: list[list[list[float]]] = [[] for _ in frames]
    if style == Style.BOXES:
        for column, box in zip(*shown_boxes(run, frames), strict=True):
            boxes[column].append(box.tolist())
    maps = (run.heat_maps or {}) if style == Style.HEAT_MAP else {}
    prompts = {}
    for frame, own in zip(frames, boxes, strict=True):
        entry = maps.get(str(frame.id))
        digest = hashlib.sha256(json.dumps([own, entry and entry["digest"]]).encode()).hexdigest()[:16]
        prompts[frame.id] = {"boxes": own, "heatMap": entry and heat_maps.data_url(entry), "digest": digest}
    return prompts
