"""The page on sensitivity by lesion, in a study of clips."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.stats.intervals import MIN_READERS
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results.analysis import Analysis
from survey.results.answer_estimates import reader_sets
from survey.results.clip_lesions import LesionOutcome, lesion_outcomes
from survey.results.report.answer_tables import group_label, shown_groups
from survey.results.report.blocks import Block, Cell, TableBlock, worded
from survey.results.report.citations import cite
from survey.results.report.verdicts import worded_bounds

NOTE = (
    f"The percentage of readers who found each lesion, with its exact {CONFIDENCE_LEVEL} interval (Clopper-Pearson) "
    f"for new readers of that lesion, where there are {MIN_READERS} readers or more. Visible runs from its first "
    f"video frame to the end of its last. The mean over lesions is the readers' sensitivity{cite('Table 3')}."
)


def blocks(analysis: Analysis) -> list[Block]:
    sets = reader_sets(analysis)
    groups = {f"{group_label(name)} (n = {sets[name].sum()})": sets[name] for name in shown_groups(sets)}
    rows = [_row(analysis, one, list(groups.values())) for one in lesion_outcomes(analysis)]
    header = ("Clip", "Lesion", "Visible (s)", *groups, *["Found by the models"] * bool(analysis.models))
    return [
        TableBlock("By lesion", "Sensitivity by lesion", header, rows, NOTE, empty="No clip has a lesion.")
    ]


def _row(analysis: Analysis, one: LesionOutcome, groups: list[NDArray[np.bool_]]) -> list[Any]:
    start, end = one.spans[0][0], one.spans[-1][1]
    gaps = f"{one.visible_seconds:.1f} s, in {len(one.spans)} stretches" if one.spans[1:] else ""
    more = {"until": end, "less gaps": one.visible_seconds}
    visible = Cell(start, worded_bounds((start, end)), gaps, more=more)
    models = [", ".join(one.models) or "None"] * bool(analysis.models)
    return [one.clip.name, one.number, visible, *(_share(one, members) for members in groups), *models]


def _share(one: LesionOutcome, members: NDArray[np.bool_]) -> Cell:
    readers, finders, share = one.among(members)
    below = f"{finders} of {readers}\n{worded_bounds(share.bounds(on_set=True), 0)}"
    more = {"found by": finders, "low": share.set_low, "high": share.set_high}
    return Cell(share.estimate, f"{worded(share.estimate, 0)}%", below, more=more)
