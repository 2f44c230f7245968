import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from scoring.detections import DEFAULT_THRESHOLD
from scoring.evaluation import count_detections, load_test_set, model_metrics
from scoring.files.predictions import read_predictions
from survey.filters import figure
from survey.management.base import PlainCommand
from survey.progress import showing_progress
from survey.results.labels import METRIC_LABELS


class Command(PlainCommand):
    help = "Score a model's predictions against frames and masks, with no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", type=Path, help="frames and masks: a folder or zip")
        parser.add_argument("predictions", type=Path, help="a folder or zip of masks, COCO JSON, or a table")
        parser.add_argument(
            "--threshold", type=float, default=DEFAULT_THRESHOLD, help="the lowest score kept"
        )
        parser.add_argument("--json", action="store_true", help="print one object, like a row of models.csv")

    def handle(self, *args: Any, **options: Any) -> None:
        with showing_progress("Reading frames") as progress:
            truth = load_test_set(options["source"], progress)
        with showing_progress("Reading predictions") as progress:
            found = read_predictions(
                options["predictions"], truth.frames, options["threshold"], progress=progress, sweep=False
            )
        self.note([*truth.warnings, *found.notes])
        _, _, counts = count_detections(truth.frame_set, truth.labels, found.frame, found.xy)
        metrics = model_metrics(truth.frame_set, counts)
        row = {
            "model": options["predictions"].resolve().stem,
            **metrics,
            "reaches_baseline": None,
            "verdict": None,
            "kind": found.kind,
            "threshold": found.threshold,
            "detections": len(found.frame),
            "outside": found.outside,
        }
        if options["json"]:
            self.stdout.write(json.dumps(row))
            return
        self.stdout.write(
            f"{row['model']}: {len(found.frame)} detections from {found.kind} on {len(truth.names)} frames"
        )
        for name, label in METRIC_LABELS.items():
            self.stdout.write(
                f"  {label.name + ' (' + label.short + ')':36}{figure(metrics[name]).replace('–', 'undefined'):>10}"
            )
