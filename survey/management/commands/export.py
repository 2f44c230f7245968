from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from survey.management.base import StudyCommand
from survey.results.archive import ARCHIVE, pack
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
        result = refresh(study, copy_to=folder)
        pack(result, lambda name: nullcontext(folder / name), folder / ARCHIVE)
        audit.record(study, audit.COMMAND_LINE, "Exported the results")
        self.stdout.write(
            f"Wrote the results to {folder}. Start with report.docx, report.html or results.xlsx."
        )
