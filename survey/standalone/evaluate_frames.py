"""`evaluate` on still frames."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from scoring.evaluation import model_counts
from scoring.files.baseline import Baseline
from scoring.files.dataset import read_dataset
from scoring.files.options import ReadOptions
from scoring.files.predictions import read_predictions
from scoring.files.sources import open_frames
from scoring.parallel import using_processes
from scoring.rules.boxes import count_boxes
from scoring.rules.ground_truth import GroundTruth
from scoring.stats import froc
from survey.site.progress import showing_progress
from survey.standalone.scored import Scored, run_with_options, telling_the_order

if TYPE_CHECKING:
    from scoring.networks.network import Network


def score_frames(
    options: Namespace,
    folder: Path,
    network: "Network | None",
    baseline: Baseline | None,
    reading: ReadOptions,
) -> Scored:
    name, record, lines = options.source.resolve().name, None, []
    with using_processes():
        with telling_the_order("frame"), showing_progress("Reading frames") as progress:
            whole = read_dataset(folder, progress, bool(baseline), reading, name)
        truth = baseline.select(whole, str(options.source)) if baseline else whole
        lesions = GroundTruth(truth.frame_set, truth.labels)
        if not network:
            with showing_progress("Reading predictions") as progress:
                found = read_predictions(
                    options.predictions,
                    truth.sizes,
                    options.threshold,
                    progress=progress,
                    sweep=bool(baseline),
                    known=whole.sizes,
                    options=reading,
                    truth=lesions,
                )
    if network:
        from scoring.networks.pipeline import Frame

        with open_frames(folder, name) as files:
            frames = [Frame(frame.name, frame.size, files[frame.name].open) for frame in truth.frames]
            found, record = run_with_options(network, frames, lesions, options, reading)
    if found.boxes is not None and not options.json:
        lines += ["", "The boxes by other rules:"]
        for rule, own in count_boxes(truth.frame_set, truth.labels, found.frame, found.boxes).items():
            lines.append(f"  {rule}: TP {own.tp.sum()}, FP {own.fp.sum()}, FN {own.fn.sum()}")
    counts = model_counts(truth.frame_set, truth.labels, found)
    curve = froc.curve(truth.frame_set, truth.labels, found.sweep)
    return Scored(truth.frame_set, found, counts, curve, whole.warnings, record, lines)
