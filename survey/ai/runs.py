"""Reading a model's predictions into a run, and storing or removing it. Every run takes this path."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.files.clip_predictions import read_clip_predictions
from scoring.files.options import DEFAULT_OPTIONS, ReadOptions
from scoring.files.predictions import read_predictions
from scoring.rules.detections import Detections
from scoring.rules.ground_truth import GroundTruth
from survey.ai import allowance, clip_files, heat_maps
from survey.ai.models import MAX_NAME, ModelRun
from survey.ai.outside_teams import neutral_frames
from survey.ai.prompting import prompting_run, why_final
from survey.site.progress import Progress
from survey.studies import audit, clips, masks, pilot_runs, storage
from survey.studies.lifecycle import require_truth
from survey.studies.models import Stimulus, Study


def new_run(study: Study, name: str) -> ModelRun:
    """An unsaved run of the study's own, with no detections yet."""
    require_truth(study)
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise InputError(f"A model needs a name of 1 to {MAX_NAME} characters, on one line.")
    _check_unused(study, name)
    return ModelRun(study=study, name=name)


def _check_unused(study: Study, name: str) -> None:
    if study.model_runs.filter(name=name).exists():
        raise InputError(
            f'The study has a model "{name}" already. Choose another name, or remove it in the admin.'
        )


def read_run(
    run: ModelRun,
    path: Path,
    threshold: float,
    progress: Progress | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
) -> ModelRun:
    """Give the run the detections in a file or folder of predictions. Nothing is saved."""
    if run.is_submission:
        # Only neutral names are known here, so that no message can confirm a real one.
        frames = known = neutral_frames(run.study)
        # Nor may a message rest on the hidden masks.
        truth = None
    else:
        frames = {frame.name: frame for frame in run.study.frames}
        known = {frame.name: frame for frame in run.study.stimuli.all()}
        truth, options = truth_of(list(frames.values())), replace(options, for_study=True)
    how: dict[str, Any] = {
        "progress": progress,
        "sweep": not run.is_submission,
        "options": options,
        "truth": truth,
    }
    if run.study.has_clips:
        video, every = (clip_files.video_frames_of(list(own.values()), own) for own in (frames, known))
        found = read_clip_predictions(path, video, threshold, known=every, **how)
    else:
        found = read_predictions(path, _sizes(frames), threshold, known=_sizes(known), **how)
    return set_detections(run, list(frames.values()), found)


def truth_of(frames: Sequence[Stimulus]) -> GroundTruth | None:
    """The lesions that a model's coordinates are checked against. A study of diagnoses may have no masks."""
    if not all(frame.reference for frame in frames):
        return None
    if not any(frame.is_clip for frame in frames):
        return masks.ground_truth(frames)
    video = clip_files.video_frames_of(frames)
    return video.truth(list(map(clips.lesions_of, frames)), lambda at: clips.read_tracks(frames[at]))


def _sizes(frames: dict[str, Stimulus]) -> dict[str, tuple[int, int]]:
    return {name: (frame.width, frame.height) for name, frame in frames.items()}


def set_detections(run: ModelRun, frames: Sequence[Stimulus], found: Detections) -> ModelRun:
    """Give the run detections from any source, whose frame indices point into `frames`. Nothing is saved.

    On clips, they point into `clip_files.video_frames_of(frames)`.
    """

    def listed(frame: NDArray[np.intp], xy: NDArray[np.float64]) -> list[list[float]]:
        return [[frames[index].id, x, y] for index, (x, y) in zip(frame.tolist(), xy.tolist(), strict=True)]

    run.kind, run.threshold, run.outside, run.notes = found.kind, found.threshold, found.outside, found.notes
    if not run.is_submission:
        run.read_for = frozenset(frame.id for frame in frames)
    if run.study.has_clips:
        clip_files.pack(run, frames, found)
        return run
    run.points = listed(found.frame, found.xy)
    run.boxes = None if found.boxes is None else found.boxes.tolist()
    run.sweep = [[threshold, listed(frame, xy)] for threshold, frame, xy in found.sweep]
    if run.is_submission:
        return run
    if found.heat_maps is not None:
        run.heat_maps = {str(frames[at].id): heat_maps.new_entry(own) for at, own in found.heat_maps.items()}
    run.bounds = None if found.bounds is None else found.bounds.round(2).tolist()
    if rated := found.ratings:
        run.ratings = [
            [frame, None, None, score] if math.isnan(x) else [frame, x, y, score]
            for (frame, x, y), score in zip(listed(rated.frame, rated.xy), rated.score.tolist(), strict=True)
        ]
    return run


def store_run(run: ModelRun) -> None:
    """Save a run with its detections. Only the study's own runs change its results."""
    with clip_files.storing_files(run), transaction.atomic():
        _save(run)


def _save(run: ModelRun) -> None:
    # Reading takes a while, and another run may have taken the name or the last submission meanwhile.
    # A draft's truth may have been undone, too.
    require_truth(run.study.lock())
    if run.outside_team:
        allowance.check_before_storing(run.outside_team)
        run.save()
    else:
        _check_unused(run.study, run.name)
        # A frame that it missed would count as one without a detection, and show no prompt.
        if run.read_for and not run.read_for.issuperset(run.study.frames.values_list("id", flat=True)):
            raise InputError(
                f"A {run.study.noun} was put into the study while the model was read. Add the model again."
            )
        if run.heat_maps:
            heat_maps.apply_blanks(run.study, [run])
        run.save()
        run.study.results_changed()


def remove_run(run: ModelRun, actor: object) -> None:
    """Take one of the study's own models out of its results."""
    with audit.logged(run.study, actor, f"Removed the model {run.name}"):
        study = run.study.lock()
        if prompting_run(study) == run:
            if why := why_final(study):
                raise InputError(why)
            pilot_runs.end(study)
        storage.discard(own["file"] for own in (run.clip_files or {}).values())
        run.delete()
