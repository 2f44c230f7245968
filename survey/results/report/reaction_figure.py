"""The curves of the share of lesions found, against the time since they appeared."""

import math
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scoring.rules.clips.reactions import HORIZON_SECONDS
from scoring.stats.levels import CONFIDENCE_LEVEL
from scoring.stats.reaction_times import Curve
from survey.results.reaction_times import ReactionTimes
from survey.results.report import style
from survey.results.report.blocks import FigureBlock
from survey.results.report.paired.words import condition_names
from survey.results.study_analysis import StudyAnalysis

Line = tuple[Curve, dict[str, Any]]
NOTE = (
    "A curve ends at the sensitivity, since a miss is never found, and passes the dotted line at the median. Below "
    f"are its {CONFIDENCE_LEVEL} intervals at each time, where it has any: dark for new readers of these clips, and "
    "light for new cases too."
)
ACROSS, LOG_TICKS = 4, (0, 2, 5, 10, 20, 50, 100)
DASHES = ("--", "-.", ":")


def by_group(found: ReactionTimes) -> FigureBlock:
    groups = [name for name, members in found.analysis.groups.items() if members.any()]
    looks = [look for _, look in style.series(found.analysis.groups)]
    lines = [(found.groups[name].curve, look) for name, look in zip(groups, looks, strict=True)]
    for index, (name, one) in enumerate(found.models.items()):
        colour = style.DEVICE_COLOURS[::-1][index % len(style.DEVICE_COLOURS)]
        lines.append(
            (one.curve, {"color": colour, "linestyle": DASHES[index % 3], "label": style.short(name)})
        )
    title = f"Lesions found over time, by {found.analysis.factor.lower()}{' and model' * bool(found.models)}"
    return _block(
        "figure-reaction-times", title, lines, " On these clips a model's is exact." * bool(found.models)
    )


def by_condition(study: StudyAnalysis) -> FigureBlock:
    comparison, each = study.comparison, list(study.reaction_times.values())
    times, lines = max((one.times for one in each), key=np.max), []
    looks = style.series(dict.fromkeys(condition_names(comparison), comparison.everyone), devices=True)
    for one, rows, name, (_, look) in zip(
        each, comparison.rows, condition_names(comparison), looks, strict=True
    ):
        curve = Curve.of(one.analysis.facts.frame_set, one.analysis.reactions.seconds[rows], times)
        lines.append((curve, look | {"label": f"{name} (n = {len(rows)})"}))
    note = " These are the readers included in both conditions."
    return _block("figure-reaction-conditions", "Lesions found over time, by condition", lines, note)


def _block(key: str, title: str, lines: list[Line], note: str) -> FigureBlock:
    if lines[0][0].times[-1] > 2 * HORIZON_SECONDS:
        note += f" Past {HORIZON_SECONDS:g} s, time is on a log scale."
    return FigureBlock(key, title, partial(_draw, lines), NOTE + note)


def _draw(lines: list[Line]) -> Figure:
    """Bands that overlap cannot be told apart, so each curve has a panel of its own for them."""
    banded = [
        (curve, look) for curve, look in lines if curve.shares[0].bounds(True) or curve.shares[0].bounds()
    ]
    across = min(max(len(banded), 2), ACROSS)
    rows = math.ceil(len(banded) / across)
    figure = style.sheet(2.7 + 1.5 * rows)
    grid = figure.add_gridspec(1 + rows, across, height_ratios=[2, *[1] * rows])
    together = figure.add_subplot(grid[0, :])
    for curve, look in lines:
        _curve(together, curve, look)
    _scales(together, lines[0][0].times[-1])
    together.set(xlabel="Seconds since the lesion appeared", ylabel="Lesions found (%)")
    figure.legend(*together.get_legend_handles_labels(), loc="outside upper center", ncols=4)
    for index, (curve, look) in enumerate(banded):
        axes = figure.add_subplot(grid[1 + index // across, index % across])
        for on_set, alpha in ((False, 0.15), (True, 0.3)):
            if curve.shares[0].bounds(on_set):
                low, high = np.array([one.bounds(on_set) for one in curve.shares]).T
                axes.fill_between(curve.times, low, high, step="post", color=look["color"], alpha=alpha, lw=0)
        _curve(axes, curve, look | {"marker": ""})
        _scales(axes, curve.times[-1])
        axes.set_title(look["label"], size=7.5, weight="normal")
    return figure


def _curve(axes: Axes, curve: Curve, look: dict[str, Any]) -> None:
    shares = np.array([one.estimate for one in curve.shares])
    axes.step(curve.times, shares, where="post", linewidth=1.4, markevery=10, markersize=3.5, **look)


def _scales(axes: Axes, end: float) -> None:
    axes.axhline(50, color="#777", linewidth=0.6, linestyle=":")
    if end > 2 * HORIZON_SECONDS:
        # One late find must not squeeze the first seconds, which hold most of the curve.
        axes.set_xscale("symlog", linthresh=HORIZON_SECONDS)
        axes.set_xticks(LOG_TICKS, map(str, LOG_TICKS))
        axes.axvline(HORIZON_SECONDS, color="#bbb", linewidth=0.6)
    axes.set(xlim=(0, end), ylim=(0, 101), yticks=(0, 25, 50, 75, 100))
