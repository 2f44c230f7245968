"""The page on time and clicks, by frame and by position, and on fatigue."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from survey.readings.models import Trial
from survey.results.analysis import Analysis
from survey.results.exports.raw import stored_trials
from survey.results.protocol import own_order
from survey.results.report import fatigue, figures
from survey.results.report.blocks import Block, Cell, FigureBlock, TableBlock
from survey.site.text import plural

# The wait is IDLE_MS of the reader's script.
UNTIMED = "No time limit was set here. A frame was covered, and its time stopped, after two minutes without any input."


def _position_note(analysis: Analysis, ordered: NDArray[np.bool_]) -> str:
    if not ordered.any():
        return "Time by position is not shown: no reader is known to have had an order of their own."
    note = "Position is a frame's place in the order in which each reader saw them."
    if others := int((analysis.included & ~ordered).sum()):
        note += (
            f" Those panels leave out {plural(others, 'imported reading')} with no known order of their own."
        )
    return note


def blocks(analysis: Analysis) -> list[Block]:
    condition = analysis.facts.condition
    asks = condition.rating or condition.diagnoses
    # A clip takes its own length whoever reads it, and a reader may rightly mark one lesion many times.
    on_frames = not analysis.facts.study.has_clips
    return [
        *([_times(analysis)] if on_frames else []),
        *([_clicks(analysis)] if on_frames and condition.takes_points else []),
        *fatigue.blocks(analysis),
        *([_question_times(analysis)] if asks else []),
    ]


def _times(analysis: Analysis) -> FigureBlock:
    timed = ~np.isnan(analysis.facts.seconds).all(1) & analysis.included
    ordered = own_order(analysis)
    numbering = "the gallery" if analysis.facts.condition.takes_points else "per_frame.csv"
    untimed = "" if analysis.facts.condition.timed else f" {UNTIMED}"
    return FigureBlock(
        "figure-6-time",
        f"Time by frame{' and by position' if ordered.any() else ''}",
        partial(figures.times, analysis, ordered) if timed.any() else None,
        f"Mean visible time.{untimed} Frames are numbered as in {numbering}. {_position_note(analysis, ordered)}",
        "This figure appears once a reading with times is complete.",
    )


def _clicks(analysis: Analysis) -> FigureBlock:
    return FigureBlock(
        "figure-7-clicks",
        "Clicks and time against the ideal number of clicks",
        partial(figures.clicks, analysis) if analysis.included.any() else None,
        "The ideal is one click for each lesion. Clicks are the points left when a frame ended. "
        "Below, marks are means over readers, and bars one standard deviation between readers.",
    )


def _question_times(analysis: Analysis) -> TableBlock:
    given: dict[str, list[tuple[int, float]]] = {question: [] for question in Trial.Question.values}
    for row, _, answers in stored_trials(analysis.facts, "answers", skip_empty=True):
        for one in answers:
            if one["value"] is not None and "ms" in one:
                given[one["question"]].append((row, one["ms"] / 1000))
    times = {question.title(): np.array(own).T for question, own in given.items() if own}

    def cell(readers: NDArray[np.float64], seconds: NDArray[np.float64], members: NDArray[np.bool_]) -> Cell:
        own = seconds[members[readers.astype(int)]]
        median = float(np.median(own)) if own.size else None
        return Cell(median, below=plural(own.size, "answer"), more={"answers": own.size})

    rows = [
        (name, *(cell(readers, seconds, members) for readers, seconds in times.values()))
        for name, members in [*analysis.groups.items(), ("All", analysis.included)]
        if times
    ]
    covered = f"The {analysis.facts.noun} is covered meanwhile."
    note = (
        f"Medians over answers, in seconds. {covered}"
        + " Time-outs are left out." * analysis.facts.condition.timed
    )
    empty = "This table fills once a reader has answered here. Imported answers have no times."
    header = (analysis.factor, *times)
    return TableBlock("Time on questions", "Time on the questions", header, rows, note, empty=empty)
