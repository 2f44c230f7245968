"""A study's models, scored by the rule for frames or for clips."""

import numpy as np
from numpy.typing import NDArray

from scoring.stats import froc
from survey.ai.clip_scores import ClipScores, score_clip_run
from survey.ai.models import ModelRun
from survey.ai.scores import ModelScores, score_run
from survey.results.facts import Facts


def model_scores(facts: Facts, run: ModelRun) -> ModelScores:
    if run.on_clips:
        return score_clip_run(run, facts.frame_set, facts.column_of, facts.match)
    return score_run(run, facts.frame_set, facts.column_of, facts.labels)


def model_curve(facts: Facts, scores: ModelScores) -> NDArray[np.float64]:
    """Its FROC curve."""
    if isinstance(scores, ClipScores):
        return scores.curve(facts.frame_set, facts.tracks)
    return froc.curve(facts.frame_set, facts.labels, scores.sweep())
