from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from scoring.files.sources import read_source
from survey.management.base import PlainCommand
from survey.progress import showing_progress
from survey.studies.importing import DEFAULT_TITLE, import_study


class Command(PlainCommand):
    help = "Make a draft study from a folder or zip of frames and masks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", type=Path, help="frames and masks, with an optional frames.csv")
        parser.add_argument("--slug", required=True, help="the short name that other commands use")
        parser.add_argument("--title", default=DEFAULT_TITLE, help="the name that readers see")

    def handle(self, *args: Any, **options: Any) -> None:
        with showing_progress("Reading frames") as progress:
            study = import_study(
                read_source(options["source"], progress=progress), options["slug"], options["title"]
            )
        self.describe_import(study)
