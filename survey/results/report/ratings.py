"""The page on ratings: ROC and wAFROC curves, and the areas under them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from survey.results.answer_estimates import Area, Areas
from survey.results.captions import METRIC_LABELS
from survey.results.report import style
from survey.results.report.answer_tables import METHOD, PAIRED, group_label, interval_note, shown_groups
from survey.results.report.blocks import Block, Cell, FigureBlock, TableBlock
from survey.results.report.verdicts import interval_cell, worded_bounds
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import first_few, reworded

MEANINGS = {
    "auc": "AUC is the chance that a frame with a lesion is rated above one without, wherever the points lie.",
    "wafroc": "wAFROC is the chance that a lesion is found and rated above every point on a lesion-free frame.",
}
AXES = {
    "auc": ("ROC", "True positive fraction (sensitivity)"),
    "wafroc": ("wAFROC", "Weighted lesion localisation fraction"),
}
STANDARD = (
    "Standard is the Obuchowski-Rockette interval for new readers and cases, as MRMC packages give it. It is usually "
    "narrower, and lies above the truth too often where an area is near 1."
)
MODEL_DASHES = ((1, 1.2), (6, 1.5, 1, 1.5), (6, 1.5, 1, 1.5, 1, 1.5), (9, 3))


def blocks(study: StudyAnalysis) -> list[Block]:
    readers = [one for one in study.areas if one.model is None]
    rows = [
        one for group in shown_groups(one.group for one in readers) for one in readers if one.group == group
    ]
    rows += [one for one in study.areas if one.model is not None]
    metrics, lesions = _metrics(study), study.first.facts.frame_set.lesions
    noun, empty = study.uses.noun, "This appears once a reading with ratings is complete."
    if lesions.all() or not lesions.any():
        empty = f"Curves need {noun}s with a lesion and {noun}s without. This study has only one kind."
    note = (
        "Each curve is its readers' mean height at every false positive fraction, so its area is their mean area. "
        "A straight stretch joins tied ratings; the last one, what was never rated."
    )
    drawing = partial(_curves, study, rows, metrics) if rows else None
    return [
        _table(study, rows, metrics, empty),
        FigureBlock(
            "figure-roc", " and ".join(AXES[name][0] for name in metrics) + " curves", drawing, note, empty
        ),
    ]


def sentences(study: StudyAnalysis) -> Iterator[str]:
    noun = study.uses.noun
    yield (
        f"AUC is the empirical area under the ROC curve of each {noun}'s highest rating, with unrated {noun}s lowest "
        "and ties counted as half."
    )
    if "wafroc" in _metrics(study):
        yield f"In the wAFROC area, each {noun} with lesions has one weight, which its lesions share equally."
        if study.uses.clips:
            yield "Every point's rating counted, also where several false points made one alarm."
    yield f"Areas are means over readers. {reworded(METHOD, noun)}"
    if _has_standard(study):
        yield "Standard Obuchowski-Rockette intervals, with Hillis' degrees of freedom, are given beside them."


def _metrics(study: StudyAnalysis) -> list[str]:
    return [name for name in AXES if any(name in one.metrics_by_name for one in study.conditions)]


def _has_standard(study: StudyAnalysis) -> bool:
    return any(area.standard for one in study.areas for area in one.by_metric.values())


def _label(study: StudyAnalysis, one: Areas, shorten: Callable[[str], str] = str) -> str:
    if one.condition is None:
        return f"Model: {shorten(str(one.model))}"
    condition = f", {one.condition.get_name_display()}" if study.is_paired else ""
    return shorten(group_label(one.group)) + condition


def _cell(area: Area, noun: str) -> Cell:
    cell = interval_cell(area.interval, 3, noun)
    if not area.standard:
        return cell
    lines = [cell.below] * bool(area.interval.bounds()) + [f"standard: {worded_bounds(area.standard, 3)}"]
    more = dict(zip(("standard low", "standard high"), area.standard, strict=True))
    return replace(cell, below="\n".join(lines), more={**cell.more, **more})


def _table(study: StudyAnalysis, rows: list[Areas], metrics: list[str], empty: str) -> TableBlock:
    def row(one: Areas) -> list[Any]:
        own = (
            _cell(area, study.uses.noun) if (area := one.by_metric.get(name)) else None for name in metrics
        )
        return [_label(study, one), one.n or Cell(None, ""), *own]

    notes = [
        "Means over readers, from 0 to 1.",
        *(reworded(MEANINGS[name], study.uses.noun) for name in metrics),
        "Ties count half.",
        interval_note((area.interval for one in rows for area in one.by_metric.values()), study.uses.noun),
    ]
    notes += [STANDARD] * _has_standard(study) + [PAIRED] * study.is_paired
    if unscored := [one.model.name for one in study.first.models if one.ratings() is None]:
        notes.append(
            f"No scores are stored for {first_few(unscored)}. Add a model with its scores to give it a curve."
        )
    header = [study.first.factor, "n", *(METRIC_LABELS[name].short for name in metrics)]
    return TableBlock(
        "Area table", "Areas under the curves", header, [*map(row, rows)], " ".join(notes), empty=empty
    )


def _curves(study: StudyAnalysis, rows: list[Areas], metrics: list[str]) -> Figure:
    """A colour for each group, as in other figures. The first of two conditions is dashed, and models are black."""
    groups, lines = list[str | None](study.first.groups), []
    for one in rows:
        if one.condition:
            groups += [one.group] * (one.group not in groups)
            is_dashed = study.is_paired and one.condition == study.first.facts.condition
            look: dict[str, Any] = {
                "color": "#777"
                if one.group is None
                else style.COLOURS[groups.index(one.group) % len(style.COLOURS)],
                "linewidth": 2.2 if one.group is None else 1.2,
                "linestyle": "--" if is_dashed else "-",
                "label": f"{_label(study, one, style.short)} (n = {one.n})",
            }
            lines.append((one, look))
    for at, one in enumerate(one for one in rows if one.model is not None):
        label = _label(study, one, style.short)
        lines.append(
            (
                one,
                {
                    "color": "black",
                    "linewidth": 1.2,
                    "dashes": MODEL_DASHES[at % len(MODEL_DASHES)],
                    "label": label,
                },
            )
        )
    columns = 3 if len(metrics) > 1 else 1
    figure, handles = style.sheet(3.7 + (0.17 * -(-len(lines) // columns) if columns > 1 else 0.3)), {}
    for axes, name, letter in zip(
        figure.subplots(1, len(metrics), squeeze=False)[0], metrics, "ab", strict=False
    ):
        if name == "auc":
            axes.plot([0, 1], [0, 1], color="#ccc", linewidth=0.5)
        for at, (one, look) in enumerate(lines):
            if area := one.by_metric.get(name):
                (handles[at],) = axes.plot(*area.curve.T, clip_on=False, **look)
        title, height = AXES[name]
        axes.set(xlim=(0, 1), ylim=(0, 1), aspect=1, ylabel=height)
        axes.set(
            xlabel=f"False positive fraction, of lesion-free {study.uses.noun}s",
            title=f"{letter}  {title}" if columns > 1 else "",
        )
    place: Any = "outside upper center" if columns > 1 else "outside right upper"
    figure.legend(handles=list(handles.values()), loc=place, ncols=columns, handlelength=3)
    return figure
