"""What readers found, how soon, and what misled them."""

import math
from collections import Counter
from collections.abc import Iterator

from scoring.rules.metrics import ALARM_RATE
from scoring.stats.intervals import Interval
from survey.results.analysis import Analysis
from survey.results.clip_lesions import lesion_outcomes
from survey.results.reaction_times import Summary
from survey.results.report.blocks import worded
from survey.results.report.citations import cite
from survey.results.report.paired.answer import SEEN_BEFORE
from survey.results.report.paired.words import RESTRICTED, listed, metric_name
from survey.results.report.prose.phrases import (
    MOST_LISTED,
    each_condition,
    lacking,
    of_metric,
    readers_in,
    span,
    with_intervals,
)
from survey.results.report.reactions import MODELS, against_readers
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import plural


def performance(study: StudyAnalysis) -> Iterator[str]:
    return each_condition(study, _by_group)


def _by_group(analysis: Analysis) -> Iterator[str]:
    facts, groups = analysis.facts, analysis.intervals
    metrics = ("sens", "spec", ALARM_RATE if facts.study.has_clips else "acc")
    condition, lesions = facts.condition.name, facts.frame_set.lesions
    yield (
        f"Each reader was scored on {plural(len(lesions), facts.noun)} with {plural(int(lesions.sum()), 'lesion')}"
        f"{cite('Table 3', 'figure-2-distributions', 'Group intervals', condition=condition)}."
    )
    if len(groups) > MOST_LISTED:
        spans = [
            f"{metric_name(name)} was "
            + span(*(of_metric(name, Interval(end), facts.noun) for end in (min(means), max(means))))
            for name in metrics
            if (means := [one for own in groups.values() if (one := own[name].estimate) is not None])
        ]
        yield f"Over the {len(groups)} groups, mean {listed(spans)}."
        groups = {name: own for name, own in groups.items() if name == analysis.reference_group}
    for group, own in groups.items():
        first, *others = [(metric_name(name), of_metric(name, own[name], facts.noun)) for name in metrics]
        values = listed([" was ".join(first), *map(" ".join, others)])
        yield f"In {readers_in(group, int(analysis.groups[group].sum()))}, mean {values}."
    yield lacking((name, own[name]) for own in groups.values() for name in metrics)


def reactions(study: StudyAnalysis) -> Iterator[str]:
    def sentences(analysis: Analysis) -> Iterator[str]:
        condition = analysis.facts.condition.name
        found = study.reaction_times[condition]
        if not (everyone := found.groups.get(None)):
            return
        cited = cite("Reaction times", "figure-reaction-times", condition=condition)
        yield f"For {readers_in(None, everyone.n)}, {_how_soon(everyone, cited)}."
        for name, one in found.models.items():
            yield f"For {name}, {_how_soon(one)}."
            if name in found.differences:
                yield against_readers(found.differences[name], analysis.reference_group)

    if paragraphs := list(each_condition(study, sentences)):
        yield from paragraphs
        caveats = [
            f"In the restricted mean, {RESTRICTED}.",
            *[SEEN_BEFORE] * study.conditions[-1].is_second_look,
        ]
        if any(one.models for one in study.reaction_times.values()):
            caveats.append(MODELS)
        yield " ".join(caveats)


def _how_soon(one: Summary, cited: str = "") -> str:
    median = one.curve.median.estimate
    time = "not reached, since under half were found" if median == math.inf else f"{worded(median)} s"
    return (
        f"the median time to find a lesion was {time}{cited}, and the restricted mean "
        f"{with_intervals(one.mean, 'clip', ' s', 2)}"
    )


def lesions(study: StudyAnalysis) -> Iterator[str]:
    def sentences(analysis: Analysis) -> Iterator[str]:
        found = [one.among(analysis.included)[2].estimate for one in lesion_outcomes(analysis)]
        if len(shares := [one for one in found if one is not None]) > 1:
            finders = span(*(f"{worded(end, 1)}%" for end in (min(shares), max(shares))))
            cited = cite("By lesion", condition=analysis.facts.condition.name)
            yield f"Each of the {len(shares)} lesions was found by {finders} of the readers{cited}."

    return each_condition(study, sentences)


def mistakes(study: StudyAnalysis) -> Iterator[str]:
    return each_condition(study, _false_points)


def _false_points(analysis: Analysis) -> Iterator[str]:
    false = int((~analysis.counts.hit & analysis.included[analysis.facts.points.reader]).sum())
    alarms = int(analysis.counts.fp[analysis.included].sum())
    merged = f", which counted as {plural(alarms, 'false alarm')}" * (alarms != false)
    yield f"The readers analysed made {plural(false, 'false point')}{merged}."
    if spots := analysis.spots:
        yield (
            f"Of these points, {sum(one.spot.points for one in spots)} lay on {plural(len(spots), 'spot')} that misled "
            f"many readers{cite('Table 4', condition=analysis.facts.condition.name)}."
        )
    if causes := Counter(one.cause for one in spots if one.cause):
        cause, n = causes.most_common(1)[0]
        yield f"The researchers put {plural(n, 'spot')} down to “{cause}”, and no more to any other cause."
