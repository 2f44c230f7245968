"""Which files are exported, and what each column means."""

from collections.abc import Callable
from typing import NamedTuple

from scoring.rules.tolerance import CARELESS_RATIO, MIN_RUNS
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results.analysis import Analysis
from survey.results.captions import METRIC_LABELS
from survey.results.exports import calibration, late, raw, sheets
from survey.results.exports.sheets import Rows
from survey.results.number_words import number_in_words
from survey.results.report.reference_standard import SOURCES


class Export(NamedTuple):
    """`own` explains the columns that mean something else here than in MEANINGS."""

    rows: Callable[[Analysis], Rows]
    row_is: str
    own: dict[str, str] = {}
    in_workbook: bool = True


_MEANS = {name: f"Mean {name.upper()} per included reader" for name in ("tp", "tn", "fp", "fn")}

EXPORTS = {
    "groups": Export(sheets.groups, "a group, with the means of its included readers"),
    "readers": Export(sheets.readers, "a reading"),
    "answers": Export(raw.answers, "a question answered, or a choice ticked"),
    "comparisons": Export(sheets.comparisons, "a pair of groups and a metric"),
    "models": Export(sheets.models, "a model"),
    "intervals": Export(
        sheets.intervals,
        "a group's mean, or a model's difference from it, on a metric",
        {"metric": "The metric", "model": "If given, the row is this model minus the group's mean"},
    ),
    "calibration": Export(
        calibration.errors,
        "a device and frame size",
        {"source": "Where the error used comes from: study or paper"},
    ),
    # Not frames.csv, which an export into the source's folder would overwrite.
    "per_frame": Export(
        sheets.frames,
        "a frame",
        _MEANS | {"points": "Mean points per included reader", "seconds": "Mean seconds per included reader"},
    ),
    "lesions": Export(sheets.lesions, "a lesion", {"lesion": "The lesion's number in its frame"}),
    "spots": Export(sheets.spots, "a place that many readers marked wrongly"),
    "readings": Export(raw.readings, "a point, or a frame without one", in_workbook=False),
    "trials": Export(raw.trials, "a frame shown to a reader", in_workbook=False),
    "late_answers": Export(
        late.answers,
        "a point of a second look at a frame, or such a look without one. It is not scored",
        {"ended": "next, timeout, or unfinished if the reader left the frame partway"},
        in_workbook=False,
    ),
    "points": Export(raw.points, "a scored point of a reader or model", in_workbook=False),
    "clicks": Export(raw.clicks, "a click or take-back, replaced ones too", in_workbook=False),
    "calibration_clicks": Export(calibration.clicks, "a calibration click", in_workbook=False),
    "browsers": Export(raw.browsers, "a browser in which a reading was taken", in_workbook=False),
}

_CARELESS = f"over {number_in_words(CARELESS_RATIO)} times the median run's"
MEANINGS = {name: f"{label.name}: {label.meaning}" for name, label in METRIC_LABELS.items()} | {
    "a": "The first group",
    "action": "click, or undo for a take-back",
    "answer": "What the reader chose or wrote",
    "area": "Area in pixels",
    "at_seconds": "Visible time at which it happened",
    "away_seconds": "Time spent in interruptions",
    "b": "The second group",
    "browser": "The browser's user agent",
    "case": "The patient or video",
    "cases_needed": "About how many cases in all would settle an inconclusive verdict, given the same results",
    "cause": "The researcher's judgement",
    "counted": f"Whether the run counts at this size: false if its error is {_CARELESS}",
    "detections": "Points that the model's output gave",
    "device": "The device that the reader declared",
    "dice": "The mean Dice coefficient over the frame's pairs of experts; 1 for two empty masks",
    "difference": "Mean of a minus mean of b",
    "distance": "Pixels to the nearest lesion; 0 inside",
    "dx": "Offset from the cross in frame pixels, positive to the right",
    "dy": "Offset from the cross in frame pixels, positive downwards",
    "ended": "next, timeout, or unknown if imported",
    "error": "Pixels to the nearest cross",
    "estimate": "The mean, or the difference",
    "exact": "Whether every split was enumerated",
    "excluded": "Runs excluded by the researchers, or with their reading",
    "experience": "The group: the answer to the grouping question, which by default is experience",
    "experts": "Experts who outlined the frame",
    "factor": "experience (the groups) or device",
    "found": "Included readers who found it",
    "flags": "Signs of a careless reading. A flag alone excludes nobody",
    "frame": "The frame's name",
    "height": "Frame height in pixels",
    "high": f"The upper end of the {CONFIDENCE_LEVEL} interval for new readers of new cases",
    "hit": "Whether the point is within the tolerance of a lesion",
    "interruptions": "Each of: hidden, reopened, stalled, idle",
    "kind": "masks, soft maps, polygons, boxes or points",
    "language": "The language of the reader's pages",
    "left_out": f"Runs left out for an error {_CARELESS}",
    "lesion": "The number of the nearest lesion in its frame",
    "lesions": "Lesions in the frame",
    "low": f"The lower end of the {CONFIDENCE_LEVEL} interval for new readers of new cases",
    "maybe_seen": "Whether another browser may have shown the reader this frame before",
    "measured": "Mean click error in this study, in frame pixels",
    "metric": "The metric compared",
    "modality": "The imaging modality",
    "model": "The model's name",
    "models": "Models with a false point there",
    "n": "Included readers",
    "number": "The frame's number in the report",
    "order_known": "false if position only numbers the frames, because the order shown is not known",
    "outcome": "hit (averaged), slip or repeat",
    "outside": "Centroids that fell outside their own region",
    "p": "Two-sided permutation p",
    "p_holm": "p after Holm's adjustment over the factor's pairs on this metric",
    "p_shift": f"p for a mean offset other than 0; needs {number_in_words(MIN_RUNS)} runs",
    "pixel_ratio": "Device pixels per CSS pixel",
    "pointer": "The kind of pointer",
    "points": "False points there",
    "position": "The frame's place in the reader's order, from 1",
    "question": "The question's key",
    "rate": "Share of included readers who found it, in %",
    "reaches_baseline": "Whether sens, spec and acc all reach the reference group's means",
    "reader": "The reader's name",
    "readers": "Included readers with a false point there",
    "reason": "Why the reading is not included",
    "received_at": "When the server received it, in UTC",
    "run": "The calibration run's number",
    "runs": "Calibration runs that count",
    "same_count": "Whether the experts all marked the same number of lesions",
    "screen_height": "In CSS pixels",
    "screen_width": "In CSS pixels",
    "seconds": "Time for which the frame was visible",
    "set_high": f"The upper end of the {CONFIDENCE_LEVEL} interval for new readers of these frames",
    "set_low": f"The lower end of the {CONFIDENCE_LEVEL} interval for new readers of these frames",
    "set_verdict": "For new readers of these frames: non_inferior, inferior or inconclusive",
    "shown_height": "The frame's height on screen, in CSS pixels",
    "shown_width": "The frame's width on screen, in CSS pixels",
    "simulated": "How many of the readers are simulated",
    "slips": "Clicks too far from any cross to count",
    "source": "live, imported or simulated",
    "status": "included, outlier, partial or excluded",
    "step": "Its place among the trial's actions, from 1",
    "threshold": "The lowest score kept",
    "tolerance": "Pixels by which the point may miss",
    "truth": f"Where the frame's truth came from: {', '.join(SOURCES)}",
    "used": "The error used as tolerance, in frame pixels",
    "verdict": "For new readers of new cases: non_inferior, inferior or inconclusive",
    "viewport_height": "In CSS pixels",
    "viewport_width": "In CSS pixels",
    "why": "Why low and high are empty",
    "width": "Frame width in pixels",
    "x": "Frame pixels from the left edge",
    "y": "Frame pixels from the top edge",
}
for _name in ("sens", "spec"):
    _metric = METRIC_LABELS[_name].name.lower()
    MEANINGS |= {
        f"{_name}_difference": f"The model's {_metric} minus the reference group's mean",
        f"{_name}_low": f"The lower end of that difference's {CONFIDENCE_LEVEL} interval on new cases",
        f"{_name}_high": f"The upper end of that difference's {CONFIDENCE_LEVEL} interval on new cases",
        f"{_name}_set_low": f"The lower end of that difference's {CONFIDENCE_LEVEL} interval on these frames",
        f"{_name}_set_high": f"The upper end of that difference's {CONFIDENCE_LEVEL} interval on these frames",
        f"{_name}_percentile": f"The model's percentile among the reference group, in {_metric}",
    }


def dictionary(analysis: Analysis) -> Rows:
    yield ("file", "row", "column", "meaning")
    for name, export in EXPORTS.items():
        for column in next(export.rows(analysis)):
            meaning = (
                "From frames.csv" if column.startswith(sheets.METADATA) else (MEANINGS | export.own)[column]
            )
            yield (f"{name}.csv", export.row_is, column, meaning)
