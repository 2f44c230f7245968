"""How the answer writes a metric, its value and a user's name for something."""

from django.utils.text import capfirst

from scoring.rules.metrics import ALARM_RATE, REACTION
from scoring.stats.differences import AREAS
from scoring.stats.intervals import Bounds
from survey.results.report.blocks import worded
from survey.results.report.lettering import isolated
from survey.results.report.paired.words import UNITS, decimals, metric_name
from survey.results.report.verdicts import worded_bounds

NAMES = {ALARM_RATE: "false alarms a minute", REACTION: "reaction time"}
HAVING = {
    ALARM_RATE: "{} false alarms a minute",
    REACTION: "a reaction time of {}",
    "auc": "an AUC of {}",
    "wafroc": "a wAFROC area of {}",
    "diagnosis_acc": "{} of diagnoses right",
}


def name_of(metric: str) -> str:
    return NAMES.get(metric) or metric_name(metric)


def heading(metric: str) -> str:
    return metric_name(metric) if metric in AREAS else capfirst(name_of(metric))


def value(metric: str, number: float | None) -> str:
    return worded(number, decimals(metric)) + UNITS.get(metric, "%").replace(" ", "\N{NO-BREAK SPACE}")


def change(metric: str, number: float) -> str:
    """With its sign."""
    text = worded(number, decimals(metric))
    return "+" * (round(number, decimals(metric)) > 0) + text + UNITS.get(metric, " points")


def between(metric: str, bounds: Bounds) -> str:
    return worded_bounds(bounds, decimals(metric))


def having(metric: str, number: float | None) -> str:
    """What follows "they had"."""
    return HAVING.get(metric, f"a {name_of(metric)} of {{}}").format(value(metric, number))


def quoted(name: str) -> str:
    return isolated(f"“{name}”")
