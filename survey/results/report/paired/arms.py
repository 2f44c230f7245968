"""The tables by arm: order effects and drop-out."""

from collections import Counter

from django.utils.dateformat import format as date_format

from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results.captions import METRIC_LABELS
from survey.results.paired.comparison import Comparison
from survey.results.paired.dropout import UNKNOWN, dropout
from survey.results.report.blocks import Cell, TableBlock
from survey.results.report.paired.answer import has_unequal_arms
from survey.results.report.paired.words import condition_names, estimate_cell, in_sentence, number
from survey.site.text import plural, reworded
from survey.studies.models import Design

ROUNDS: dict[str, tuple[str, str]] = {
    Design.CROSSOVER: ("the first round", "the second round"),
    Design.SECOND_LOOK: ("the first looks", "the second looks"),
    Design.TRAINING: ("the pre-test", "the post-test"),
}


def order_table(comparison: Comparison) -> TableBlock:
    names, arms, unequal = condition_names(comparison), comparison.arms, has_unequal_arms(comparison)
    cases_known, rows = comparison.a.facts.frame_set.cases_known, []
    for name in comparison.primary if comparison.order_effects else ():
        effects, metric = comparison.order_effects[name], comparison.metrics[name]
        changes = [b - a for a, b in map(metric.means, arms)]
        rows.append(
            [
                METRIC_LABELS[name].name,
                *(Cell(change, number(name, change, signed=True)) for change in changes),
                *(estimate_cell(name, effects[effect], on_set=True) for effect in ("period", "sequence")),
                *[estimate_cell(name, effects["adjusted"], on_set=not cases_known)] * unequal,
            ]
        )
    header = (
        "Metric",
        *(f"Change, {in_sentence(name)} first" for name in names),
        "Period",
        "Sequence",
        *["Change, orders weighted equally"] * unequal,
    )
    note = (
        f"The arms have {arms[0].sum()} and {arms[1].sum()} readers. "
        "Period is the second round minus the first, whichever had AI. Sequence is the mean over both rounds of "
        "those who had AI first, minus that of the others: it shows a carry-over, or a chance difference between "
        f"the arms, and its test is weak. Both have {CONFIDENCE_LEVEL} intervals for new readers of these frames."
    )
    if unequal:
        note += (
            " The arms are unequal, so part of the period effect is in the main difference. The last column is free "
            f"of it, with an interval for new readers {'and cases' if cases_known else 'of these frames'}."
        )
    elif not comparison.unknown_orders:
        note += " The arms are equal, so the period effect cancels out of the main difference."
    empty = "Order effects appear once a reader of each order has finished both rounds."
    if unknown := comparison.unknown_orders:
        missing = (
            f" The order is not known for {plural(unknown, 'imported reader')}: give it in the column round."
        )
        note, empty = note + missing, empty + missing
    return TableBlock("Order", "Order effects", header, rows, reworded(note, comparison.noun), empty=empty)


def dropout_table(comparison: Comparison) -> TableBlock:
    arms, names = dropout(comparison), condition_names(comparison)
    first, second = ROUNDS[comparison.a.facts.study.design]
    if comparison.is_crossover:
        titles = {one.name: f"{name} first" for one, name in zip(comparison.conditions, names, strict=True)}
        columns = {titles.get(arm, "Order not known"): own for arm, own in arms.items()}
        columns["All"] = sum(arms.values(), Counter[str]())
    else:
        columns = {"Readers": next(iter(arms.values()))}
    stages = {
        "started": "Started",
        "finished_first": f"Finished {first}",
        "finished_second": f"Finished {second}",
        "excluded": "− Excluded",
        "incomplete_first": f"− Have not finished {first}",
        "waiting": f"− Were waiting for {second} on {date_format(comparison.a.facts.read_at, 'j M Y')}",
        "not_returned": f"− Have not begun {second}",
        "incomplete_second": f"− Have not finished {second}",
        "outlier": "− Outliers in either condition",
        "analysed": "Compared",
    }
    rows = [
        (title, *(Cell(own[stage], strong=stage == "analysed") for own in columns.values()))
        for stage, title in stages.items()
        if not title.startswith("−") or any(own[stage] for own in columns.values())
    ]
    note = "Those who started, less the rows marked −, are compared. Readers who withdrew are erased, and not counted."
    if comparison.is_crossover:
        note += " If one arm loses many more than the other, those who remain may not be alike."
    if UNKNOWN in arms:
        note += (
            f" Where the order is not known, the reading with more {comparison.noun}s counts as the first."
        )
    title = "Drop-out by arm" if comparison.is_crossover else "Drop-out"
    return TableBlock("Drop-out", title, ("Stage", *columns), rows, note)
