"""The scoring rules, applied to a study's facts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.calibration import DEVICES, Tolerances
from scoring.counts import Counts, Matches, count, match_points
from scoring.groups import outlier_reasons
from scoring.metrics import reader_metrics
from survey.results.facts import Facts
from survey.results.models import Status
from survey.studies.models import EXPERIENCE

Members = dict[str, NDArray[np.bool_]]


@dataclass(frozen=True)
class Analysis:
    """`metrics` is (readings, METRICS), undefined for a partial reading.

    `groups` marks each group's readings, whatever their status.
    """

    facts: Facts
    tolerances: Tolerances
    matches: Matches
    tolerance: NDArray[np.float64]
    counts: Counts
    metrics: NDArray[np.float64]
    groups: Members
    status: NDArray[np.str_]
    reasons: list[str]

    @property
    def included(self) -> NDArray[np.bool_]:
        return self.status == Status.INCLUDED


def analyse(facts: Facts) -> Analysis:
    points, shown = facts.points, facts.shown
    tolerances = Tolerances(facts.runs)
    allowed = np.array([[tolerances.for_frame(device, f.width) for f in facts.frames] for device in DEVICES])
    tolerance = allowed[facts.device[points.reader, points.frame], points.frame]
    matches = match_points(facts.frame_set, facts.labels, points)
    counts = count(facts.frame_set, shown, points, matches, tolerance)
    metrics = reader_metrics(facts.frame_set, counts)

    complete = shown.all(1)
    metrics[~complete] = np.nan
    status = np.where(complete, Status.INCLUDED.value, Status.PARTIAL.value)
    reasons = [
        "" if seen == shown.shape[1] else f"{seen} of {shown.shape[1]} frames" for seen in shown.sum(1)
    ]
    groups = {name: np.array([r.experience == name for r in facts.readings], bool) for name in EXPERIENCE}
    for members in groups.values():
        rows = np.flatnonzero(members & complete)
        for row, reason in zip(rows, outlier_reasons(metrics[rows]), strict=True):
            if reason:
                status[row], reasons[row] = Status.OUTLIER.value, reason
    return Analysis(facts, tolerances, matches, tolerance, counts, metrics, groups, status, reasons)
