"""Intervals and verdicts, as tables and figures. They need no database, so `evaluate` shows them too."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scoring.rules.frames import FrameSet
from scoring.rules.metrics import ALARM_RATE, point_metrics
from scoring.stats import froc
from scoring.stats.bootstrap import DRAWS, UNSEEN_ALARMS, worst_model_case
from scoring.stats.intervals import Bounds, Interval, Panel, no_cases
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results.captions import METRIC_LABELS, metric_labels
from survey.results.model_comparison import VERDICT_WORDS, ModelComparison
from survey.results.report import style
from survey.results.report.blocks import Cell, FigureBlock, TableBlock, worded, worded_end

SHOWN = ("sens", "spec")
INK = "#0b3d6b"
AT_FLOOR = "The readers' specificity was within the margin of 0, so a model's had to be shown to be higher."
BARS = ((True, "On these {}s", 11, "#7fa9cf"), (False, "On new cases", 1.2, INK))


def method(frames: FrameSet) -> str:
    """How the intervals are made, for a table's note."""
    return (
        f"Intervals are {CONFIDENCE_LEVEL}. On these {frames.noun}s, only the readers are a sample (a widened t "
        "interval). On new cases, the cases are too (a Bayesian bootstrap with one added worst case, in which a model "
        f"leaves {worst_model_case(frames)}), so few cases give a wide interval even where every answer was right."
    )


def methods_sentence(frames: FrameSet) -> str:
    """How the intervals are made, for a manuscript."""
    on_set = (
        f"{CONFIDENCE_LEVEL} intervals on these {frames.noun}s treat the readers as a sample (Student's t, "
        "with one added extreme reader)."
    )
    if not frames.cases_known:
        return f"{on_set} {no_cases(frames)}"
    readers = (
        f" Readers find nothing, and raise false alarms at {UNSEEN_ALARMS} times their usual rate or as on their "
        "worst case, if that is more, and one more a clip."
    )
    return (
        f"{on_set} Those on new cases treat the cases as a sample too, by a Bayesian bootstrap over cases "
        f"({DRAWS:,} draws) under an imprecise Dirichlet process prior, which adds one worst case. In "
        f"it, a model finds nothing and leaves {worst_model_case(frames)}.{readers if frames.timings else ''}"
    )


def worded_bounds(bounds: Bounds | None, decimals: int = 1) -> str:
    return " to ".join(worded_end(end, decimals) for end in bounds) if bounds else "no interval"


def interval_cell(one: Interval, decimals: int = 1, noun: str = "frame") -> Cell:
    below = "" if one.estimate is None else "no interval"
    on_new_cases = f"new cases: {worded_bounds(one.bounds(), decimals)}"
    if one.set_low is not None:
        below = f"these {noun}s: {worded_bounds(one.bounds(on_set=True), decimals)}\n{on_new_cases}"
    elif one.low is not None:
        below = on_new_cases
    more = {
        f"low on these {noun}s": one.set_low,
        f"high on these {noun}s": one.set_high,
        "low on new cases": one.low,
        "high on new cases": one.high,
    }
    return Cell(one.estimate, worded(one.estimate, decimals), below, more=more)


def interval_table(
    key: str, title: str, frames: FrameSet, columns: dict[str, dict[str, Interval]]
) -> TableBlock:
    metrics, labels = point_metrics(frames), metric_labels(frames.noun)
    rows = [
        [
            labels[name].name,
            *(
                interval_cell(own[name], 2 if name == ALARM_RATE else 1, frames.noun)
                for own in columns.values()
            ),
        ]
        for name in metrics
        if columns
    ]
    whys = dict.fromkeys(own[name].why for own in columns.values() for name in metrics if own[name].why)
    note = " ".join([method(frames), *(["Where there is none:", *whys] if whys else [])])
    return TableBlock(key, title, ("Metric", *columns), rows, note)


def verdict_table(comparisons: Sequence[ModelComparison], noun: str) -> TableBlock:
    def row(one: ModelComparison) -> list[object]:
        ranks = [
            Cell(one.verdict.percentiles[name], worded(one.verdict.percentiles[name], 0)) for name in SHOWN
        ]
        words = (VERDICT_WORDS[one.verdict.set_verdict], VERDICT_WORDS[one.verdict.verdict])
        return [one.name, *(Cell(word, strong=True) for word in words), one.sentence, *ranks]

    ranks = ("Percentile, sensitivity", "Percentile, specificity")
    header = ("Model", f"On these {noun}s", "On new cases", "In words", *ranks)
    note = "A percentile is the share of the reference group's readers that the model beats, counting ties as half."
    return TableBlock(
        "Verdicts", "Verdicts", header, [row(one) for one in comparisons], note, 4, "No model has been added."
    )


def difference_table(frames: FrameSet, comparisons: Sequence[ModelComparison], group: str) -> TableBlock:
    columns = {one.name: one.verdict.differences for one in comparisons}
    return interval_table("Model differences", f"Model minus the mean of {group}", frames, columns)


def forest(comparisons: Sequence[ModelComparison], group: str) -> FigureBlock:
    margin = comparisons[0].verdict.margin
    note = (
        f"Differences from the mean of {group}, with {CONFIDENCE_LEVEL} intervals. A model is non-inferior when both "
        f"its bars of a kind lie wholly to the right of the dashed margin at −{margin:g}, and inferior when one lies "
        "wholly in the shade."
    )
    if comparisons[0].verdict.at_floor:
        note += f" {AT_FLOOR}"
    if any(one.verdict.differences[name].set_low is None for one in comparisons for name in SHOWN):
        note += " An open square has no interval."
    return FigureBlock("figure-8-forest", "Forest plot", partial(_forest, comparisons), note)


def _forest(comparisons: Sequence[ModelComparison]) -> Figure:
    margin, noun = comparisons[0].verdict.margin, comparisons[0].verdict.frames.noun
    drawing = style.sheet(1.3 + 0.32 * len(comparisons))
    panels = drawing.subplots(1, 2, sharey=True)
    for axes, name in zip(panels, SHOWN, strict=True):
        _draw_differences(axes, [one.verdict.differences[name] for one in comparisons], margin, noun)
        axes.set(title=METRIC_LABELS[name].name, xlabel="Model minus readers (percentage points)")
        axes.set_yticks(range(len(comparisons)), [style.short(one.name) for one in comparisons])
    bars = {bar.get_label(): bar for axes in panels for bar in axes.get_legend_handles_labels()[0]}
    if bars:
        drawing.legend(bars.values(), bars, loc="outside upper center", ncols=2)
    return drawing


def _draw_differences(axes: Axes, intervals: Sequence[Interval], margin: float, noun: str) -> None:
    values = [0, -margin]
    for row, one in enumerate(intervals):
        for on_set, label, width, colour in BARS:
            if bounds := one.bounds(on_set):
                axes.plot(
                    bounds,
                    [row, row],
                    label=label.format(noun),
                    linewidth=width,
                    color=colour,
                    solid_capstyle="butt",
                )
                values += bounds
        if one.estimate is not None:
            face = "white" if one.set_low is None else INK
            axes.plot(one.estimate, row, "s", color=INK, markerfacecolor=face, markersize=3)
            values.append(one.estimate)
    room = 0.08 * np.ptp(values) + 2
    axes.axvspan(min(values) - room, -margin, color="#f1e4de", linewidth=0)
    axes.axvline(-margin, color="#D55E00", linestyle="--", zorder=1.5)
    axes.axvline(0, color="#777", linewidth=0.6, zorder=1.5)
    axes.set(xlim=(min(values) - room, max(values) + room), ylim=(len(intervals) - 0.4, -0.6))


def _froc(frames: FrameSet, groups: dict[str, Panel], comparisons: Sequence[ModelComparison]) -> Figure:
    drawing = style.sheet(3.1)
    axes, widest = drawing.subplots(), 0.1
    for panel, (_, look) in zip(
        [panel for panel in groups.values() if len(panel.tp)],
        style.series({name: np.ones(len(panel.tp), bool) for name, panel in groups.items()}),
        strict=True,
    ):
        xy = froc.operating_points(frames, panel)
        dots = {"color": look["color"], "alpha": 0.45, "markeredgewidth": 0, "rasterized": len(xy) > 1000}
        axes.plot(*xy.T, look["marker"], markersize=3.5, **dots)
        axes.plot(*xy.mean(0), linestyle="", markersize=8, markeredgecolor="black", zorder=4, **look)
        widest = max(widest, xy[:, 0].max())
    for index, one in enumerate(comparisons):
        colour, xy = style.DEVICE_COLOURS[::-1][index % 4], froc.operating_points(frames, one.panel)[0]
        axes.plot(*one.curve.T, color=colour, linewidth=1.3)
        look = {
            "markersize": 9,
            "color": colour,
            "markeredgecolor": "black",
            "markeredgewidth": 0.6,
            "clip_on": False,
        }
        axes.plot(*xy, "*XPh"[index % 4], label=style.short(one.name), zorder=5, **look)
        widest = max(widest, xy[0])
    rate = METRIC_LABELS[ALARM_RATE].name if frames.timings else "False positives per frame"
    axes.set(xlabel=rate, ylabel="Sensitivity (%)", xlim=(0, 1.5 * widest), ylim=(0, 102))
    drawing.legend(loc="outside right center")
    return drawing


def froc_figure(
    frames: FrameSet, groups: dict[str, Panel], comparisons: Sequence[ModelComparison]
) -> FigureBlock:
    note = (
        "Small marks are readers, and large ones their group's mean. A model's mark is at its declared threshold, "
        "which alone decides the verdicts; for soft maps and scored boxes, its line runs through other thresholds. "
        "The line can double back, where a map's regions split or merge."
    )
    if frames.timings:
        note += " At most one false alarm is counted each second, so the rate levels off near 60 a minute."
    drawing = partial(_froc, frames, groups, comparisons) if frames.lesions.any() else None
    return FigureBlock(
        "figure-9-froc", "FROC", drawing, note, "Without lesions there is no sensitivity to draw."
    )
