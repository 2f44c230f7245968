"""How often a model's prompts are right, by the rule that scores it."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from cachetools import LRUCache, cached

from scoring.evaluation import model_counts
from scoring.rules.clips.matching import match_clip_points
from scoring.rules.detections import Detections
from scoring.rules.frames import FrameSet
from scoring.rules.matching import Labels
from survey.ai.clip_files import entry_of
from survey.ai.clip_scores import score_clip_run
from survey.ai.models import ModelRun
from survey.ai.scores import as_arrays
from survey.studies.clips import read_tracks
from survey.studies.models import Stimulus


@dataclass(frozen=True)
class PromptCounts:
    """On one frame: the prompts, the lesions that they mark and miss, and the prompts that are on no lesion.

    On a clip, `false` counts false alarms, and `alarms` has the video frames at which they begin.
    """

    prompts: int
    found: int
    missed: int
    false: int
    alarms: Sequence[int] = ()


def prompt_counts(
    run: ModelRun, frames: Sequence[Stimulus], labels: Callable[[Stimulus], Labels]
) -> list[PromptCounts]:
    if run.on_clips:
        return [_on_clip(run, clip) for clip in frames]
    column, xy = as_arrays(run.points or [], {frame.id: at for at, frame in enumerate(frames)})
    frame_set = FrameSet.build([len(frame.lesions) for frame in frames])
    counts = model_counts(frame_set, lambda at: labels(frames[at]), Detections(column, xy, run.kind))
    table = np.vstack([np.bincount(column, minlength=len(frames)), counts.tp, counts.fn, counts.fp])
    return [PromptCounts(*own) for own in table.T.tolist()]


def _files(run: ModelRun, clip: Stimulus) -> Hashable:
    return entry_of(run, clip.id)["file"], clip.truth.tracks.name


@cached(LRUCache(1000), _files, threading.Lock())
def _on_clip(run: ModelRun, clip: Stimulus) -> PromptCounts:
    alone = FrameSet.build([len(clip.lesions)], timings=[clip.timing])
    match = partial(match_clip_points, alone, lambda _: read_tracks(clip), reach=0)
    scores = score_clip_run(run, alone, {clip.id: 0}, match)
    counts, video_frames = scores.counts, scores.points.video_frames
    alarms = video_frames[counts.alarm].tolist()
    return PromptCounts(len(video_frames), counts.tp.item(), counts.fn.item(), len(alarms), alarms)
