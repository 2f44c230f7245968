"""Every point that was scored, and why it counted as it did."""

import numpy as np
from numpy.typing import NDArray

from scoring.rules.counts import Counts
from scoring.rules.matching import Matches
from scoring.rules.points import Points
from survey.results import by_condition
from survey.results.analysis import Analysis
from survey.results.exports.sheets import Rows
from survey.results.exports.writers import Exact
from survey.results.facts import Facts
from survey.results.study_analysis import StudyAnalysis


def points(study: StudyAnalysis) -> Rows:
    """The readers' in each condition, and then the models', which have none."""
    yield from by_condition.rows(_of_readers)(study)
    nobody = [None] * (2 if study.is_paired else 1)
    for one in study.first.models:
        for row in _scored(study.first.facts, one.points, one.matches, one.counts, 0.0):
            yield (*nobody, one.model.name, *row)


def _of_readers(analysis: Analysis) -> Rows:
    facts = analysis.facts
    of_clips = ("video_frame", "at_seconds", "alarm") if facts.study.has_clips else ()
    yield ("reader", "model", "frame", "x", "y", "lesion", "distance", "tolerance", "hit", *of_clips)
    rows = _scored(facts, facts.points, analysis.matches, analysis.counts, analysis.point_tolerance)
    for reader, row in zip(facts.points.reader.tolist(), rows, strict=True):
        yield (facts.readings[reader].participant.name, None, *row)


def _scored(
    facts: Facts,
    own: Points,
    matches: Matches,
    counts: Counts,
    tolerance: NDArray[np.float64] | float,
) -> Rows:
    lesion = np.where(matches.lesion < 0, 0, matches.lesion - facts.frame_set.first_lesion[own.frame] + 1)
    columns = [
        own.frame,
        *own.xy.T,
        lesion,
        matches.distance,
        np.broadcast_to(tolerance, lesion.shape),
        counts.hit,
    ]
    if facts.study.has_clips:
        columns += [own.video_frames, facts.frame_set.times_of(own.frame, own.video_frames), counts.alarm]
    for column, x, y, number, distance, *outcome in zip(*(c.tolist() for c in columns), strict=True):
        nearest = (number, distance) if number else (None, None)
        yield (facts.frames[column].name, Exact(x), Exact(y), *nearest, *outcome)
