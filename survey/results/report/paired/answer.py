"""The study's answer in plain sentences, and what to bear in mind with it."""

import math
from collections.abc import Iterator

from scoring.rules.frames import INDEPENDENT_FRAMES
from scoring.rules.metrics import REACTION
from scoring.stats.differences import FEW_CASES
from scoring.stats.intervals import NO_CASES
from scoring.stats.levels import SIGNIFICANCE_LEVEL
from scoring.stats.paired import FEWEST, are_many
from survey.results.group_names import EVERYONE
from survey.results.number_words import number_in_words
from survey.results.paired.comparison import Comparison
from survey.results.report.blocks import TextBlock, worded
from survey.results.report.paired.words import RESTRICTED, UNITS, listed, metric_name, number
from survey.site.text import plural, reworded
from survey.studies.models import Design

QUESTIONS = {True: "Did AI help?", False: "Did the training help?"}
NO_CONTROL: dict[str, str] = {
    Design.SECOND_LOOK: (
        "Everyone read without AI first, so the change includes whatever a second look gives by itself."
    ),
    Design.TRAINING: (
        "Nobody went without the training, so the change includes whatever practice and seeing the frames again "
        "give by themselves."
    ),
}
SEEN_BEFORE = (
    "In a second look the reader has just seen the clip and keeps their first points, so its times are no test of "
    "how soon AI helps to find a lesion."
)
UNADJUSTED = "but not once the {tests} primary endpoints are allowed for"
FINDINGS = {
    "new cases": "{verb} statistically significant for new readers and new cases",
    "new cases, unadjusted": "{verb} significant for new readers and new cases, " + UNADJUSTED,
    "these frames": "{verb} statistically significant for new readers of these frames",
    "these frames only": "{verb} statistically significant for new readers of these frames, but not for new cases",
    "these frames, unadjusted": "{verb} significant for new readers of these frames, " + UNADJUSTED,
    "none": "{verb} not statistically significant, which does not rule out a real effect",
    "no spread": "cannot be tested, since every reader's is the same",
    "one reader": "cannot be tested with one reader",
}
GIVE_CASES = (
    f"{NO_CASES} Give the cases on the study's Overview or in frames.csv, or say on the Overview that "
    f"{INDEPENDENT_FRAMES}."
)


def answer(comparison: Comparison) -> TextBlock:
    with_ai, readers = bool(comparison.b.facts.condition.prompts), len(comparison.readings)
    if not comparison.primary:
        waiting = "The answer appears once a reader has finished both conditions."
        return TextBlock(QUESTIONS[with_ai], "No reader has the same metric in both." if readers else waiting)
    whose = "the one reader's" if readers == 1 else f"the {readers} readers' mean"
    changes = listed([_change(comparison, name) for name in comparison.primary])
    opening = f"{'With AI' if with_ai else 'After the training'}, {whose} {changes}."
    text = " ".join([opening, *conclusions(comparison, comparison.primary)])
    return TextBlock(QUESTIONS[with_ai], text, reworded(" ".join(caveats(comparison)), comparison.noun))


def _change(comparison: Comparison, name: str) -> str:
    a, b = comparison.metrics[name].means(comparison.everyone)
    before, after = (
        number(name, own) + UNITS[name] if name in UNITS else f"{worded(own, 1)}%" for own in (a, b)
    )
    if before == after:
        return f"{metric_name(name)} stayed at {before}"
    return f"{metric_name(name)} {'rose' if b > a else 'fell'} from {before} to {after}"


def conclusions(comparison: Comparison, endpoints: list[str]) -> Iterator[str]:
    """A sentence for each finding that these have, the strongest first. Only primary endpoints have any."""
    subjects: dict[str, list[str]] = {finding: [] for finding in FINDINGS}
    for name in endpoints:
        if name in comparison.primary and comparison.differences[EVERYONE][name].estimate:
            subjects[_finding(comparison, name)].append(metric_name(name))
    tests = number_in_words(len(comparison.primary))
    for finding, names in subjects.items():
        if names:
            noun, verb = ("change", "is") if len(names) == 1 else ("changes", "are")
            found = reworded(FINDINGS[finding], comparison.noun).format(verb=verb, tests=tests)
            yield f"The {noun} in {listed(names)} {found}."


def _finding(comparison: Comparison, name: str) -> str:
    one = comparison.differences[EVERYONE][name]
    applying = {
        "one reader": one.n < FEWEST,
        "new cases": comparison.adjusted_p()[name] < SIGNIFICANCE_LEVEL,
        "new cases, unadjusted": one.p < SIGNIFICANCE_LEVEL,
        "these frames" if one.why else "these frames only": (
            comparison.adjusted_p(on_set=True)[name] < SIGNIFICANCE_LEVEL
        ),
        "these frames, unadjusted": one.set_p < SIGNIFICANCE_LEVEL,
        "no spread": math.isnan(one.set_p) and math.isnan(one.p),
    }
    return next((finding for finding, applies in applying.items() if applies), "none")


def caveats(comparison: Comparison) -> Iterator[str]:
    facts, own = comparison.a.facts, comparison.differences[EVERYONE]
    if REACTION in comparison.primary:
        yield f"In the restricted mean, {RESTRICTED}."
    elif REACTION in comparison.measured:
        yield SEEN_BEFORE
    if not facts.frame_set.cases_known:
        yield GIVE_CASES
    few = [
        f"{metric_name(name)} rests on {plural(int(cases.count), 'case')}"
        for name in comparison.primary
        if own[name].test == FEW_CASES
        and (cases := comparison.metrics[name].cases)
        and not are_many(cases.count, cases.effective)
    ]
    if few:
        yield f"Few cases can show only a large change on new cases: here {listed(few)}."
    if caveat := NO_CONTROL.get(facts.study.design):
        yield caveat
    elif has_unequal_arms(comparison):
        sizes = " and ".join(str(arm.sum()) for arm in comparison.arms)
        adjusted = [_adjusted(comparison, name) for name in comparison.primary]
        yield (
            f"The two orders have {sizes} readers, so any effect of reading a second time does not cancel out. "
            f"With the orders weighted equally, their change is {listed(adjusted)}."
        )
    elif any(arm.all() for arm in comparison.arms):
        yield "Everyone so far met the conditions in the same order, so the change includes any effect of order."
    if unknown := comparison.unknown_orders:
        yield f"The order is not known for {plural(unknown, 'reader')}, so the change may include an effect of order."


def _adjusted(comparison: Comparison, name: str) -> str:
    change = number(name, comparison.order_effects[name]["adjusted"].estimate, signed=True)
    return f"{change}{UNITS.get(name, ' points')} in {metric_name(name)}"


def has_unequal_arms(comparison: Comparison) -> bool:
    first, second = (arm.sum() for arm in comparison.arms)
    return bool(first and second and first != second)
