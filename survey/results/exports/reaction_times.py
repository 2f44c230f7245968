"""The tables of reaction times by group and model, and what their columns mean."""

import math
from collections.abc import Iterator

from scoring.rules.clips.reactions import HORIZON_SECONDS
from scoring.rules.metrics import REACTION
from scoring.stats.intervals import Interval
from survey.results import by_condition
from survey.results.analysis import Analysis
from survey.results.exports.sheets import Rows
from survey.results.group_names import MEANING, file_name
from survey.results.reaction_times import DEADLINES, ReactionTimes, Summary
from survey.results.study_analysis import StudyAnalysis

ENDS = ("low", "high", "set_low", "set_high")
MEANINGS = {
    "experience": f"{MEANING}. Empty for a model by itself",
    "model": "The model. With a group too, the row is this model minus the group",
    "metric": (
        f"found_Ns: % of lesions found within N s of first appearing. found: % ever found. median_reaction: seconds "
        f"until half are found. {REACTION}: mean seconds, with a miss or a later find as {HORIZON_SECONDS:g} s"
    ),
    "estimate": "The value, or the difference",
    "not_reached": "For a median: those of estimate and its bounds that are empty because half is never reached",
    "seconds": "Video time since the lesion was first visible",
    "found": "% of all lesions found by then. A miss is censored at the end, so it stays in the denominator",
}


def summaries(study: StudyAnalysis) -> Rows:
    return by_condition.rows(lambda analysis: _summaries(_own(study, analysis)))(study)


def curves(study: StudyAnalysis) -> Rows:
    return by_condition.rows(lambda analysis: _curves(_own(study, analysis)))(study)


def _own(study: StudyAnalysis, analysis: Analysis) -> ReactionTimes:
    return study.reaction_times[analysis.facts.condition.name]


def _owners(found: ReactionTimes) -> Iterator[tuple[tuple[str | None, str | None, int | None], Summary]]:
    for group, one in found.groups.items():
        yield (file_name(group, found.analysis.groups), None, one.n), one
    for model, one in found.models.items():
        yield (None, model, None), one


def _cells(one: Interval) -> tuple[object, ...]:
    values = {name: getattr(one, name) for name in ("estimate", *ENDS)}
    not_reached = [name for name, value in values.items() if value == math.inf]
    finite = (None if name in not_reached else value for name, value in values.items())
    return *finite, " ".join(not_reached), one.why


def _summaries(found: ReactionTimes) -> Rows:
    yield ("experience", "model", "n", "metric", "estimate", *ENDS, "not_reached", "why")
    for who, one in _owners(found):
        metrics = {f"found_{time:g}s": one.curve.within(time) for time in DEADLINES}
        metrics |= {"found": one.found, "median_reaction": one.curve.median, REACTION: one.mean}
        yield from ((*who, name, *_cells(own)) for name, own in metrics.items())
    group = found.analysis.reference_group
    for model, own in found.differences.items():
        yield (file_name(group, found.analysis.groups), model, found.groups[group].n, REACTION, *_cells(own))


def _curves(found: ReactionTimes) -> Rows:
    yield ("experience", "model", "n", "seconds", "found", *ENDS)
    for who, one in _owners(found):
        for time, share in zip(one.curve.times.tolist(), one.curve.shares, strict=True):
            yield (*who, time, share.estimate, *(getattr(share, end) for end in ENDS))
