"""The plot of performance by position and by hour."""

from string import ascii_lowercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scoring.stats.fatigue import Estimate
from survey.results.fatigue import HOURS, Fatigue
from survey.results.report.fatigue_words import WORDS
from survey.results.report.style import WIDTH_INCHES

INK, ROW_INCHES = "#0b3d6b", 1.9


def span(ends: tuple[int, int]) -> str:
    return "–".join(map(str, dict.fromkeys(ends)))


def draw(found: Fatigue) -> Figure:
    hours = [f"{span(HOURS[band])}\nn = {own.sum()}" for band, own in found.bands.items()]
    views = [
        (found.by_part, list(map(span, found.parts)), "Position in the round", "-"),
        (found.by_hour, hours, "Local hour", ""),
    ]
    views = [view for view in views if view[0]]
    names = list(views[-1][0])
    # No label is a user's, so fixed margins fit. A layout engine would double the time to draw it.
    height = ROW_INCHES * len(views) + 0.2
    figure, letters = Figure((WIDTH_INCHES, height)), iter(ascii_lowercase)
    margins = {
        "left": 0.06,
        "right": 0.98,
        "top": 1 - 0.25 / height,
        "bottom": (0.7 if hours else 0.55) / height,
    }
    spaces = {"wspace": 0.28, "hspace": 0.6}
    panels = figure.subplots(
        len(views), len(names), sharey="col", squeeze=False, gridspec_kw=margins | spaces
    )
    for row, (estimates, ticks, label, line) in zip(panels, views, strict=True):
        for axes, name in zip(row, names, strict=True):
            _points(axes, estimates.get(name, []), line)
            axes.set_title(f"{next(letters)}  {WORDS[name].title}", y=1)
            axes.set(xlabel=label, xlim=(-0.5, len(ticks) - 0.5))
            axes.set_xticks(range(len(ticks)), ticks, size=7 if len(names) < 4 else 6)
            axes.locator_params("y", nbins=4)
    return figure


def _points(axes: Axes, estimates: list[Estimate], line: str) -> None:
    value, low, high = np.array([(one.value, one.low, one.high) for one in estimates]).reshape(-1, 3).T
    across = np.arange(len(value))
    axes.vlines(across, low, high, INK, linewidth=1.1)
    axes.plot(across, value, marker="o", markersize=4, linestyle=line, color=INK)
