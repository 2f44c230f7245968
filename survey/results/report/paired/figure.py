"""The plot of each reader's change."""

from functools import partial
from string import ascii_lowercase

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from scoring.rules.metrics import ALARM_RATE, REACTION
from scoring.stats.differences import AREAS
from survey.results.captions import METRIC_LABELS
from survey.results.paired.comparison import Comparison
from survey.results.report.blocks import FigureBlock
from survey.results.report.paired.differences import NOBODY
from survey.results.report.paired.words import condition_names
from survey.results.report.style import series, sheet

NOTE = (
    "On the left, a line joins each reader's two values, and the black line joins the means. On the right, each "
    "reader's change is a stem, in order of size, and the dashed line is the mean."
)
# The axes of a value and of its change, where they are not in percent.
AXES = dict.fromkeys(AREAS, ("Area", "Change")) | {
    ALARM_RATE: ("A minute", "Change"),
    REACTION: ("Seconds", "Change (s)"),
}


def block(comparison: Comparison) -> FigureBlock:
    drawing = partial(_changes, comparison) if comparison.primary else None
    return FigureBlock("figure-reader-changes", "Each reader's change", drawing, NOTE, NOBODY)


def _changes(comparison: Comparison) -> Figure:
    rows, groups, letters = len(comparison.primary), series(comparison.groups), iter(ascii_lowercase)
    figure = sheet(0.4 + 1.9 * rows)
    panels = figure.subplots(rows, 2, squeeze=False, width_ratios=(1, 2.2))
    for (pairs, ranked), name in zip(panels, comparison.primary, strict=True):
        metric, label = comparison.metrics[name], METRIC_LABELS[name]
        level, moved_by = AXES.get(name, ("%", "Change (points)"))
        known = ~np.isnan(change := metric.change)
        place, count = np.argsort(np.argsort(change, kind="stable")), known.sum()
        room = 220 / count  # For each reader, in points.
        for members, style in groups:
            own = members & known
            # One line with gaps draws far sooner than a line for each reader.
            ends = np.column_stack([metric.a.values[own], metric.b.values[own], np.full(own.sum(), np.nan)])
            pairs.plot(
                np.tile([0, 1, np.nan], own.sum()), ends.ravel(), color=style["color"], alpha=0.6, lw=0.7
            )
            ranked.vlines(place[own], 0, change[own], style["color"], linewidth=min(room, 1.5))
            ranked.plot(place[own], change[own], linestyle="", markersize=np.clip(room, 2, 5), **style)
        pairs.plot([0, 1], metric.means(comparison.everyone), "o-", color="black", linewidth=2, markersize=4)
        pairs.set(xlim=(-0.25, 1.25), ylabel=level)
        pairs.set_title(f"{next(letters)}  {label.short if name in (*AREAS, REACTION) else label.name}")
        pairs.set_xticks([0, 1], condition_names(comparison))
        ranked.axhline(0, color="#555", linewidth=0.6)
        ranked.axhline(change[known].mean(), color="black", linestyle="--")
        moved = np.sign(change[known].round(9))
        higher, same, lower = (np.count_nonzero(moved == sign) for sign in (1, 0, -1))
        ranked.set_title(f"{next(letters)}  {lower} lower, {same} the same, {higher} higher")
        ranked.set(xlim=(-1, count), ylabel=moved_by)
        ranked.xaxis.set_major_locator(NullLocator())
        ranked.spines.bottom.set_visible(False)
    legend = figure.legend(*panels[0, 1].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    for handle in legend.get_lines():
        handle.set_markersize(5)
    return figure
