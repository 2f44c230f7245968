"""Counting the same points again: against looser truths, other consensus rules, rules for boxes, and allowances."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from scoring.rules.boxes import BOX_RULES, count_boxes
from scoring.rules.clips.matching import ALLOWANCE_SECONDS, Variant, match_variants
from scoring.rules.consensus import RULES
from scoring.rules.counts import Counts, count
from scoring.rules.dilated_masks import Dilation, match_dilated
from scoring.rules.frames import FrameSet
from scoring.rules.matching import Matches, match_points
from scoring.rules.points import Points
from survey.results.analysis import Analysis
from survey.results.number_words import percentage
from survey.site.text import plural
from survey.studies.outlines import consensus

GROWTHS = (10, 25)
ALLOWANCES = [share * ALLOWANCE_SECONDS for share in (0, 0.25, 0.5, 0.75, 1, 1.5, 2)]
DILATED_TRUTHS = {
    "Bounding boxes": Dilation(box=True),
    **{f"Masks grown by {pixels} px": Dilation(pixels=pixels) for pixels in GROWTHS},
    **{f"Masks grown by {percentage(share)} in area": Dilation(share=share) for share in (0.25, 0.5)},
}


@dataclass(frozen=True)
class Recount:
    """The counts under another truth or another rule for boxes. A model that it does not apply to has none."""

    name: str
    frames: FrameSet
    readers: Counts
    models: list[Counts | None]


def _all_points(analysis: Analysis) -> Points:
    """The readers' and then each model's. They are matched together, so that each truth is read once."""
    owners = [analysis.facts.points, *(one.points for one in analysis.judged_models)]
    fields = [name for name, values in vars(owners[0]).items() if values is not None]
    return Points(*(np.concatenate([getattr(one, name) for one in owners]) for name in fields))


def recount_clips(analysis: Analysis) -> tuple[list[Recount], dict[float, Recount]]:
    """Against the looser truths, and by the allowance. Growth by area is left out: it differs in each video frame."""
    facts, widest = analysis.facts, float(analysis.point_tolerance.max(initial=0))
    variants = [Variant(reach=widest, boxes=True), Variant(reach=widest + max(GROWTHS))]
    variants += [Variant(allowance, widest) for allowance in ALLOWANCES]
    boxes, outlines, *swept = match_variants(facts.frame_set, facts.tracks, _all_points(analysis), variants)
    truths = {
        name: boxes if one.box else Matches(outlines.lesion, np.maximum(outlines.distance - one.pixels, 0))
        for name, one in DILATED_TRUTHS.items()
        if not one.share
    }
    return [_count_all(analysis, name, facts.frame_set, matches) for name, matches in truths.items()], {
        allowance: _count_all(analysis, f"{allowance:g} s", facts.frame_set, matches)
        for allowance, matches in zip(ALLOWANCES, swept, strict=True)
    }


def recount(analysis: Analysis) -> list[Recount]:
    facts, points = analysis.facts, _all_points(analysis)
    dilated = match_dilated(facts.frame_set, facts.labels, points, DILATED_TRUTHS)
    return [
        *(_count_all(analysis, name, facts.frame_set, matches) for name, matches in dilated.items()),
        *(filter(None, (_by_consensus(analysis, rule, points) for rule in RULES))),
        *_by_box_rules(analysis),
    ]


def _count_all(analysis: Analysis, name: str, frames: FrameSet, matches: Matches) -> Recount:
    """`matches` are those of the readers' points, and then of each model's."""
    facts, models = analysis.facts, analysis.judged_models
    bounds = np.cumsum([len(facts.points.frame), *(len(one.points.frame) for one in models)])[:-1]
    readers, *others = map(Matches, np.split(matches.lesion, bounds), np.split(matches.distance, bounds))
    return Recount(
        name,
        frames,
        count(frames, facts.shown, facts.points, readers, analysis.point_tolerance),
        [
            count(frames, one.counts.shown, one.points, own, 0.0)
            for one, own in zip(models, others, strict=True)
        ],
    )


def _by_consensus(analysis: Analysis, rule: str, points: Points) -> Recount | None:
    """With the rule applied to every frame that has outlines. None if that is the primary truth already."""
    facts = analysis.facts
    if not any(len(own) > 1 for own in analysis.outlines):
        return None
    truths = {
        column: consensus(own, rule)
        for column, (frame, own) in enumerate(zip(facts.frames, analysis.outlines, strict=True))
        if own and (frame.truth.rule, set(frame.truth.rests_on)) != (rule, {one.id for one in own})
    }
    if not truths:
        return None
    lesions = facts.frame_set.lesions.copy()
    lesions[list(truths)] = [len(truth.lesions) for truth in truths.values()]
    frames = replace(facts.frame_set, lesions=lesions)

    def labels(column: int) -> NDArray[np.integer]:
        return truths[column].runs.to_array() if column in truths else facts.labels(column)

    name = f"The experts' {rule} ({plural(int(lesions.sum()), 'lesion')})"
    return _count_all(analysis, name, frames, match_points(frames, labels, points))


def _by_box_rules(analysis: Analysis) -> Iterator[Recount]:
    frames, labels = analysis.facts.frame_set, analysis.facts.labels
    by_model = [
        {} if (boxes := one.boxes()) is None else count_boxes(frames, labels, one.points.frame, boxes)
        for one in analysis.judged_models
    ]
    for rule in BOX_RULES if any(by_model) else ():
        yield Recount(rule, frames, analysis.counts, [own.get(rule) for own in by_model])
