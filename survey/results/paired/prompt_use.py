"""What readers changed between the conditions, by whether the prompt there was right."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.rules.changes import Changes, Mask, on_boxes, outcome_changes, point_changes, rating_changes
from scoring.rules.clips.changes import alarm_changes, on_recent_boxes
from scoring.rules.hotspots import RADIUS_SHARE
from survey.ai.prompt_boxes import shown_boxes
from survey.ai.prompting import prompting_run
from survey.ai.scores import ModelScores
from survey.results.analysis import Analysis
from survey.results.answer_metrics import diagnoses_of, ratings_of
from survey.results.model_scores import model_scores
from survey.results.paired.comparison import Comparison

LESION, FALSE_POINT, DIAGNOSIS = "lesion", "false_point", "right_diagnosis"
FALSE_ALARM = "false_alarm"
LESION_RATING, CLEAR_RATING = "lesion_frame_rating", "clear_frame_rating"


class Use(NamedTuple):
    """`prompted` is None where the study has no prompts to go by."""

    item: str
    prompted: bool | None
    changes: Changes


def prompting_model(comparison: Comparison) -> ModelScores | None:
    """Without masks, every prompt is scored as false, and only says that its frame had one."""
    facts = comparison.b.facts
    run = prompting_run(facts.study)
    if run and not facts.condition.needs_masks:
        return model_scores(facts, run)
    return next((one for one in comparison.b.models if one.model == run), None)


def prompt_use(comparison: Comparison) -> list[Use]:
    model, uses = prompting_model(comparison), list[Use]()
    if comparison.a.facts.condition.takes_points:
        uses += [*_lesions(comparison, model), *_false_points(comparison, model)]
    if "auc" in comparison.measured:
        uses += _ratings(comparison, model)
    if "diagnosis_acc" in comparison.measured:
        uses += _diagnoses(comparison, model)
    return uses


def _sides(comparison: Comparison) -> Iterator[tuple[Analysis, NDArray[np.intp]]]:
    return zip((comparison.a, comparison.b), comparison.rows, strict=True)


def _split(prompted: Mask | None, size: int) -> dict[bool | None, Mask]:
    return {None: np.ones(size, bool)} if prompted is None else {True: prompted, False: ~prompted}


def _lesions(comparison: Comparison, model: ModelScores | None) -> Iterator[Use]:
    a, b = (one.counts.found[rows] for one, rows in _sides(comparison))
    for prompted, own in _split(model.counts.found[0] if model else None, a.shape[1]).items():
        yield Use(LESION, prompted, outcome_changes(a[:, own], b[:, own]))


def _false_points(comparison: Comparison, model: ModelScores | None) -> Iterator[Use]:
    facts, readers, sides = comparison.a.facts, len(comparison.readings), []
    frames = facts.frame_set
    if model:
        wrong = ~model.counts.hit
        prompts, boxes = model.points.take(wrong), shown_boxes(model.model, facts.frames)[1][wrong]
    for analysis, rows in _sides(comparison):
        pair_of = np.full(len(analysis.facts.readings), -1)
        pair_of[rows] = np.arange(len(rows))
        points = replace(analysis.facts.points, reader=pair_of[analysis.facts.points.reader])
        counted = analysis.counts.alarm & (points.reader >= 0)
        false, tolerance, on_prompt = points.take(counted), analysis.point_tolerance[counted], None
        if model and frames.timings:
            on_prompt = on_recent_boxes(frames, false, tolerance, prompts, boxes)
        elif model:
            on_prompt = on_boxes(false, tolerance, prompts.frame, boxes)
        sides.append({kind: false.take(own) for kind, own in _split(on_prompt, len(tolerance)).items()})
    radius = RADIUS_SHARE * np.array([frame.width for frame in facts.frames])
    for prompted, a in sides[0].items():
        b = sides[1][prompted]
        if frames.timings:
            yield Use(FALSE_ALARM, prompted, alarm_changes(frames, a, b, readers))
        else:
            yield Use(FALSE_POINT, prompted, point_changes(a, b, readers, radius))


def _ratings(comparison: Comparison, model: ModelScores | None) -> Iterator[Use]:
    a, b = (ratings_of(one).by_frame[rows] for one, rows in _sides(comparison))
    a[np.isnan(comparison.metrics["auc"].change)] = np.nan
    diseased = comparison.a.facts.frame_set.lesions > 0
    # On a frame with a lesion, only a prompt that finds one counts.
    marked = np.where(diseased, model.counts.tp[0], model.counts.fp[0]) > 0 if model else None
    for item, kind in ((LESION_RATING, diseased), (CLEAR_RATING, ~diseased)):
        for prompted, own in _split(marked, len(diseased)).items():
            yield Use(item, prompted, rating_changes(a[:, kind & own], b[:, kind & own]))


def _diagnoses(comparison: Comparison, model: ModelScores | None) -> Iterator[Use]:
    asked = ~np.isnan(comparison.metrics["diagnosis_acc"].change)[:, None]
    a, b = (diagnoses_of(one.facts).accuracy().part[rows] & asked for one, rows in _sides(comparison))
    marked = model.counts.tp[0] + model.counts.fp[0] > 0 if model else None
    for prompted, own in _split(marked, a.shape[1]).items():
        yield Use(DIAGNOSIS, prompted, outcome_changes(a[:, own], b[:, own]))
