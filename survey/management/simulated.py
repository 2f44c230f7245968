"""The option by which an import says that its readers are no people."""

from argparse import ArgumentParser
from typing import Any

from survey.imports.imported import ImportedReading


def add_simulated(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--simulated", action="store_true", help="label the readers as simulated in all results"
    )


def mark_simulated(readings: list[ImportedReading], options: dict[str, Any]) -> None:
    for reading in readings:
        reading.simulated |= options["simulated"]
