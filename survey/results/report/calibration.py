"""The page on calibration: click error by device and frame size."""

import math
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from scoring.rules.tolerance import CARELESS_RATIO, MIN_RUNS
from scoring.stats.levels import SIGNIFICANCE_LEVEL
from scoring.stats.permutation import holm
from survey.results.analysis import Analysis
from survey.results.exports import calibration, sheets
from survey.results.report import figures
from survey.results.report.blocks import Block, Cell, FigureBlock, TableBlock, worded_p


def _from_the_paper(records: list[dict[str, Any]], shown: str) -> TableBlock:
    rows = [[row["device"].title(), f"{row['width']}×{row['height']}", row["used"]] for row in records]
    note = (
        f"In {shown} pixels. Calibration was turned off, so these are the errors in Table 1 of the ClinExpPICCOLO "
        f"paper. The tolerance is that of the reader's device, scaled to the {shown}'s width."
    )
    header = ("Device", f"{shown.title()} size", "Error used")
    return TableBlock("Table 1", f"Click error by device and {shown} size", header, rows, note, 2)


def blocks(analysis: Analysis) -> list[Block]:
    records = sheets.records(calibration.errors(analysis))
    # Calibration shows still pictures, also in a study of clips.
    shown = "picture" if analysis.facts.study.has_clips else "frame"
    if not analysis.facts.study.calibrates:
        return [_from_the_paper(records, shown)]
    adjusted = holm(np.array([row["p_shift"] for row in records], float)).tolist()
    rows = []
    for row, p in zip(records, adjusted, strict=True):
        shift = "Too few runs" if math.isnan(p) else "Yes" if p < SIGNIFICANCE_LEVEL else "None found"
        source = "this study" if row["source"] == "study" else "the paper"
        used = Cell(row["used"], below=source, more={"source": source})
        runs = (row["runs"], row["left_out"], row["excluded"])
        measured = (*runs, row["slips"], row["measured"], used, row["dx"], row["dy"])
        below = "" if math.isnan(p) else f"p {worded_p(p)}"
        verdict = Cell(shift, below=below, strong=p < SIGNIFICANCE_LEVEL, more={"Holm-adjusted p": p})
        rows.append([row["device"].title(), f"{row['width']}×{row['height']}", *measured, verdict])
    blank = Cell(None, "")
    for small, large in zip(records[::2], records[1::2], strict=True):
        means = [
            fmean((small[name], large[name])) if small[name] is not None else None
            for name in ("measured", "used")
        ]
        slips = small["slips"] + large["slips"]
        rows.append([small["device"].title(), "Both", *[blank] * 3, slips, *means, *[blank] * 3])
    header = (
        "Device",
        f"{shown.title()} size",
        "Runs used",
        "Left out",
        "Excluded",
        "Slips",
        "Mean error",
        "Error used",
        "Mean dx",
        "Mean dy",
        "Systematic shift",
    )
    note = (
        f"In {shown} pixels; dx is to the right and dy downwards. Left out: runs with an error over "
        f"{CARELESS_RATIO} times the median run's. Excluded: by the researchers, or with their reading. "
        f"With fewer than {MIN_RUNS} runs left, the error used is the "
        "one in Table 1 of the ClinExpPICCOLO paper. A shift is tested by t tests on the runs' mean dx and dy, "
        "adjusted for the two axes and, by Holm's method, for the rows."
    )
    scatter = FigureBlock(
        "figure-1-calibration",
        "Where calibration clicks landed",
        partial(figures.offsets, analysis) if analysis.facts.runs else None,
        "Each dot is a click, relative to its cross. The circle is the error used as tolerance, and the "
        "diamond the mean offset. Only the runs used are shown, without slips. The panels' scales differ.",
        "This figure appears once the study has a calibration run.",
    )
    return [
        TableBlock("Table 1", f"Click error by device and {shown} size", header, rows, note, 2),
        scatter,
    ]
