"""The tables of results. Each yields its header and rows once, for every format."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from scoring.rules.metrics import METRICS, group_means, named, percent
from scoring.stats.intervals import group_intervals
from survey.results.analysis import Analysis
from survey.results.exports.writers import Exact
from survey.results.model_comparison import COMPARISON_COLUMNS
from survey.results.report.reference_standard import source_of
from survey.studies.models import Stimulus

Rows = Iterator[Sequence[Any]]
METADATA = "metadata_"


def readers(analysis: Analysis) -> Rows:
    yield ("reader", "experience", "device", "status", *METRICS, "reason", "source", "flags")
    for row, reading in enumerate(analysis.facts.readings):
        who = (
            reading.participant.name,
            reading.participant.group(analysis.facts.study),
            reading.device,
            str(analysis.status[row]),
        )
        yield (
            *who,
            *named(analysis.metrics[row]).values(),
            analysis.reasons[row],
            reading.participant.source,
            analysis.flags[row],
        )


def groups(analysis: Analysis) -> Rows:
    yield ("experience", "n", *METRICS, "simulated")
    simulated = np.array(
        [reading.participant.source == "simulated" for reading in analysis.facts.readings], bool
    )
    for name, members in analysis.groups.items():
        yield (name, int(members.sum()), *analysis.means(members).tolist(), int((members & simulated).sum()))


def comparisons(analysis: Analysis) -> Rows:
    yield ("factor", "a", "b", "metric", "difference", "p", "p_holm", "exact")
    for pair in analysis.pairs:
        columns = (pair.difference, pair.p, pair.p_holm, pair.exact)
        for metric, difference, p, p_holm, exact in zip(METRICS, *(c.tolist() for c in columns), strict=True):
            yield (pair.factor, pair.a, pair.b, metric, difference, Exact(p), Exact(p_holm), exact)


def models(analysis: Analysis) -> Rows:
    columns = ("model", *METRICS, *COMPARISON_COLUMNS)
    yield (*columns, "kind", "threshold", "detections", "outside")
    for scored, comparison in zip(analysis.models, analysis.model_comparisons, strict=True):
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
        (name, None, group_intervals(analysis.facts.frame_set, panel))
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
    kept = list(dict.fromkeys(name for frame in analysis.facts.frames for name in frame.metadata))
    about_columns = ("frame", "number", "case", "modality", "lesions")
    of_experts = ("truth", "experts", "dice", "same_count") if analysis.agreement else ()
    yield (
        *about_columns,
        "n",
        "tp",
        "tn",
        "fp",
        "fn",
        "points",
        "seconds",
        *of_experts,
        *(METADATA + name for name in kept),
    )
    counts, rows = analysis.counts, analysis.included
    cells = (counts.tp, counts.tn, counts.fp, counts.fn, analysis.point_counts, analysis.facts.seconds)
    means = np.column_stack([group_means(values[rows].astype(float)) for values in cells]).tolist()
    for column, frame in enumerate(analysis.facts.frames):
        about = (frame.name, column + 1, frame.case, frame.modality, len(frame.lesions))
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
    yield ("frame", "x", "y", "readers", "points", "cause", "models")
    for one in analysis.spots:
        spot, name = one.spot, analysis.facts.frames[one.column].name
        yield (name, spot.x, spot.y, spot.readers, spot.points, one.cause, "; ".join(one.models))


def records(rows: Rows) -> list[dict[str, Any]]:
    columns = next(rows)
    return [dict(zip(columns, row, strict=True)) for row in rows]
