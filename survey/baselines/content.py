"""What a baseline's file holds, and what its pages show of it."""

import io
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from scoring.files import baseline, clip_baseline
from scoring.files.baseline import BASELINE_READERS
from scoring.files.images import fingerprints
from scoring.rules.clips.alarms import ALARM_SECONDS
from scoring.rules.clips.matching import ALLOWANCE_SECONDS
from scoring.rules.frames import FrameSet
from scoring.rules.lesions import MIN_LESION_AREA
from scoring.rules.metrics import REACTION
from scoring.rules.outliers import FENCE, MIN_GROUP_FOR_OUTLIERS
from scoring.rules.tolerance import MIN_RUNS
from scoring.stats.intervals import Panel, group_intervals
from scoring.stats.reaction_times import mean_interval
from scoring.video.clips import fingerprint
from survey.results.analysis import Analysis
from survey.results.facts import Facts
from survey.results.protocol import time_limit
from survey.studies import blanking, storage
from survey.studies.models import Stimulus


def _pixels(frame: Stimulus) -> list[str]:
    """Fingerprints of the frame as it was supplied and as readers saw it. `evaluate` accepts either."""
    return sorted({frame.fingerprint, fingerprints.of_frame(Image.open(io.BytesIO(blanking.picture(frame))))})


def _frame(facts: Facts, column: int) -> dict[str, Any]:
    frame = facts.frames[column]
    labels = facts.labels(column) if frame.lesions else np.zeros((frame.height, frame.width), np.uint8)
    return {"pixels": _pixels(frame), "mask": fingerprints.of_mask(labels), "lesions": len(frame.lesions)}


def _clip(facts: Facts, column: int) -> dict[str, Any]:
    clip = facts.frames[column]
    with storage.on_disk(blanking.video_name(clip)) as video:
        pixels = sorted({clip.fingerprint, fingerprint(video, clip.name)})
    return {"pixels": pixels, **clip_baseline.entry_of(facts.tracks(column), clip.timing)}


def _reaction_times(analysis: Analysis, group: str) -> NDArray[np.float64] | None:
    return analysis.reactions.seconds[analysis.groups[group]] if analysis.facts.study.has_clips else None


def content_of(analysis: Analysis) -> dict[str, Any]:
    facts, study = analysis.facts, analysis.facts.study
    entry = _clip if study.has_clips else _frame
    frames = [
        entry(facts, column) | {"case": case} for column, case in enumerate(facts.frame_set.case.tolist())
    ]
    clip_rules = {"allowance_seconds": ALLOWANCE_SECONDS, "alarm_seconds": ALARM_SECONDS}
    return {
        "study": study.title,
        "synthetic": study.synthetic,
        "margin": study.margin,
        "grouped_by": analysis.factor,
        "question": facts.question,
        "reference_group": analysis.reference_group,
        **({"condition": facts.condition.name} if facts.condition.name else {}),
        "rules": {
            **(clip_rules if study.has_clips else {"seconds": time_limit(analysis)}),
            "max_points": study.condition.max_points,
            "min_lesion_area": MIN_LESION_AREA,
            "connectivity": 8,
            "outlier_fence": FENCE if facts.removes_outliers else None,
            "outlier_min_group": MIN_GROUP_FOR_OUTLIERS if facts.removes_outliers else None,
            "min_calibration_runs": MIN_RUNS if study.calibrates else None,
            "model_tolerance": 0,
        },
        "tolerances": [
            {"device": error.device, "size": error.size, "pixels": error.used, "source": error.source}
            for error in analysis.tolerances.errors.values()
        ],
        "cases_known": facts.frame_set.cases_known,
        f"{study.noun}s": frames,
        f"unused_{study.noun}s": list(
            study.stimuli.exclude(role=Stimulus.Role.STUDY).values_list("fingerprint", flat=True)
        ),
        "groups": [
            {"name": name, "readers": baseline.anonymous(panel, _reaction_times(analysis, name))}
            for name, panel in analysis.panels.items()
        ],
    }


def group_summary(frames: FrameSet, panel: Panel, seconds: NDArray[np.float64] | None) -> dict[str, Any]:
    """A group's means with their intervals. On clips, `seconds` is its reaction times."""
    intervals = group_intervals(frames, panel)
    if seconds is not None and seconds.size:
        intervals[REACTION] = mean_interval(frames, seconds)
    return {metric: asdict(one) for metric, one in intervals.items()}


def summary_of(analysis: Analysis) -> dict[str, Any]:
    frames = analysis.facts.frame_set
    return {
        "frames": len(frames.lesions),
        "margin": analysis.facts.study.margin,
        "factor": analysis.factor,
        "question": analysis.facts.question,
        "reference": analysis.reference_group,
        "when": BASELINE_READERS[analysis.facts.condition.name],
        "groups": [
            {
                "name": name,
                "n": len(panel.tp),
                **group_summary(frames, panel, _reaction_times(analysis, name)),
            }
            for name, panel in analysis.panels.items()
        ],
    }
