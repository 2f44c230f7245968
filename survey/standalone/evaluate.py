"""The `evaluate` command."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from scoring.ambiguity import Ambiguous
from scoring.errors import InputError
from scoring.evaluation import model_counts, model_metrics
from scoring.files.baseline import Baseline
from scoring.files.dataset import Dataset, read_dataset
from scoring.files.folders import open_folder
from scoring.files.options import ReadOptions
from scoring.files.predictions import read_predictions
from scoring.files.sources import open_frames
from scoring.networks.files import is_network
from scoring.networks.settings import NetworkSettings
from scoring.networks.wording import methods_sentence
from scoring.parallel import using_processes
from scoring.rules.boxes import count_boxes
from scoring.rules.detections import DEFAULT_THRESHOLD, Detections
from scoring.rules.frames import INDEPENDENT_FRAMES
from scoring.rules.ground_truth import GroundTruth
from scoring.rules.masks.label_checks import sharing_labels
from scoring.stats import froc
from survey.results.captions import POINT_LABELS
from survey.results.model_comparison import COMPARISON_COLUMNS, ReferenceGroup
from survey.site.progress import showing_progress
from survey.standalone.arguments import add_as_given_argument, add_mask_arguments, add_truth_argument
from survey.standalone.network_arguments import (
    PREDICTIONS_HELP,
    add_network_arguments,
    refuse_network_arguments,
)
from survey.standalone.notes import note, note_demo

ORDER = "The study's frames and masks come first in the command, and the model's predictions second."


class Inputs(NamedTuple):
    """The source's frames, those that are scored, the model's detections on them, and how a network was run."""

    whole: Dataset
    truth: Dataset
    found: Detections
    network: dict[str, Any] | None = None


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, help="frames and masks: a folder or zip")
    parser.add_argument("predictions", type=Path, help=PREDICTIONS_HELP)
    parser.add_argument("--baseline", type=Path, help="a published baseline, to get a verdict")
    parser.add_argument("--report", type=Path, help="the verdict's page; by default MODEL-verdict.html here")
    parser.add_argument("--name", help="the model's name; by default that of its predictions")
    parser.add_argument("--threshold", type=float, default=DEFAULT_THRESHOLD, help="the lowest score kept")
    parser.add_argument("--independent-frames", action="store_true", help=INDEPENDENT_FRAMES)
    parser.add_argument("--json", action="store_true", help="print one object, like a row of models.csv")
    add_mask_arguments(parser)
    add_truth_argument(parser)
    add_as_given_argument(parser)
    add_network_arguments(parser)


def run(options: Namespace) -> None:
    if options.report and not options.baseline:
        raise InputError("A report needs readers to compare with. Add --baseline FILE.")
    baseline = options.baseline and Baseline.read(options.baseline)
    if baseline and options.independent_frames:
        baseline = baseline.with_independent_frames()
    stem = options.predictions.resolve().stem
    name = options.name or stem
    reading = ReadOptions.of(vars(options))
    is_run = is_network(options.predictions) and not options.predictions.is_dir()
    with sharing_labels(reading.labels):
        whole, truth, found, network = (_run_network if is_run else _read_predictions)(
            options, baseline, reading
        )
    methods = [methods_sentence(network)] if network else []
    note(*whole.warnings, *found.notes)
    counts = model_counts(truth.frame_set, truth.labels, found)
    metrics = model_metrics(truth.frame_set, counts)
    row: dict[str, Any] = {"model": name, **metrics, **dict.fromkeys(COMPARISON_COLUMNS)}
    output = f"{len(found.frame)} detections from {found.kind} on {len(truth.frames)} frames"
    output += "" if found.threshold is None else f", at a threshold of {found.threshold:g}"
    lines = [f"{name}: {output}"]
    lines += [f"  {label.name:28}{_figure(metrics[metric]):>10}" for metric, label in POINT_LABELS.items()]
    lines += methods
    if found.boxes is not None and not options.json:
        lines += ["", "The boxes by other rules:"]
        for rule, own in count_boxes(truth.frame_set, truth.labels, found.frame, found.boxes).items():
            lines.append(f"  {rule}: TP {own.tp.sum()}, FP {own.fp.sum()}, FN {own.fn.sum()}")
    if baseline:
        # Matplotlib takes longer to import than 100 frames take to score.
        from survey.standalone.verdict_page import as_text, write_page

        curve = froc.curve(truth.frame_set, truth.labels, found.sweep)
        comparison = ReferenceGroup.of(baseline).compare(name, counts, curve)
        row |= comparison.row()
        report = options.report or Path(f"{stem}-verdict.html")
        write_page(report, baseline, comparison, output, [*methods, *found.notes])
        print(f"Wrote {report}.", file=sys.stderr)
        note_demo(baseline)
        if not baseline.frames.cases_known:
            note("If each frame without a case is from a different patient, add --independent-frames.")
        lines += ["", *as_text(baseline, comparison)]
    row |= {
        "kind": found.kind,
        "threshold": found.threshold,
        "detections": len(found.frame),
        "outside": found.outside,
    }
    if network:
        row["network"] = network | {"methods": methods[0]}
    print(json.dumps(row) if options.json else "\n".join(lines))


def _read_predictions(options: Namespace, baseline: Baseline | None, reading: ReadOptions) -> Inputs:
    refuse_network_arguments(vars(options))
    with using_processes():
        whole, truth = _read_truth(options, options.source, baseline, reading)
        with showing_progress("Reading predictions") as progress:
            found = read_predictions(
                options.predictions,
                truth.sizes,
                options.threshold,
                progress=progress,
                sweep=bool(baseline),
                known=whole.sizes,
                options=reading,
                truth=GroundTruth(truth.frame_set, truth.labels),
            )
    return Inputs(whole, truth, found)


def _run_network(options: Namespace, baseline: Baseline | None, reading: ReadOptions) -> Inputs:
    # Imported here, so that predictions do not wait for them.
    from scoring.networks.network import Network
    from scoring.networks.pipeline import Frame
    from scoring.networks.running import run_network
    from survey.standalone.preview_sheet import drawing_choices

    with closing(Network(options.predictions)) as network, open_folder(options.source) as folder:
        with using_processes():
            whole, truth = _read_truth(options, folder, baseline, reading)
        with open_frames(folder, options.source.resolve().name) as files:
            frames = [Frame(frame.name, frame.size, files[frame.name].open) for frame in truth.frames]
            lesions, settings = GroundTruth(truth.frame_set, truth.labels), NetworkSettings.of(vars(options))
            asking = replace(reading, ask=bool(options.preview))
            with (
                drawing_choices(options.preview, frames, lesions),
                showing_progress("Running the network") as progress,
            ):
                found, record = run_network(
                    network, frames, lesions, options.threshold, settings, asking, progress, bool(baseline)
                )
    return Inputs(whole, truth, found, record)


def _read_truth(
    options: Namespace, source: Path, baseline: Baseline | None, reading: ReadOptions
) -> tuple[Dataset, Dataset]:
    """All of the source's frames, and those that are scored."""
    try:
        with showing_progress("Reading frames") as progress:
            whole = read_dataset(source, progress, bool(baseline), reading, options.source.resolve().name)
    except InputError as error:
        # Such a source was understood, so it is in its right place.
        if isinstance(error, Ambiguous) or str(error).startswith("--labels"):
            raise
        raise InputError(f"{error}\n{ORDER}") from error
    return whole, baseline.select(whole, str(options.source)) if baseline else whole


def _figure(value: float | None) -> str:
    return "undefined" if value is None else str(value) if isinstance(value, int) else f"{value:.2f}"
