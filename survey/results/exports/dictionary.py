"""What each column of the exported tables means."""

from scoring.rules.tolerance import CARELESS_RATIO, MIN_RUNS
from scoring.stats.levels import CONFIDENCE_LEVEL
from survey.results.captions import METRIC_LABELS, metric_labels
from survey.results.exports import sheets
from survey.results.exports.catalogue import exports_of
from survey.results.exports.sheets import Rows
from survey.results.number_words import number_in_words
from survey.results.report.clip_rules import MERGED, MOMENT, POOR_PLAYBACK, SHARED_RATING
from survey.results.report.reference_standard import SOURCES
from survey.results.study_analysis import StudyAnalysis
from survey.site.text import reworded
from survey.studies.fields import COLUMN
from survey.studies.models import Condition, Design

_CARELESS = f"over {number_in_words(CARELESS_RATIO)} times the median run's"
MEANINGS = {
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
    "condition": "unaided or aided; or pretest, teaching or posttest",
    "confidence": "The reader's confidence in the diagnosis: high or low",
    "counted": f"Whether the run counts at this size: false if its error is {_CARELESS}",
    "detections": "Points that the model's output gave",
    "device": "The device that the reader declared, or that an import gave",
    "diagnosis": "The reader's diagnosis of the frame. Empty after a time-out",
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
    "experience": "The group: the answer to the grouping question or field, which by default is experience",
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
    "last_text_version": "The highest version of the wording on a page that sent one of the reading's answers",
    "left_out": f"Runs left out for an error {_CARELESS}",
    "lesion": "The number of the nearest lesion in its frame",
    "lesions": "Lesions in the frame",
    "local_hour": "The hour on the reader's own clock, from 0 to 23. Empty if it is not known",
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
    "prompts": "The digest, as in prompts.csv, of the prompts that the browser drew. Empty if imported",
    "question": "The question's key. In answers.csv, .2 follows it for a grid's second row, and .other for a text",
    "rate": "Share of included readers who found it, in %",
    "rating": "How sure the reader was of a lesion; higher is surer. It is the row's point's, or else the frame's",
    "reaches_baseline": "Whether sens, spec and acc all reach the reference group's means",
    "reader": "The reader's name",
    "readers": "Included readers with a false point there",
    "reason": "Why the reading is not included",
    "received_at": "When the server received it, in UTC",
    "round": "The place of this condition among the reader's rounds, from 1. Empty if it is not known",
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
    "text_version": "The version of the wording with which the reading began. Empty unless it began here",
    "threshold": "The lowest score kept",
    "timed_out": "Whether the time for the answer ran out",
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
_OF_CLIPS = {
    "alarm": f"Whether FP counts the point: it is no hit, and did not come {MERGED}",
    "at_seconds": "Seconds into the clip",
    "clip": "The clip's name",
    "distance": f"Pixels to the nearest lesion {MOMENT}; 0 inside. Empty without one, or for a model's false point",
    "height": "Height in pixels",
    "hit": f"Whether the point is within the tolerance of a lesion {MOMENT}",
    "playback": f"good; or stalled, dropped or both if the clip {POOR_PLAYBACK}. Empty if imported",
    "stalls": "How often the clip stalled",
    "video_frame": "The video frame that was on screen, from 0",
    "video_frames_dropped": "Video frames that the browser did not show in time",
    "video_frames_shown": "Video frames that the browser showed",
    "width": "Width in pixels",
}


def _meanings(study: StudyAnalysis) -> dict[str, str]:
    labels = metric_labels(study.uses.noun)
    meanings = {name: f"{label.name}: {label.meaning}" for name, label in labels.items()} | MEANINGS
    meanings |= {
        COLUMN + one.key: f"{one}, from the reader's link or import" for one in study.first.facts.fields
    }
    if study.uses.clips:
        meanings |= _OF_CLIPS
        if study.first.facts.condition.rating == Condition.Rating.POINT:
            meanings["rating"] += f". {SHARED_RATING}, unless they were imported"
    if study.study.design == Design.SECOND_LOOK:
        meanings["action"] = (
            "click, or undo for a take-back; in the second look, also kept for a point of the first, "
            "and remove for one taken away"
        )
    if not study.first.facts.removes_outliers:
        meanings["status"] = "included, partial or excluded"
    return meanings


def dictionary(study: StudyAnalysis) -> Rows:
    yield ("file", "row", "column", "meaning")
    shared = _meanings(study)
    for name, export in exports_of(study.uses).items():
        meanings, described = shared | export.own, export.described(study)
        for column in next(export.rows(study)):
            if not (meaning := described.get(column)):
                meaning = "From frames.csv" if column.startswith(sheets.METADATA) else meanings[column]
                meaning = reworded(meaning, study.uses.noun)
            yield (f"{name}.csv", export.row_is, column, meaning)
