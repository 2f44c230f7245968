"""The answer's figure: a panel for each endpoint, narrow enough to read on a phone."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from scoring.stats.intervals import Interval
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results.report import lettering, procedure, style
from survey.results.report.answer import words
from survey.results.report.answer.estimates import Estimates
from survey.results.report.blocks import FigureBlock
from survey.results.report.paired.words import UNITS
from survey.results.report.verdicts import BARS, INK

KEY = "figure-answer"
MOST_GROUPS, MOST_MODELS = 8, 6
SIZE = 9
NAME_INCHES = 1.25
MODEL_COLOUR = "#b34700"


class Row(NamedTuple):
    label: str
    interval: Interval
    text: str
    is_model: bool = False
    is_reference: bool = False


class Panel(NamedTuple):
    """`line` is where a dashed line stands, if anywhere."""

    title: str
    rows: Sequence[Row]
    line: float | None
    axis: str = ""


def block(estimates: Estimates, intervals: dict[str, Interval]) -> FigureBlock:
    study, noun = estimates.study, estimates.study.uses.noun
    if study.is_paired:
        title = "Change between the conditions"
        panels = [_change(estimates, name, one) for name, one in intervals.items()]
        note = "The readers' mean change. The dashed line is no change."
    else:
        title = f"Results by {estimates.first.factor.lower()}"
        panels = [_levels(estimates, name) for name in estimates.metrics]
        note = _note(estimates, panels)
    rows = [row for panel in panels for row in panel.rows]
    if any(row.interval.bounds(on_set=True) for row in rows):
        note += f" Bars are {CONFIDENCE_LEVEL} intervals for new readers."
    if any(not (row.is_model or row.interval.bounds(on_set=True)) for row in rows):
        note += f" An open circle has no interval on these {noun}s."
    note += lettering.missing_font(row.label for row in rows)
    empty = f"This figure appears once a reader has finished{' both conditions' * study.is_paired}."
    return FigureBlock(KEY, title, partial(_draw, panels, noun) if panels else None, note, empty, narrow=True)


def _shown_groups(estimates: Estimates) -> list[str]:
    """The reference group and the largest others, in their usual order."""
    sizes = {name: members.sum() for name, members in estimates.groups.items() if name is not None}
    kept = sorted(sizes, key=lambda name: (name != estimates.quoted, -sizes[name]))[:MOST_GROUPS]
    return [name for name in sizes if name in kept]


def _note(estimates: Estimates, panels: list[Panel]) -> str:
    note = "Circles are the groups' means"
    note += ", and diamonds the models." if any(row.is_model for one in panels for row in one.rows) else "."
    note += " The dashed line is the reference group's mean." * (estimates.quoted is not None)
    if len(estimates.groups) - 1 > MOST_GROUPS:
        note += f" The tables also have the {len(estimates.groups) - 1 - MOST_GROUPS} smaller groups."
    if len(estimates.first.judged_models) > MOST_MODELS:
        note += f" Only the first {MOST_MODELS} models are drawn."
    return note


def _label(name: str, after: str = "") -> str:
    lines = lettering.wrapped(name, NAME_INCHES, SIZE, most=2)
    if after and lettering.width(lines[-1] + after, SIZE) > NAME_INCHES:
        return "\n".join([*lines, after.strip()])
    return "\n".join(lines) + after


def _levels(estimates: Estimates, metric: str) -> Panel:
    rows, line = [], None
    for name in _shown_groups(estimates):
        one, is_reference = estimates.of_group(name, metric), name == estimates.quoted
        if one.estimate is not None:
            label = _label(name, f" (n = {estimates.groups[name].sum()})")
            rows.append(Row(label, one, words.value(metric, one.estimate), is_reference=is_reference))
            line = one.estimate if is_reference else line
    drawn = [one.model.name for one in estimates.first.models[:MOST_MODELS]]
    for name, value in estimates.of_models(metric).items():
        if name in drawn:
            rows.append(Row(_label(name), Interval(value), words.value(metric, value), is_model=True))
    return Panel(words.heading(metric), rows, line)


def _change(estimates: Estimates, metric: str, one: Interval) -> Panel:
    comparison = estimates.study.comparison
    a, b = (words.value(metric, mean) for mean in comparison.metrics[metric].means(comparison.everyone))
    name = words.heading(metric)
    row = Row("", one, words.change(metric, one.estimate or 0.0).removesuffix(" points"))
    unit = UNITS.get(metric, "points").strip()
    axis = f"Change {procedure.when(comparison.b)}" + f" ({unit})" * bool(unit)
    return Panel(f"{name}: {a} → {b}", [row], 0, axis)


def _draw(panels: list[Panel], noun: str) -> Figure:
    # A row is as high as its label.
    heights = [[0.11 + 0.15 * (1 + row.label.count("\n")) for row in one.rows] for one in panels]
    around = 0.85 if panels[0].axis else 0.6
    figure = style.sheet(0.35 + sum(sum(own) + around for own in heights), style.NARROW_INCHES)
    grid = figure.subplots(len(panels), squeeze=False, height_ratios=[sum(own) for own in heights])[:, 0]
    for axes, panel, own in zip(grid, panels, heights, strict=True):
        _draw_panel(axes, panel, np.cumsum(own) - np.divide(own, 2), noun)
        axes.set_ylim(sum(own), 0)
    if bars := {bar.get_label(): bar for axes in grid for bar in axes.get_legend_handles_labels()[0]}:
        figure.legend(bars.values(), bars, loc="outside upper center", ncols=2, fontsize=SIZE)
    return figure


def _draw_panel(axes: Axes, panel: Panel, places: Sequence[float], noun: str) -> None:
    for row, y in zip(panel.rows, places, strict=True):
        for on_set, label, width, colour in BARS:
            if bounds := row.interval.bounds(on_set):
                axes.plot(
                    bounds, [y, y], label=label.format(noun), lw=width, color=colour, solid_capstyle="butt"
                )
        colour = MODEL_COLOUR if row.is_model else INK
        face = colour if row.is_model or row.interval.bounds(on_set=True) else "white"
        marker = "D" if row.is_model else "o"
        axes.plot(row.interval.estimate or 0, y, marker, color=colour, markerfacecolor=face, markersize=4.5)
        axes.annotate(
            row.text,
            (1, y),
            (5, 0),
            axes.get_yaxis_transform(),
            "offset points",
            va="center",
            size=SIZE,
            weight="bold" if row.is_reference else "normal",
        )
    if panel.line is not None:
        axes.axvline(panel.line, color="#555", linestyle="--", linewidth=0.8, zorder=1.5)
    axes.set_yticks(places, [row.label for row in panel.rows])
    axes.tick_params(labelsize=SIZE)
    axes.tick_params("y", length=0)
    axes.spines.left.set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.margins(x=0.06)
    axes.set_title(panel.title, size=SIZE + 0.5)
    axes.set_xlabel(panel.axis, size=SIZE)
