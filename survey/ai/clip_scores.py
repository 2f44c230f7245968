"""Scoring a model's stored detections on clips by the readers' rule."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.evaluation import count_as_reader
from scoring.files.predicted.stored import StoredDetections
from scoring.rules.clips.tracks import Tracks
from scoring.rules.frames import FrameSet
from scoring.rules.matching import Matches
from scoring.rules.metrics import reader_metrics
from scoring.rules.points import Points
from scoring.stats import froc
from survey.ai.clip_files import detections_on
from survey.ai.models import ModelRun
from survey.ai.scores import ModelRatings, ModelScores


@dataclass(frozen=True)
class ClipScores(ModelScores):
    """Its points are in the order of the clips and then of time."""

    def ratings(self) -> ModelRatings | None:
        given = [own.ratings() for own in _stored(self.model, self.column_of)]
        if len(rated := [own for own in given if own]) < len(given):
            return None
        points = _joined((own.frame, own.xy) for own in rated)
        score, placed = np.concatenate([own.score for own in rated]), ~np.isnan(points.xy[:, 0])
        frame_rating = np.full((1, len(rated)), np.nan)
        frame_rating[0, points.frame[~placed]] = score[~placed]
        return ModelRatings(points.take(placed), score[placed], frame_rating)

    def curve(self, clips: FrameSet, tracks_of: Callable[[int], Tracks]) -> NDArray[np.float64]:
        return froc.clip_curve(clips, tracks_of, (own.sweep() for own in _stored(self.model, self.column_of)))


def score_clip_run(
    run: ModelRun, clips: FrameSet, column_of: Mapping[int, int], match: Callable[[Points], Matches]
) -> ClipScores:
    points = _joined(own.points() for own in _stored(run, column_of))
    counts = count_as_reader(clips, points, matches := match(points))
    return ClipScores(run, column_of, points, matches, counts, reader_metrics(clips, counts)[0])


def _stored(run: ModelRun, column_of: Mapping[int, int]) -> Iterator[StoredDetections]:
    return (detections_on(run, clip) for clip in sorted(column_of, key=column_of.__getitem__))


def _joined(by_clip: Iterable[tuple[NDArray[np.intp], NDArray[np.float64]]]) -> Points:
    video_frames, xy = zip(*by_clip, strict=True)
    clip = np.arange(len(xy)).repeat(list(map(len, xy)))
    return Points(np.zeros_like(clip), clip, np.concatenate(xy), np.concatenate(video_frames))
