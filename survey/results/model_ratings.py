"""A model's scores, as the ratings of one reader who gets no tolerance."""

import numpy as np

from scoring.rules.clips.matching import match_clip_points
from scoring.rules.matching import match_inside
from scoring.rules.ratings import Ratings
from scoring.rules.roc import Roc
from survey.ai.scores import ModelScores
from survey.results.facts import Facts


def model_ratings(facts: Facts, scores: ModelScores, scored: bool = True) -> Ratings:
    """A model that scored no points, or is not to be `scored`, has those of its declared threshold, unrated."""
    frames, given = facts.frame_set, scores.ratings() if scored else None
    if given and len(given.point_rating):
        if scores.model.on_clips:
            found = match_clip_points(frames, facts.tracks, given.points, reach=0).lesion
        else:
            found = match_inside(frames, facts.labels, given.points).lesion
        return Ratings(frames, given.points, found, given.point_rating, given.frame_rating)
    found = np.where(scores.counts.hit, scores.matches.lesion, -1)
    of_frames = given.frame_rating if given else np.full((1, len(facts.frames)), np.nan)
    return Ratings(frames, scores.points, found, np.full(len(found), np.nan), of_frames)


def model_curves(facts: Facts, scores: ModelScores) -> dict[str, Roc]:
    """By the name of the area. A model that gave no scores has none."""
    if scores.ratings() is None:
        return {}
    ratings = model_ratings(facts, scores)
    return {"auc": ratings.roc} | ({"wafroc": ratings.wafroc} if ratings.has_rated_points else {})
