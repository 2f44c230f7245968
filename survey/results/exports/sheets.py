"""The tables of results. Each yields its header and rows once, for every format."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.rules.metrics import COUNTS, group_means, named, percent, point_metrics
from scoring.stats.intervals import group_intervals
from survey.readings.models import Reading
from survey.results.analysis import Analysis
from survey.results.exports.writers import Exact
from survey.results.facts import Facts
from survey.results.model_comparison import COMPARISON_COLUMNS
from survey.results.report.reference_standard import source_of
from survey.studies.fields import COLUMN
from survey.studies.models import Stimulus

Rows = Iterator[Sequence[Any]]
METADATA = "metadata_"


def metrics_of(analysis: Analysis, row: int) -> dict[str, float | None]:
    """A reading's metrics, with None where undefined. Those of points are there even in a task without any."""
    of_points = named(analysis.metrics[row])
    others = {
        name: float(own[row]) for name, own in analysis.metrics_by_name.items() if name not in of_points
    }
    return of_points | {name: None if math.isnan(value) else value for name, value in others.items()}


def round_of(reading: Reading) -> int | None:
    return reading.round.number if reading.participant.arm_known else None


def field_cells(facts: Facts, reading: Reading | None = None) -> list[str | None]:
    """A reader's fields or, without a reading, their headings."""
    return [reading.participant.answers.get(one.key) if reading else COLUMN + one.key for one in facts.fields]


def readers(analysis: Analysis) -> Rows:
    facts, metrics = analysis.facts, analysis.metrics_by_name
    rounds = ["round"] if facts.condition.name else []
    yield (
        "reader",
        *rounds,
        "experience",
        "device",
        "status",
        *metrics,
        "reason",
        "source",
        "flags",
        "text_version",
        "last_text_version",
        *field_cells(facts),
    )
    for row, reading in enumerate(facts.readings):
        yield (
            reading.participant.name,
            *([round_of(reading)] if rounds else []),
            reading.participant.group(facts.study),
            reading.device,
            str(analysis.status[row]),
            *map(metrics_of(analysis, row).get, metrics),
            analysis.reasons[row],
            reading.participant.source,
            analysis.flags[row],
            reading.text_version,
            reading.last_text_version,
            *field_cells(facts, reading),
        )


def groups(analysis: Analysis) -> Rows:
    yield ("experience", "n", *analysis.metrics_by_name, "simulated")
    simulated = np.array(
        [reading.participant.source == "simulated" for reading in analysis.facts.readings], bool
    )
    for name, members in analysis.groups.items():
        means = group_means(analysis.all_metrics[members]).tolist()
        yield (name, int(members.sum()), *means, int((members & simulated).sum()))


def comparisons(analysis: Analysis) -> Rows:
    yield ("factor", "a", "b", "metric", "difference", "p", "p_holm", "exact")
    for pair in analysis.pairs:
        columns = (pair.difference, pair.p, pair.p_holm, pair.exact)
        for metric, difference, p, p_holm, exact in zip(
            analysis.metrics_by_name, *(c.tolist() for c in columns), strict=True
        ):
            yield (pair.factor, pair.a, pair.b, metric, difference, Exact(p), Exact(p_holm), exact)


def models(analysis: Analysis) -> Rows:
    columns = ("model", *point_metrics(analysis.facts.frame_set), *COMPARISON_COLUMNS)
    yield (*columns, "kind", "threshold", "detections", "outside")
    for scored, comparison in zip(analysis.judged_models, analysis.model_comparisons, strict=True):
        model = scored.model
        yield (
            *map(comparison.row().get, columns),
            model.kind,
            model.threshold,
            len(scored.points.frame),
            model.outside,
        )


def intervals(analysis: Analysis) -> Rows:
    yield ("experience", "model", "metric", "estimate", "low", "high", "why", "set_low", "set_high")
    found = [
        (name, None, analysis.intervals.get(name) or group_intervals(analysis.facts.frame_set, panel))
        for name, panel in analysis.panels.items()
    ]
    for group, model, own in [
        *found,
        *(
            (analysis.reference_group, one.name, one.verdict.differences)
            for one in analysis.model_comparisons
        ),
    ]:
        for metric, one in own.items():
            yield (group, model, metric, one.estimate, one.low, one.high, one.why, one.set_low, one.set_high)


def frames(analysis: Analysis) -> Rows:
    facts, counts, rows = analysis.facts, analysis.counts, analysis.included
    kept = list(dict.fromkeys(name for frame in facts.frames for name in frame.metadata))
    of_lesions = ("lesions",) if facts.condition.needs_masks else ()
    of_experts = ("truth", "experts", "dice", "same_count") if analysis.agreement else ()
    cells: dict[str, NDArray[Any]] = {}
    if facts.condition.takes_points:
        cells = {name: getattr(counts, name) for name in COUNTS} | {"points": analysis.point_counts}
    cells["seconds"] = facts.seconds
    yield (
        *("frame", "number", "case", "modality", *of_lesions, "n", *cells, *of_experts),
        *(METADATA + name for name in kept),
    )
    means = np.column_stack([group_means(values[rows].astype(float)) for values in cells.values()]).tolist()
    for column, frame in enumerate(facts.frames):
        about = (
            frame.name,
            column + 1,
            frame.case,
            frame.modality,
            *([len(frame.lesions)] if of_lesions else []),
        )
        agreement = _agreement(analysis, frame) if of_experts else ()
        yield (*about, int(rows.sum()), *means[column], *agreement, *map(frame.metadata.get, kept))


def _agreement(analysis: Analysis, frame: Stimulus) -> tuple[Any, ...]:
    one = analysis.agreement.get(frame.id)
    compared = (one.dice, one.same_count) if one and one.dice is not None else (None, None)
    return source_of(frame), one.experts if one else 0, *compared


def lesions(analysis: Analysis) -> Rows:
    yield ("frame", "lesion", "area", "x", "y", "n", "found", "rate")
    found, readers = (
        iter(analysis.counts.found[analysis.included].sum(0).tolist()),
        int(analysis.included.sum()),
    )
    for frame in analysis.facts.frames:
        for number, (lesion, finders) in enumerate(zip(frame.lesions, found, strict=False), 1):
            where = (lesion["area"], lesion["x"], lesion["y"])
            yield (frame.name, number, *where, readers, finders, float(percent(finders, readers)))


def spots(analysis: Analysis) -> Rows:
    when = ("video_frame", "at_seconds") if analysis.facts.study.has_clips else ()
    yield ("frame", *when, "x", "y", "readers", "points", "cause", "models")
    for one in analysis.spots:
        spot, name = one.spot, analysis.facts.frames[one.column].name
        yield (
            name,
            *map(vars(spot).get, when),
            spot.x,
            spot.y,
            spot.readers,
            spot.points,
            one.cause,
            "; ".join(one.models),
        )


def records(rows: Rows) -> list[dict[str, Any]]:
    columns = next(rows)
    return [dict(zip(columns, row, strict=True)) for row in rows]
