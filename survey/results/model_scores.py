"""A study's models, scored by the rule for frames or for clips."""

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.reactions import Reactions, reactions
from scoring.stats import froc
from survey.ai.clip_scores import ClipScores, score_clip_run
from survey.ai.models import ModelRun
from survey.ai.scores import ModelScores, score_run
from survey.results.facts import Facts
from survey.studies.clips import lesions_of


def model_scores(facts: Facts, run: ModelRun) -> ModelScores:
    if run.on_clips:
        return score_clip_run(run, facts.frame_set, facts.column_of, facts.match)
    return score_run(run, facts.frame_set, facts.column_of, facts.labels)


def model_curve(facts: Facts, scores: ModelScores) -> NDArray[np.float64]:
    """Its FROC curve."""
    if isinstance(scores, ClipScores):
        return scores.curve(facts.frame_set, facts.tracks)
    return froc.curve(facts.frame_set, facts.labels, scores.sweep())


def model_reactions(facts: Facts, scores: ModelScores) -> Reactions:
    """On clips, as those of one reader."""
    lesions = [lesion for clip in facts.frames for lesion in lesions_of(clip)]
    return reactions(facts.frame_set, lesions, scores.points, scores.matches, scores.counts)
