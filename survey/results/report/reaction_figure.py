"""The curves of the share of lesions found, against the time since they appeared."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from scoring.stats.levels import CONFIDENCE_LEVEL
from scoring.stats.reaction_times import Curve
from survey.results.reaction_times import ReactionTimes
from survey.results.report import style
from survey.results.report.blocks import FigureBlock
from survey.results.report.paired.words import condition_names
from survey.results.study_analysis import StudyAnalysis

Line = tuple[Curve, dict[str, Any]]
CLAIMS = {True: "a  For new readers of these clips", False: "b  For new readers of new cases"}
NOTE = (
    "A curve ends at the sensitivity, since a miss is never found, and passes the dotted line at the median. "
    f"Shading gives {CONFIDENCE_LEVEL} intervals at each time. Curves that overlap in it may still differ: see the "
    "table of differences."
)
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
    note = NOTE + " A model's curve on these clips is exact." * bool(found.models)
    return FigureBlock("figure-reaction-times", title, _draw(lines), note)


def by_condition(study: StudyAnalysis) -> FigureBlock:
    comparison, each = study.comparison, list(study.reaction_times.values())
    times, lines = max((one.times for one in each), key=np.max), []
    looks = style.series(dict.fromkeys(condition_names(comparison), comparison.everyone), devices=True)
    for one, rows, name, (_, look) in zip(
        each, comparison.rows, condition_names(comparison), looks, strict=True
    ):
        curve = Curve.of(one.analysis.facts.frame_set, one.analysis.reactions.seconds[rows], times)
        lines.append((curve, look | {"label": f"{name} (n = {len(rows)})"}))
    note = f"Of the readers included in both conditions. {NOTE}"
    return FigureBlock(
        "figure-reaction-conditions", "Lesions found over time, by condition", _draw(lines), note
    )


def _draw(lines: list[Line]) -> Figure:
    on_cases = any(curve.shares[0].bounds() for curve, _ in lines)
    claims = list(CLAIMS) if on_cases else [True]
    figure = style.sheet(3.2)
    panels = figure.subplots(1, len(claims), sharey=True, squeeze=False)[0]
    for axes, on_set in zip(panels, claims, strict=True):
        axes.axhline(50, color="#777", linewidth=0.6, linestyle=":")
        for curve, look in lines:
            shares = [one.estimate for one in curve.shares]
            axes.step(curve.times, shares, where="post", linewidth=1.4, markevery=10, markersize=3.5, **look)
            if curve.shares[0].bounds(on_set):
                low, high = np.array([one.bounds(on_set) for one in curve.shares]).T
                axes.fill_between(curve.times, low, high, step="post", color=look["color"], alpha=0.13, lw=0)
        axes.set(xlabel="Seconds since the lesion appeared", xlim=(0, lines[0][0].times[-1]), ylim=(0, 101))
        axes.set_title(CLAIMS[on_set] if on_cases else "")
    panels[0].set_ylabel("Lesions found (%)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure
