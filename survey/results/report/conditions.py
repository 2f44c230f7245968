"""The conditions of the readings: calibration, time and clicks."""

import math
from statistics import fmean

import numpy as np

from scoring.calibration import MIN_RUNS
from scoring.permutation import holm
from survey.results.analysis import Analysis
from survey.results.exports import sheets
from survey.results.report import figures
from survey.results.report.blocks import Block, Cell, Figure, Table, worded_p


def calibration_blocks(analysis: Analysis) -> list[Block]:
    records = sheets.records(sheets.calibration(analysis))
    adjusted = holm(np.array([row["p_shift"] for row in records], float)).tolist()
    rows = []
    for row, p in zip(records, adjusted, strict=True):
        shift = "Too few runs" if math.isnan(p) else "Yes" if p < 0.05 else "None found"
        used = Cell(row["used"], below="this study" if row["source"] == "study" else "the paper")
        measured = (row["runs"], row["slips"], row["measured"], used, row["dx"], row["dy"])
        verdict = Cell(shift, below="" if math.isnan(p) else f"p {worded_p(p)}", strong=p < 0.05)
        rows.append([row["device"].title(), f"{row['width']}×{row['height']}", *measured, verdict])
    blank = Cell(None, "")
    for small, large in zip(records[::2], records[1::2], strict=True):
        means = [
            fmean((small[name], large[name])) if small[name] is not None else None
            for name in ("measured", "used")
        ]
        slips = small["slips"] + large["slips"]
        rows.append([small["device"].title(), "Both", small["runs"], slips, *means, blank, blank, blank])
    header = (
        "Device",
        "Frame size",
        "Runs",
        "Slips",
        "Mean error",
        "Error used",
        "Mean dx",
        "Mean dy",
        "Systematic shift",
    )
    note = (
        f"In frame pixels; dx is to the right and dy downwards. With fewer than {MIN_RUNS} runs, the error used is the "
        "one in Table 1 of the ClinExpPICCOLO paper. A shift is tested by t tests on the runs' mean dx and dy, "
        "adjusted for the two axes and, by Holm's method, for the rows."
    )
    scatter = Figure(
        "figure-1-calibration",
        "Figure 1. Where calibration clicks landed",
        figures.offsets(analysis) if analysis.facts.runs else None,
        "Each dot is a click, relative to its cross. The circle is the error used as tolerance, and the "
        "diamond the mean offset. Slips are left out. The panels' scales differ.",
        "This figure appears once the study has a calibration run.",
    )
    return [Table("Table 1", "Table 1. Click error by device and frame size", header, rows, note, 2), scatter]


def timing_blocks(analysis: Analysis) -> list[Block]:
    timed = (~np.isnan(analysis.facts.seconds[analysis.included])).any()
    return [
        Figure(
            "figure-6-time",
            "Figure 6. Time by frame and by position",
            figures.times(analysis) if timed else None,
            "Mean visible time. Position is a frame's place in each reader's own random order. "
            "Frames are numbered as in the gallery.",
            "This figure appears once a reading with times is complete.",
        ),
        Figure(
            "figure-7-clicks",
            "Figure 7. Clicks and time against the ideal number of clicks",
            figures.clicks(analysis) if analysis.included.any() else None,
            "The ideal is one click for each lesion. Clicks are the points left when a frame ended. "
            "Below, marks are means over readers, and bars one standard deviation between readers.",
        ),
    ]
