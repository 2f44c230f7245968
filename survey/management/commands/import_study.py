from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from scoring.errors import InputError
from scoring.files.options import ReadOptions
from scoring.files.sources import read_source
from scoring.rules.frames import INDEPENDENT_FRAMES
from scoring.stats.intervals import NO_CASES
from survey.management.base import PlainCommand
from survey.site.progress import showing_progress
from survey.standalone.arguments import add_as_given_argument, add_mask_arguments, add_truth_argument
from survey.studies.importing import import_study
from survey.studies.texts import DEFAULT_TITLE
from survey.teams.models import Team


class Command(PlainCommand):
    help = "Make a draft study from a folder or zip of frames, with their truth or still without."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "source", type=Path, help="frames, with any masks, annotations, experts/ and frames.csv"
        )
        parser.add_argument("--slug", required=True, help="the short name that other commands use")
        parser.add_argument("--title", default=DEFAULT_TITLE, help="the name that readers see")
        parser.add_argument("--team", help="the team's name; without one, only superusers see the study")
        parser.add_argument("--independent-frames", action="store_true", help=INDEPENDENT_FRAMES)
        add_mask_arguments(parser)
        add_truth_argument(parser)
        add_as_given_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        team = Team.objects.filter(name=options["team"]).first()
        if options["team"] and Team.objects.filter(name=options["team"]).count() != 1:
            raise InputError(
                f'No single team is called "{options["team"]}". Check the Teams page in the admin.'
            )
        with showing_progress("Reading frames") as progress:
            study = import_study(
                read_source(options["source"], progress=progress, options=ReadOptions.of(options)),
                options["slug"],
                options["title"],
                team=team,
                independent_frames=options["independent_frames"],
            )
        self.describe_import(study)
        if not study.independent_frames and study.frames.filter(case="").exists():
            self.note(
                [
                    f"{NO_CASES} Give the cases on the study's Overview, or say there that the frames are independent."
                ]
            )
