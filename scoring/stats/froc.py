"""Sensitivity against false positives per frame, or on clips against false alarms a minute."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.alarms import alarms_per_minute
from scoring.rules.clips.matching import match_clip_points
from scoring.rules.clips.tracks import Tracks
from scoring.rules.counts import count
from scoring.rules.detections import Cut
from scoring.rules.frames import FrameSet
from scoring.rules.matching import Labels, match_inside
from scoring.rules.metrics import percent
from scoring.rules.points import Points
from scoring.stats.intervals import Panel

NO_CURVE = np.empty((0, 2))


def operating_points(frames: FrameSet, panel: Panel) -> NDArray[np.float64]:
    """Each reader's rate of false positives and sensitivity in percent, as (readers, 2)."""
    rate = alarms_per_minute(frames, panel.fp) if frames.timings else panel.fp.mean(1)
    return np.column_stack([rate, percent(panel.tp.sum(1), frames.lesions.sum())])


def curve(frames: FrameSet, labels_of: Callable[[int], Labels], sweep: Sequence[Cut]) -> NDArray[np.float64]:
    """A model's operating point at each threshold. Regions split and merge, so a map's curve can turn back."""
    if not sweep:
        return NO_CURVE
    points, shown = _as_readers(sweep), np.ones((len(sweep), len(frames.lesions)), bool)
    counts = count(frames, shown, points, match_inside(frames, labels_of, points), 0.0)
    return operating_points(frames, Panel(counts.tp, counts.fp))


def clip_curve(
    clips: FrameSet, tracks_of: Callable[[int], Tracks], sweeps: Iterable[Sequence[Cut]]
) -> NDArray[np.float64]:
    """The same from each clip's own sweep, whose frames are its video frames. One is held at a time."""
    tp, fp = [], []
    for clip, sweep in enumerate(sweeps):
        if not sweep:
            return NO_CURVE
        alone = FrameSet.build([clips.lesions[clip]], timings=[clips.timings[clip]])
        cuts = _as_readers(sweep)
        points = Points(cuts.reader, np.zeros_like(cuts.frame), cuts.xy, cuts.frame)
        matches = match_clip_points(alone, partial(lambda own, _: tracks_of(own), clip), points, reach=0)
        counts = count(alone, np.ones((len(sweep), 1), bool), points, matches, 0.0)
        tp.append(counts.tp)
        fp.append(counts.fp)
    return operating_points(clips, Panel(np.hstack(tp), np.hstack(fp)))


def _as_readers(sweep: Sequence[Cut]) -> Points:
    cut = np.repeat(np.arange(len(sweep)), [len(frame) for _, frame, _ in sweep])
    return Points(
        cut, np.concatenate([frame for _, frame, _ in sweep]), np.vstack([xy for _, _, xy in sweep])
    )
