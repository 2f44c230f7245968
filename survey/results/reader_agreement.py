"""The included readers' agreement on each kind of answer that the task has."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scoring.rules.frames import FrameSet
from scoring.rules.ratings import UNRATED
from scoring.rules.reader_agreement import Votes, rating_votes
from scoring.stats.agreement_intervals import agreement_intervals
from scoring.stats.intervals import Interval
from survey.results.analysis import Analysis
from survey.results.answer_estimates import reader_sets
from survey.results.answer_metrics import areas, diagnoses_of, ratings_of
from survey.studies.models import Condition


class ReaderAgreement(NamedTuple):
    """Of the `n` readers of a group who gave this kind of answer, on so many lesions or frames."""

    n: int
    items: int
    coefficients: dict[str, Interval]


# By kind of answer, and then by group, where None is all readers.
Agreements = dict[str, dict[str | None, ReaderAgreement]]


def reader_agreement(analysis: Analysis) -> Agreements:
    found: Agreements = {}
    if not analysis.included.any():
        return found
    for answer, items, votes in _answers(analysis):
        for group, members in reader_sets(analysis).items():
            own = votes.of(members)
            one = ReaderAgreement(len(own.given), len(items.case), agreement_intervals(items, own))
            found.setdefault(answer, {})[group] = one
    return found


def _answers(analysis: Analysis) -> Iterator[tuple[str, FrameSet, Votes]]:
    facts, frames = analysis.facts, analysis.facts.frame_set
    if facts.condition.takes_points:
        if frames.lesions.any():
            yield "found", frames.by_lesion(), Votes(analysis.counts.found.astype(np.int8), 2)
        yield "marked", frames, Votes((analysis.point_counts > 0).astype(np.int8), 2)
    if facts.is_rated:
        yield "rating", frames, _ratings(analysis)
    if facts.condition.diagnoses:
        yield "diagnosis", frames, diagnoses_of(facts).votes


def _ratings(analysis: Analysis) -> Votes:
    """Where points are rated, a frame takes its highest, and leaving it unmarked is an answer too."""
    condition, ratings = analysis.facts.condition, ratings_of(analysis)
    of_points = condition.rating == Condition.Rating.POINT or ratings.has_rated_points
    given = ratings.by_frame if of_points else ratings.frame_rating
    # A reader who is left out must not change the scale.
    counted = (analysis.included & areas(analysis)["auc"].applies)[:, None] & (given != UNRATED)
    return rating_votes(np.where(counted, given, np.nan), condition.rating_levels if condition.rating else 0)
