"""What aided readers see of a model on clips: boxes or a heat map for each video frame."""

import hashlib
import math
import threading
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from scoring.rules.heat_maps import CLIP_CELLS, cells_under
from survey.ai.clip_files import detections_on, entry_of
from survey.ai.heat_maps import coloured
from survey.ai.models import ModelRun
from survey.ai.prompt_boxes import clip_boxes
from survey.ai.prompting import Style
from survey.studies.models import Stimulus

MAPS_ACROSS = 64


class ClipPrompts(Mapping[int, dict[str, Any]]):
    """By clip id. A clip's file is read only when its prompts are asked for, and the latest are cached.

    `boxes` are video frame, x, y, width and height. `heatMaps` is None, or has a translucent PNG in `sheet`, whose
    square tiles of `cells` a side stand `across` in a row, and belong to the `videoFrames` in turn.
    """

    def __init__(self, run: ModelRun, style: str, clips: Sequence[Stimulus]) -> None:
        self._run, self._style, self._clips = run, style, {clip.id: clip for clip in clips}

    def __getitem__(self, clip_id: int) -> dict[str, Any]:
        return _drawn(self._run, self._style, self._clips[clip_id]) | {"digest": self.digest(clip_id)}

    def __iter__(self) -> Iterator[int]:
        return iter(self._clips)

    def __len__(self) -> int:
        return len(self._clips)

    def digest(self, clip_id: int) -> str:
        named = f"{self._style} {entry_of(self._run, clip_id)['digest']}"
        return hashlib.sha256(named.encode()).hexdigest()[:16]


def _key(run: ModelRun, style: str, clip: Stimulus) -> Hashable:
    return entry_of(run, clip.id)["file"], style, str(clip.blanks)


@cached(LRUCache(64), _key, threading.Lock())
def _drawn(run: ModelRun, style: str, clip: Stimulus) -> dict[str, Any]:
    if style == Style.HEAT_MAP:
        return {"boxes": [], "heatMaps": _heat_maps(run, clip)}
    return {"boxes": clip_boxes(run, clip).tolist(), "heatMaps": None}


def _heat_maps(run: ModelRun, clip: Stimulus) -> dict[str, Any] | None:
    video_frames, levels = detections_on(run, clip.id).heat_maps()
    if not len(levels):
        return None
    across = min(MAPS_ACROSS, len(levels))
    tiles = np.pad(levels, [(0, -len(levels) % across), (0, 0), (0, 0)])
    for blank in clip.blanks:
        cells_under(tiles, blank)[:] = 0
    rows = tiles.reshape(math.ceil(len(levels) / across), across, CLIP_CELLS, CLIP_CELLS).swapaxes(1, 2)
    sheet = coloured(rows.reshape(-1, across * CLIP_CELLS))
    return {"sheet": sheet, "cells": CLIP_CELLS, "across": across, "videoFrames": video_frames.tolist()}
