"""The table of performance by position and by hour, and what its columns mean."""

import math

from scoring.rules.metrics import ALARM_RATE, REACTION
from scoring.stats.fatigue import Estimate
from survey.results.analysis import Analysis
from survey.results.exports.sheets import Rows
from survey.results.exports.writers import Exact
from survey.results.fatigue import HOURS, Fatigue

ROW_IS = "a metric in a part of the round or of the day, or its trend over the round"
MEANINGS = {
    "metric": f"sens, diagnosis_acc, and fp_per_100_frames and seconds, or in video {ALARM_RATE} and {REACTION}",
    "by": "position; trend, for the change from the first position to the last; or hour, on the reader's clock",
    "first": "The first position or hour of the row",
    "last": "Its last, included",
    "n": "Included readers: with an order of their own, or with most of their reading in those hours",
    "estimate": "The mean, or the change. By position it is adjusted for reader and frame, and by hour it is not",
    "set_p": "Of a trend: two-sided p for new readers of these frames",
    "p_holm": "set_p after Holm's adjustment over the metrics",
}


def fatigue(analysis: Analysis) -> Rows:
    yield ("metric", "by", "first", "last", "n", "estimate", "set_low", "set_high", "set_p", "p_holm")
    found = Fatigue(analysis)

    def cells(one: Estimate, p_holm: float = math.nan) -> tuple[float, ...]:
        return one.n, one.value, one.low, one.high, Exact(one.p), Exact(p_holm)

    for name, trend in found.trends.items():
        for part, one in zip(found.parts, found.by_part[name], strict=True):
            yield (name, "position", *part, *cells(one))
        yield (name, "trend", 1, len(analysis.facts.frames), *cells(trend, found.adjusted_p[name]))
    for name, own in found.by_hour.items():
        for band, one in zip(found.bands, own, strict=True):
            yield (name, "hour", *HOURS[band], *cells(one))
