"""The tables that compare two conditions, and what their columns mean."""

import math

from scoring.stats.differences import FEW_CASES, STANDARD, Difference
from survey.results.exports.sheets import Rows
from survey.results.exports.writers import Exact
from survey.results.group_names import EVERYONE, MEANING
from survey.results.paired import prompt_use
from survey.results.paired.dropout import STAGES, UNKNOWN, dropout
from survey.results.study_analysis import StudyAnalysis

CLAIMS = ("low", "high", "p", "set_low", "set_high", "set_p", "n", "test", "why")
MEANINGS = {
    "experience": MEANING,
    "a": "The condition that is subtracted: unaided or pretest",
    "b": "The other condition: aided or posttest",
    "difference": "b minus a",
    "n": "Readers included in both conditions, with a value in both",
    "p": "Two-sided p for new readers of new cases",
    "set_p": "Two-sided p for new readers of these frames, by a t-test. Empty if no two readers differ",
    "test": f"{STANDARD}, or {FEW_CASES} where the margin was widened",
    "why": "Why low, high and p are empty",
    "mean_a": "Those readers' mean in a",
    "mean_b": "Those readers' mean in b",
    "primary": "Whether the row is a primary endpoint. The others are exploratory",
    "p_holm": "p after Holm's adjustment over the primary endpoints",
    "adjusted": "In a crossover, the mean of the two arms' differences, which no period effect can bias",
    "first": f"The condition that was met first, or {UNKNOWN}",
    "value_a": "The reader's value in a",
    "value_b": "The reader's value in b",
    "effect": (
        "period: second round minus first. sequence: mean over both rounds of those who met b first, minus the "
        "others'. adjusted: b minus a, with the arms weighted equally"
    ),
    "estimate": "The size of the effect",
    "item": (
        f"{prompt_use.LESION} (found), {prompt_use.FALSE_POINT} ({prompt_use.FALSE_ALARM} in video), "
        f"{prompt_use.DIAGNOSIS}, or a frame's highest rating: {prompt_use.LESION_RATING} or {prompt_use.CLEAR_RATING}"
    ),
    "prompted": "Whether the lesion, the point's place or the frame had a prompt. Empty without a prompting model",
    "gained": "Only in b, summed over the readers. For ratings: higher in b",
    "lost": "Only in a, summed over the readers. For ratings: lower in b",
    "kept": "In both, summed over the readers. For ratings: the same",
    "started": "Participants. Each is in exactly one of the columns from excluded to analysed",
    "finished_first": "Saw every frame of their first condition",
    "finished_second": "Saw every frame of their second condition",
    "excluded": "Excluded, in either condition",
    "incomplete_first": "Have not finished their first condition",
    "waiting": "Were waiting for their second condition when the results were computed",
    "not_returned": "Have not begun their second condition, and are not waiting for it",
    "incomplete_second": "Have begun their second condition, and not finished it",
    "outlier": "Outliers in either condition",
    "analysed": "Included in both conditions",
}


def _claims(one: Difference) -> tuple[object, ...]:
    return (
        one.low,
        one.high,
        Exact(one.p),
        one.set_low,
        one.set_high,
        Exact(one.set_p),
        one.n,
        one.test,
        one.why,
    )


def conditions(whole: StudyAnalysis) -> Rows:
    more = ("mean_a", "mean_b", "primary", "p_holm", "adjusted")
    yield ("experience", "a", "b", "metric", "difference", *CLAIMS, *more)
    comparison = whole.comparison
    a, b = (condition.name for condition in comparison.conditions)
    for group, members in comparison.file_groups.items():
        p_holm = comparison.adjusted_p() if group == EVERYONE else {}
        for name, one in comparison.differences[group].items():
            metric = comparison.metrics[name]
            by_arm = [metric.means(members & arm) for arm in comparison.arms]
            adjusted = sum(after - before for before, after in by_arm) / 2
            primary = (name in p_holm, Exact(p_holm.get(name, math.nan)))
            yield (group, a, b, name, one.estimate, *_claims(one), *metric.means(members), *primary, adjusted)


def reader_changes(whole: StudyAnalysis) -> Rows:
    yield ("reader", "experience", "first", "metric", "value_a", "value_b", "difference")
    comparison = whole.comparison
    a, b = (condition.name for condition in comparison.conditions)
    values = {
        name: (one.a.values.tolist(), one.b.values.tolist()) for name, one in comparison.metrics.items()
    }
    for row, (reading, a_first, b_first) in enumerate(
        zip(comparison.readings, *comparison.arms, strict=True)
    ):
        person = reading.participant
        who = (person.name, person.group(whole.study), a if a_first else b if b_first else UNKNOWN)
        for name in comparison.measured:
            before, after = (own[row] for own in values[name])
            yield (*who, name, before, after, after - before)


def answer_changes(whole: StudyAnalysis) -> Rows:
    yield ("experience", "item", "prompted", "gained", "lost", "kept")
    for group, members in whole.comparison.file_groups.items():
        for item, prompted, changes in whole.prompt_use:
            sums = (int(own[members].sum()) for own in (changes.gained, changes.lost, changes.kept))
            yield (group, item, prompted, *sums)


def order_effects(whole: StudyAnalysis) -> Rows:
    yield ("metric", "effect", "estimate", *CLAIMS)
    for name, effects in whole.comparison.order_effects.items():
        for effect, one in effects.items():
            yield (name, effect, one.estimate, *_claims(one))


def arms(whole: StudyAnalysis) -> Rows:
    yield ("first", *STAGES)
    for first, own in dropout(whole.comparison).items():
        yield (first, *(own[stage] for stage in STAGES))
