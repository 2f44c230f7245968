"""The metrics of points, without each case in turn."""

from collections.abc import Iterable

import numpy as np

from scoring.rules.metrics import ALARM_RATE, COUNTS, METRICS
from scoring.stats.cases import CaseCounts
from scoring.stats.jackknife import Jackknife


def count_jackknives(counts: CaseCounts, metrics: Iterable[str] = METRICS) -> dict[str, Jackknife]:
    """A count without a case is scaled up to a set of the same size, since it stands for a rate."""
    cases, without = counts.cases, counts.without_each_case()
    # A false point may fall on any frame, so every case bears on the metrics that are not listed.
    bearing = {
        **dict.fromkeys(["tp", "fn", "sens", "fnr"], cases.lesions),
        **dict.fromkeys(["tn", "image_spec"], cases.clear),
        "fp": cases.exposure,
        "adr": cases.lesions.clip(max=1),
    }
    found = {}
    for metric in metrics:
        if metric == ALARM_RATE:
            found[metric] = count_jackknives(counts, ["fp"])["fp"].scaled(60 / float(cases.exposure.sum()))
            continue
        sizes = bearing.get(metric, cases.frames)
        left_out, sizes = without.metric(metric)[:, sizes > 0], sizes[sizes > 0]
        if metric in COUNTS:
            left_out = left_out * sizes.sum() / np.where(len(sizes) > 1, sizes.sum() - sizes, np.nan)
        alarms = counts.false if metric == "fp" and cases.seconds is not None else None
        found[metric] = Jackknife(counts.totals.metric(metric), left_out, sizes, alarms)
    return found
