"""How the conditions, the metrics and their differences are written."""

import math

from scoring.rules.clips.reactions import HORIZON_SECONDS
from scoring.rules.metrics import ALARM_RATE, REACTION
from scoring.stats.differences import AREAS, Difference
from scoring.stats.levels import SIGNIFICANCE_LEVEL
from survey.results.captions import METRIC_LABELS
from survey.results.paired.comparison import Comparison
from survey.results.report.blocks import Cell, worded, worded_end, worded_p

# Of the primary endpoints that are no percentage.
UNITS = dict.fromkeys([*AREAS, ALARM_RATE], "") | {REACTION: " s"}
RESTRICTED = f"a miss, or a later find, counts as {HORIZON_SECONDS:g} s"


def condition_names(comparison: Comparison) -> list[str]:
    return [condition.get_name_display() for condition in comparison.conditions]


def in_sentence(name: str) -> str:
    """A heading without its first capital."""
    return name[0].lower() + name[1:]


def metric_name(metric: str) -> str:
    return METRIC_LABELS[metric].short if metric in AREAS else in_sentence(METRIC_LABELS[metric].name)


def decimals(metric: str) -> int:
    """Of an endpoint in a sentence: as many as the tables of intervals give."""
    return METRIC_LABELS[metric].decimals if metric in UNITS else 1


def listed(parts: list[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def number(metric: str, value: float, signed: bool = False) -> str:
    text = worded(value, METRIC_LABELS[metric].decimals)
    return f"+{text}" if signed and value > 0 and float(text) else text


def between(metric: str, low: float, high: float) -> str:
    return " to ".join(worded_end(end, METRIC_LABELS[metric].decimals) for end in (low, high))


def claims_of(comparison: Comparison) -> dict[str, bool]:
    """The headings of the claims that the study can make, with whether each is the one on its own frames."""
    on_cases = {"New readers and cases": False} if comparison.a.facts.frame_set.cases_known else {}
    return on_cases | {f"New readers, these {comparison.noun}s": True}


def p_is(p: float) -> str:
    return f"p = {worded_p(p)}".replace("= <", "< ")


def _claim(metric: str, one: Difference, on_set: bool) -> tuple[str, dict[str, float]]:
    low, high, p = (one.set_low, one.set_high, one.set_p) if on_set else (one.low, one.high, one.p)
    interval = "" if math.isnan(p) else between(metric, low, high)
    return interval, {"low": low, "high": high, "p": p}


def estimate_cell(metric: str, one: Difference, on_set: bool) -> Cell:
    """The estimate, over its interval and p."""
    interval, more = _claim(metric, one, on_set)
    below = interval and f"{interval}\n{p_is(more['p'])}"
    return Cell(one.estimate, number(metric, one.estimate, signed=True), below, more=more)


def interval_cell(metric: str, one: Difference, on_set: bool, primary: dict[str, float]) -> Cell:
    """The interval, over its p. `primary` has the primary endpoints' adjusted p, and a significant one is bold."""
    (interval, more), adjusted = _claim(metric, one, on_set), primary.get(metric, math.nan)
    below = p_is(more["p"]) if interval else ""
    if len(primary) > 1 and not math.isnan(adjusted):
        more["Holm-adjusted p"] = adjusted
        below += f" ({worded_p(adjusted)})"
    return Cell(interval or None, below=below, strong=adjusted < SIGNIFICANCE_LEVEL, more=more)
