from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from scoring.files.options import ReadOptions
from scoring.rules.detections import DEFAULT_THRESHOLD
from survey.ai.runs import new_run, read_run, store_run
from survey.management.base import StudyCommand
from survey.site.progress import showing_progress
from survey.standalone.arguments import add_as_given_argument, add_mask_arguments
from survey.studies.models import Study


class Command(StudyCommand):
    help = "Add a model's masks, boxes or points to a study."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("predictions", type=Path, help="a folder or zip of masks, COCO JSON, or a table")
        parser.add_argument("--name", required=True, help="the model's name in the results")
        parser.add_argument(
            "--threshold", type=float, default=DEFAULT_THRESHOLD, help="the lowest score kept"
        )
        add_mask_arguments(parser)
        add_as_given_argument(parser)

    def run(self, study: Study, options: dict[str, Any]) -> None:
        run = new_run(study, options["name"])
        with showing_progress("Reading predictions") as progress:
            read_run(run, options["predictions"], options["threshold"], progress, ReadOptions.of(options))
        with self.logged(study, f"Added the model {run.name}"):
            store_run(run)
        self.note(run.notes)
        self.stdout.write(f'Added "{run.name}": {len(run.points or [])} detections from {run.kind}.')
