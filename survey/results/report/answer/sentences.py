"""The answer's sentences. Each function gives one, or "" where there is nothing to say."""

from collections.abc import Iterator

import numpy as np

from scoring.files.baseline import BASELINE_READERS
from scoring.rules.metrics import REACTION, group_means
from scoring.stats.intervals import Interval
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results.group_names import EVERYONE
from survey.results.report import participation
from survey.results.report.answer import groups, words
from survey.results.report.answer.estimates import Estimates
from survey.results.report.answer.words import name_of, quoted
from survey.results.report.paired import answer as paired
from survey.results.report.paired.words import RESTRICTED, listed
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import plural, reworded

VERDICTS = {
    "non_inferior": "no worse (non-inferior)",
    "inferior": "worse (inferior)",
    "inconclusive": "undecided (inconclusive)",
}


def who(study: StudyAnalysis) -> str:
    n = participation.study_flow(study)
    others = participation.not_started(n)
    if not n["started"]:
        return f"There are no readings yet{f' ({others})' if others else ''}."
    simulated = study.simulated
    people = plural(n["started"], "simulated reader" if simulated == n["started"] else "reader")
    if 0 < simulated < n["started"]:
        people += f" ({simulated} simulated)"
    analysed = f"{n['included'] or 'none'} {'were' if n['included'] > 1 else 'was'} analysed"
    left_out = listed(participation.losses(n, study.is_paired))
    text = f"Of {people} who started, {analysed} and {n['started'] - n['included']} left out: {left_out}"
    if not left_out:
        text = f"{people} took part, and {'all were' if n['started'] > 1 else 'was'} analysed"
    return f"{text}; another {others}." if others else f"{text}."


def _subject(estimates: Estimates) -> str:
    """Whose values are quoted, up to the verb."""
    first, n = estimates.first, int(estimates.groups[estimates.quoted].sum())
    readers = "the one reader" if n == 1 else f"the {n} readers"
    group = f"reference group ({first.factor.lower()} {quoted(first.reference_group)})"
    if estimates.quoted is None:
        return f"The {group} has nobody to analyse yet; {'on average, ' * (n > 1)}{readers} outside it"
    return f"On average, {readers} of the {group}" if n > 1 else f"The one reader of the {group}"


def means(estimates: Estimates) -> str:
    """What was found, from the first layer alone."""
    study = estimates.study
    if not study.is_paired:
        if not estimates.metrics:
            return ""
        members, values = estimates.groups[estimates.quoted], study.first.metrics_by_name
        own = {name: float(group_means(values[name][members])) for name in estimates.metrics}
        had = [words.having(name, mean) for name, mean in own.items() if not np.isnan(mean)]
        return f"{_subject(estimates)} had {listed(had)}." if had else ""
    changes = []
    for name in estimates.metrics:
        if all(name in one.metrics_by_name for one in study.conditions):
            each = zip(study.conditions, study.comparison.rows, strict=True)
            both = np.column_stack([one.metrics_by_name[name][rows] for one, rows in each])
            if len(both := both[~np.isnan(both).any(1)]):
                changes.append(_moved(name, *group_means(both).tolist()))
    return _in_conditions(study, changes)


def _moved(metric: str, a: float, b: float) -> str:
    return f"{name_of(metric)} went from {words.value(metric, a)} to {words.value(metric, b)}"


def _in_conditions(study: StudyAnalysis, changes: list[str]) -> str:
    opening, n = "With AI" if study.uses.prompts else "After the training", len(study.comparison.readings)
    whose = "the one reader's" if n == 1 else f"the {n} readers' mean"
    return f"{opening}, {whose} {listed(changes)}." if changes else ""


def quoted_intervals(estimates: Estimates) -> dict[str, Interval]:
    """By metric: the group's mean or, with two conditions, everyone's change."""
    if estimates.study.is_paired:
        return {name: estimates.change(name) for name in estimates.study.comparison.primary}
    own = {name: estimates.of_group(estimates.quoted, name) for name in estimates.metrics}
    return {name: one for name, one in own.items() if one.estimate is not None}


def found(estimates: Estimates, intervals: dict[str, Interval]) -> str:
    """What `means` says, with the intervals on the study's own frames."""
    study, parts = estimates.study, []
    label = f"{CONFIDENCE_LEVEL} interval on these {study.uses.noun}s "
    for name, one in intervals.items():
        bracket = []
        if study.is_paired:
            text = _moved(name, *study.comparison.metrics[name].means(study.comparison.everyone))
            bracket.append(words.change(name, one.estimate or 0.0))
        else:
            text = words.having(name, one.estimate)
        if bounds := one.bounds(on_set=True):
            bracket.append(label + words.between(name, bounds))
            label = ""
        parts.append(f"{text} ({'; '.join(bracket)})" if bracket else text)
    if study.is_paired:
        return _in_conditions(study, parts)
    return f"{_subject(estimates)} had {listed(parts)}." if parts else ""


def conditions(study: StudyAnalysis) -> str:
    """The findings of the page Conditions, as one sentence."""
    comparison = study.comparison
    findings = list(paired.conclusions(comparison, comparison.primary))
    if level := [name for name in comparison.primary if not comparison.differences[EVERYONE][name].estimate]:
        findings.append(
            f"The lack of change in {listed(list(map(name_of, level)))} does not rule out a real effect."
        )
    return " ".join(findings).replace(". The ", "; the ")


def models(study: StudyAnalysis) -> str:
    first, noun = study.first, study.uses.noun
    if not first.judged_models:
        return ""
    group = f"the reference group{BASELINE_READERS[first.facts.condition.name]}"
    if not first.groups[first.reference_group].any():
        return f"Models are judged once {group} has readers to analyse."
    alike: dict[tuple[str, str], list[str]] = {}
    for one in first.model_comparisons:
        alike.setdefault((one.verdict.set_verdict, one.verdict.verdict), []).append(quoted(one.name))
    parts = []
    for (on_set, on_cases), names in alike.items():
        beyond = f", but {on_cases.replace('_', '-')} on new cases"
        if not first.facts.frame_set.cases_known:
            beyond = ", with no claim about new cases"
        elif on_set == on_cases:
            beyond = " and on new cases"
        verb = "is" if len(names) == 1 else "are"
        parts.append(f"{listed(names)} {verb} {VERDICTS[on_set]} on these {noun}s{beyond}")
    margin = first.facts.study.margin
    allowing = f"allowing {margin:g} point{'s' * (margin != 1)} of sensitivity and specificity"
    return f"Against {group}, {allowing}, {'; '.join(parts)}."


def caveats(estimates: Estimates, intervals: dict[str, Interval]) -> Iterator[str]:
    """What the intervals cover, and what is missing and why."""
    study, noun = estimates.study, estimates.study.uses.noun
    if any(one.bounds(on_set=True) for one in intervals.values()):
        yield f"The readers' intervals above are for new readers of these same {noun}s."
    wider = [
        f"{words.between(name, bounds)} for {'the change in ' * study.is_paired}{name_of(name)}"
        for name, one in intervals.items()
        if (bounds := one.bounds())
    ]
    if wider:
        yield f"For new readers of new cases (patients or videos), they are {listed(wider)}."
    if estimates.unmeasurable:
        kind = "with" if study.first.facts.frame_set.lesions.all() else "without"
        names = listed([name_of(name) for name in estimates.unmeasurable], "or")
        yield f"The study has only {noun}s {kind} a lesion, so it cannot measure {names}."
    whys = dict.fromkeys(reworded(one.why, noun) for one in intervals.values() if one.why)
    if not study.is_paired:
        yield from whys
        yield groups.caveat(estimates)
        if REACTION in intervals:
            yield f"Reaction time is a restricted mean: {RESTRICTED}."
    elif intervals:
        if len(intervals) > 1:
            yield "Significance is Holm-adjusted for the number of endpoints, and the intervals are not."
        # Unknown cases are among the paired caveats.
        yield from whys if study.first.facts.frame_set.cases_known else ()
        yield paired.answer(study.comparison).note
