from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from survey.management.base import StudyCommand
from survey.results.computing import refresh
from survey.studies import audit
from survey.studies.lifecycle import require_truth
from survey.studies.models import Study


class Command(StudyCommand):
    help = "Bring the results up to date and write them to a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("folder", type=Path, help="made if it is missing")

    def run(self, study: Study, options: dict[str, Any]) -> None:
        require_truth(study)
        folder = options["folder"]
        folder.mkdir(parents=True, exist_ok=True)
        self.stderr.write("Scoring, testing and drawing…", str)
        refresh(study, copy_to=folder)
        audit.record(study, audit.COMMAND_LINE, "Exported the results")
        self.stdout.write(f"Wrote the results to {folder}. Start with report.html or results.xlsx.")
