from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from scoring.files.options import ReadOptions
from survey.imports.readings_file import OTHER_PEOPLE, import_readings, read_readings
from survey.management.base import StudyCommand
from survey.management.replacing import add_replace, offering_replace
from survey.management.simulated import add_simulated, mark_simulated
from survey.standalone.arguments import add_as_given_argument
from survey.studies import audit
from survey.studies.models import Study


class Command(StudyCommand):
    help = "Add readings that were collected elsewhere. The same file twice adds nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path, help="a table laid out like readings.csv")
        add_replace(parser)
        add_simulated(parser)
        add_as_given_argument(parser)

    def run(self, study: Study, options: dict[str, Any]) -> None:
        file = options["file"]
        notes: list[str] = []
        readings = read_readings(study, file, ReadOptions.of(options), notes)
        mark_simulated(readings, options)
        with offering_replace(OTHER_PEOPLE):
            report = import_readings(
                study, readings, notes, file.name, options["replace"], audit.COMMAND_LINE
            )
        self.note(notes)
        self.stdout.write(report)
