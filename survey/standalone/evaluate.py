"""The `evaluate` command."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from scoring.errors import InputError
from scoring.evaluation import model_metrics
from scoring.files.baseline import Baseline
from scoring.files.folders import open_folder
from scoring.files.options import ReadOptions
from scoring.files.stimuli import has_clips
from scoring.networks.files import is_network
from scoring.networks.wording import methods_sentence
from scoring.rules.detections import DEFAULT_THRESHOLD
from scoring.rules.frames import INDEPENDENT_FRAMES
from scoring.rules.masks.label_checks import sharing_labels
from survey.results.captions import metric_labels
from survey.results.model_comparison import COMPARISON_COLUMNS, ReferenceGroup
from survey.standalone.arguments import (
    add_as_given_argument,
    add_clip_arguments,
    add_mask_arguments,
    add_truth_arguments,
)
from survey.standalone.evaluate_frames import score_frames
from survey.standalone.network_arguments import (
    PREDICTIONS_HELP,
    add_network_arguments,
    refuse_network_arguments,
)
from survey.standalone.notes import note, note_demo
from survey.standalone.scored import Scored, telling_the_order


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, help="frames or clips, with their truth: a folder or zip")
    parser.add_argument("predictions", type=Path, help=PREDICTIONS_HELP)
    parser.add_argument("--baseline", type=Path, help="a published baseline, to get a verdict")
    parser.add_argument("--report", type=Path, help="the verdict's page; by default MODEL-verdict.html here")
    parser.add_argument("--name", help="the model's name; by default that of its predictions")
    parser.add_argument("--threshold", type=float, default=DEFAULT_THRESHOLD, help="the lowest score kept")
    parser.add_argument("--independent-frames", action="store_true", help=INDEPENDENT_FRAMES)
    parser.add_argument("--json", action="store_true", help="print one object, like a row of models.csv")
    add_clip_arguments(parser)
    add_mask_arguments(parser)
    add_truth_arguments(parser)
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
    scored = _score(options, baseline)
    frames, found, network = scored.frames, scored.found, scored.network
    methods = [methods_sentence(network)] if network else []
    note(*scored.warnings, *found.notes)
    metrics, labels = model_metrics(frames, scored.counts), metric_labels(frames.noun)
    row: dict[str, Any] = {"model": name, **metrics, **dict.fromkeys(COMPARISON_COLUMNS), **scored.columns}
    output = f"{len(found.frame)} detections from {found.kind} on {len(frames.lesions)} {frames.noun}s"
    output += "" if found.threshold is None else f", at a threshold of {found.threshold:g}"
    lines = [f"{name}: {output}"]
    lines += [f"  {labels[metric].name:28}{_figure(value):>10}" for metric, value in metrics.items()]
    lines += methods + scored.lines
    if baseline:
        # Matplotlib takes longer to import than 100 frames take to score.
        from survey.standalone.verdict_page import as_text, metric_rows, write_page

        comparison = ReferenceGroup.of(baseline).compare(name, scored.counts, scored.curve)
        row |= comparison.row()
        report, rows = (
            options.report or Path(f"{stem}-verdict.html"),
            metric_rows(baseline, comparison, scored.seconds),
        )
        write_page(report, baseline, comparison, rows, output, [*methods, *found.notes])
        print(f"Wrote {report}.", file=sys.stderr)
        note_demo(baseline)
        if not baseline.frames.cases_known:
            note(
                f"If each {frames.noun} without a case is from a different patient, add --independent-frames."
            )
        lines += ["", *as_text(baseline, comparison, rows)]
    row |= {
        "kind": found.kind,
        "threshold": found.threshold,
        "detections": len(found.frame),
        "outside": found.outside,
    }
    if network:
        row["network"] = network | {"methods": methods[0]}
    print(json.dumps(row) if options.json else "\n".join(lines))


def _score(options: Namespace, baseline: Baseline | None) -> Scored:
    reading, network = ReadOptions.of(vars(options)), None
    with ExitStack() as stack:
        stack.enter_context(sharing_labels(reading.labels))
        if is_network(options.predictions) and not options.predictions.is_dir():
            # Imported here, as what clips need is, so that other runs do not wait for it.
            from scoring.networks.network import Network

            network = stack.enter_context(closing(Network(options.predictions)))
        else:
            refuse_network_arguments(vars(options))
        with telling_the_order(baseline.frames.noun if baseline else "frame"):
            folder = stack.enter_context(open_folder(options.source, options.source.resolve().name))
            on_clips = has_clips(folder, reading)
        if not on_clips:
            return score_frames(options, folder, network, baseline, reading)
        from survey.standalone.evaluate_clips import score_clips

        return score_clips(options, folder, network, baseline, reading)


def _figure(value: float | None) -> str:
    return "undefined" if value is None else str(value) if isinstance(value, int) else f"{value:.2f}"
