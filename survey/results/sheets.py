"""The exported tables. Each yields its rows once, for every format."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from scoring.calibration import DEVICES
from scoring.groups import group_means
from scoring.metrics import COUNTS, METRICS
from survey.results.analysis import Analysis
from survey.results.writers import Exact

Rows = Iterator[Sequence[Any]]


def defined(values: Iterable[float]) -> list[float | None]:
    return [None if math.isnan(value) else float(value) for value in values]


def own_metrics(values: Iterable[float]) -> list[float | None]:
    """One reader's METRICS, with the counts as whole numbers."""
    cells = zip(METRICS, defined(values), strict=True)
    return [int(value) if name in COUNTS and value is not None else value for name, value in cells]


def readings(analysis: Analysis) -> Rows:
    facts = analysis.facts
    yield ("reader", "experience", "device", "frame", "position", "seconds", "x", "y", "source")
    bounds = np.searchsorted(facts.points.reader, np.arange(len(facts.readings) + 1))
    for row, reading in enumerate(facts.readings):
        own = slice(bounds[row], bounds[row + 1])
        points: dict[int, list[Sequence[float | None]]] = defaultdict(list)
        for column, (x, y) in zip(
            facts.points.frame[own].tolist(), facts.points.xy[own].tolist(), strict=True
        ):
            points[column].append((Exact(x), Exact(y)))
        position, device, seconds = (
            facts.position[row],
            facts.device[row].tolist(),
            defined(facts.seconds[row]),
        )
        for column in np.argsort(position)[(position == 0).sum() :].tolist():
            trial = (
                DEVICES[device[column]],
                facts.frames[column].name,
                int(position[column]),
                seconds[column],
            )
            for point in points.get(column, [(None, None)]):
                yield (reading.reader, reading.experience, *trial, *point, reading.source)


def readers(analysis: Analysis) -> Rows:
    yield ("reader", "experience", "device", "status", *METRICS, "reason", "source")
    for row, reading in enumerate(analysis.facts.readings):
        who = (reading.reader, reading.experience, reading.device, str(analysis.status[row]))
        yield (*who, *own_metrics(analysis.metrics[row]), analysis.reasons[row], reading.source)


def groups(analysis: Analysis) -> Rows:
    yield ("experience", "n", *METRICS, "simulated")
    simulated = np.array([reading.source == "simulated" for reading in analysis.facts.readings], bool)
    for name, members in analysis.groups.items():
        rows = members & analysis.included
        yield (
            name,
            int(rows.sum()),
            *defined(group_means(analysis.metrics[rows])),
            int((rows & simulated).sum()),
        )


def calibration(analysis: Analysis) -> Rows:
    yield ("device", "width", "height", "runs", "slips", "measured", "used", "source")
    for error in analysis.tolerances.errors.values():
        aims = (aim for run in analysis.facts.runs if run.device == error.device for aim in run.aims)
        slips = sum(aim.outcome == "slip" and aim.size == error.size for aim in aims)
        yield (error.device, *error.size, error.runs, slips, error.measured, error.used, error.source)


def records(rows: Rows) -> list[dict[str, Any]]:
    columns = next(rows)
    return [dict(zip(columns, row, strict=True)) for row in rows]


SHEETS = {sheet.__name__: sheet for sheet in (groups, readers, readings, calibration)}
