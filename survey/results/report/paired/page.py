"""The page's blocks, and its sentences in the methods."""

from collections.abc import Iterator

from scoring.rules.metrics import ALARM_RATE
from scoring.stats.differences import FEW_CASES, STANDARD
from scoring.stats.levels import CONFIDENCE_LEVEL
from scoring.stats.paired import MANY_CASES, MANY_EFFECTIVE
from survey.results.group_names import EVERYONE
from survey.results.report.blocks import Block
from survey.results.report.paired import arms, changes, differences, figure
from survey.results.report.paired.answer import NO_CONTROL, answer
from survey.results.report.paired.words import condition_names, in_sentence, listed, metric_name
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import reworded


def blocks(whole: StudyAnalysis) -> list[Block]:
    comparison = whole.comparison
    if not comparison.primary:
        return [answer(comparison), arms.dropout_table(comparison)]
    return [
        answer(comparison),
        differences.primary_table(comparison),
        figure.block(comparison),
        *changes.tables(comparison, whole.prompt_use),
        differences.group_table(comparison),
        *[table for table in [differences.other_table(comparison)] if table.rows],
        *([arms.order_table(comparison)] if comparison.is_crossover else []),
        arms.dropout_table(comparison),
    ]


def sentences(whole: StudyAnalysis) -> Iterator[str]:
    comparison = whole.comparison
    if not (primary := comparison.primary):
        return
    a, b = map(in_sentence, condition_names(comparison))
    yield (
        f"The conditions were compared by the mean of each reader's difference ({b} minus {a}), among the "
        f"participants included in both (n = {len(comparison.readings)})."
    )
    names = listed([metric_name(name) for name in primary])
    yield (
        f"The primary endpoints were {names} over all readers, with Holm's adjustment for their number."
        if len(primary) > 1
        else f"The primary endpoint was {names} over all readers."
    )
    yield "Other metrics and the differences within groups are exploratory, and were not adjusted."
    tests = {one.test for one in comparison.differences[EVERYONE].values()}
    if tests & {STANDARD, FEW_CASES}:
        yield (
            f"Two-sided p-values and {CONFIDENCE_LEVEL} intervals for new readers and cases rest on the "
            "Obuchowski-Rockette model, with covariances from a jackknife over cases"
            + (" and Hillis' degrees of freedom." if STANDARD in tests else ".")
        )
    if FEW_CASES in tests:
        yield (
            f"Where a metric rested on fewer than {MANY_CASES} cases (or {MANY_EFFECTIVE}, allowing for their "
            "sizes) or showed no variance, the margin was widened: Student margins for readers and for cases were "
            "added in squares to a third, for a kind of case that the study may have missed."
        )
        if ALARM_RATE in comparison.metrics:
            yield "For false alarms, which gather in few clips, it was widened whatever the number of cases."
    yield f"Intervals and p-values for new readers of the study's own {comparison.noun}s are from the paired t-test."
    if comparison.order_effects:
        yield (
            "The difference was not adjusted for period. Period and sequence effects were estimated from the two "
            "arms' mean differences and sums, with Welch's t-test."
        )
    elif caveat := NO_CONTROL.get(whole.study.design):
        yield reworded(caveat, comparison.noun)
