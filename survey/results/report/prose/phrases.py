"""Estimates, intervals and conditions as a manuscript words them."""

import re
from collections.abc import Callable, Iterable, Iterator

from django.utils.text import capfirst

from scoring.stats.intervals import MIN_READERS, Interval, too_few_readers
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results.analysis import Analysis
from survey.results.report.blocks import worded
from survey.results.report.paired.words import UNITS, decimals, metric_name
from survey.results.report.procedure import when
from survey.results.report.verdicts import worded_bounds
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import plural

# Past so many groups or pairs, the text gives a range or a count, and the table the rest.
MOST_LISTED = 6
POINTS = " percentage points"


def each_condition(study: StudyAnalysis, sentences: Callable[[Analysis], Iterable[str]]) -> Iterator[str]:
    """A paragraph for each condition that has readers, and something to say of them."""
    for analysis in study.conditions:
        if analysis.included.any() and (text := " ".join(filter(None, sentences(analysis)))):
            yield f"{capfirst(when(analysis))}: {text}" if study.is_paired else text


def readers_in(group: str | None, n: int) -> str:
    if group is None:
        return f"all {n} readers" if n > 1 else "the one reader"
    return f"the group {group} ({plural(n, 'reader')})"


def with_intervals(one: Interval, noun: str, unit: str = "%", places: int = 1) -> str:
    """
    >>> with_intervals(Interval(80, 61, 90, "", 78, 82), "frame", places=0)
    '80% (95% CI 78 to 82 on these frames, 61 to 90 on new cases)'
    """
    if one.estimate is None:
        return "undefined"
    claims = {f"these {noun}s": one.bounds(on_set=True), "new cases": one.bounds()}
    ends = ", ".join(f"{worded_bounds(own, places)} on {claim}" for claim, own in claims.items() if own)
    value = worded(float(one.estimate), places) + unit
    return f"{value} ({CONFIDENCE_LEVEL} CI {ends})" if ends else value


def of_metric(metric: str, one: Interval, noun: str, percent: str = "%") -> str:
    return with_intervals(one, noun, UNITS.get(metric, percent), decimals(metric))


def lacking(intervals: Iterable[tuple[str, Interval]]) -> str:
    """Why some of these, each given with its metric, have no value or no interval."""
    whys = (re.sub("^It", capfirst(metric_name(metric)), one.why) for metric, one in intervals if one.why)
    return reasons(whys)


def reasons(whys: Iterable[str]) -> str:
    """Each once. Several groups' counts of readers are left out, since nothing would say whose each is.

    >>> reasons(map(too_few_readers, (1, 3, 9)))
    'An interval needs at least 5 readers with a value.'
    """
    found = dict.fromkeys(filter(None, whys))
    counts = found.keys() & set(map(too_few_readers, range(MIN_READERS)))
    if len(counts) > 1:
        found = dict.fromkeys(f"{why.partition(',')[0]}." if why in counts else why for why in found)
    return " ".join(found)


def span(low: object, high: object) -> str:
    return f"{low}" if low == high else f"between {low} and {high}"
