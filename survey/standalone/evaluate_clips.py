"""`evaluate` on clips."""

import math
from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.errors import refuse
from scoring.evaluation import count_on_clips, mean_reaction
from scoring.files.baseline import Baseline
from scoring.files.clip_dataset import ClipDataset, read_clip_dataset
from scoring.files.clip_predictions import read_clip_predictions
from scoring.files.options import ReadOptions
from scoring.networks.clip_frames import ClipFrames
from scoring.networks.network import Network
from scoring.parallel import using_processes
from scoring.rules.clips.reactions import HORIZON_SECONDS, reactions
from scoring.rules.metrics import REACTION
from scoring.stats import froc
from survey.site.progress import showing_progress
from survey.standalone.scored import Scored, run_with_options, telling_the_order


def score_clips(
    options: Namespace, folder: Path, network: Network | None, baseline: Baseline | None, reading: ReadOptions
) -> Scored:
    name, record = options.source.resolve().name, None
    with using_processes():
        with telling_the_order("clip"), showing_progress("Reading clips") as progress:
            whole = read_clip_dataset(folder, progress, bool(baseline), reading, name)
        truth = baseline.select_clips(whole, str(options.source)) if baseline else whole
        notes, lesions = _check_identities(truth, name, reading), truth.by_video_frame()
        if not network:
            with showing_progress("Reading predictions") as progress:
                found = read_clip_predictions(
                    options.predictions,
                    truth.video,
                    options.threshold,
                    progress,
                    bool(baseline),
                    whole.video,
                    reading,
                    lesions,
                )
    if network:
        frames = ClipFrames(truth.video, lambda at: nullcontext(truth.clips[at].source))
        found, record = run_with_options(network, frames, lesions, options, reading)
    clips, points = truth.frame_set, truth.video.points(found.frame, found.xy)
    matches, counts = count_on_clips(clips, truth.tracks, points)
    seconds = reactions(
        clips, [one for clip in truth.clips for one in clip.lesions], points, matches, counts
    ).seconds
    curve = froc.clip_curve(clips, truth.tracks, (own.sweep for own in truth.video.split(found)))
    columns = {**mean_reaction(seconds), "reactions": _reaction_rows(truth, seconds[0])}
    return Scored(
        clips, found, counts, curve, whole.warnings + notes, record, _lines(columns), columns, seconds
    )


def _check_identities(truth: ClipDataset, name: str, reading: ReadOptions) -> list[str]:
    """In a study, the researcher would confirm them."""
    linked = [
        f'"{clip.name}" has no ids for its regions, and linking them gives {len(clip.lesions)} lesions.'
        for clip in truth.clips
        if not clip.is_confirmed
    ]
    if not reading.as_given:
        refuse(
            f"{name} does not say which regions are one lesion. Give ids in its truth, or lesions = 1 in clips.csv, "
            "or add the study's --baseline. To score them as linked, add --as-given.",
            linked,
        )
    return linked


def _reaction_rows(truth: ClipDataset, seconds: NDArray[np.float64]) -> list[dict[str, Any]]:
    """As those of reactions.csv."""
    lesions = [(clip.name, number + 1) for clip in truth.clips for number in range(len(clip.lesions))]
    return [
        {"clip": clip, "lesion": lesion, "found": found, "seconds": round(time, 6) if found else None}
        for (clip, lesion), time in zip(lesions, seconds.tolist(), strict=True)
        for found in [not math.isnan(time)]
    ]


def _lines(columns: dict[str, Any]) -> list[str]:
    if not columns["reactions"]:
        return []
    return [
        "",
        f"Mean reaction time: {columns[REACTION]:.2f} s, where a miss or a later find counts as {HORIZON_SECONDS:g} s",
        *(
            "  {clip}, lesion {lesion}: ".format(**row)
            + (f"{row['seconds']:.2f} s" if row["found"] else "missed")
            for row in columns["reactions"]
        ),
    ]
