from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any

from scoring.errors import InputError
from scoring.files.options import ReadOptions
from scoring.files.stimuli import read_stimuli
from scoring.rules.frames import INDEPENDENT_FRAMES
from scoring.stats.intervals import NO_CASES
from survey.management.base import PlainCommand
from survey.site.progress import showing_progress
from survey.site.text import reworded
from survey.standalone.arguments import (
    add_as_given_argument,
    add_clip_arguments,
    add_mask_arguments,
    add_truth_arguments,
)
from survey.studies.design_checks import TO_TEACHING, lacks_prompts, teaching_obstacle
from survey.studies.importing import import_study
from survey.studies.models import Condition, Design
from survey.studies.review import task_words
from survey.studies.switches import RULES
from survey.studies.texts import DEFAULT_TITLE
from survey.teams.models import Team


class Command(PlainCommand):
    help = "Make a draft study from a folder or zip of frames or clips, with their truth or still without."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "source", type=Path, help="frames or clips, with any masks, annotations, experts/ and tables"
        )
        parser.add_argument("--slug", required=True, help="the short name that other commands use")
        parser.add_argument("--title", default=DEFAULT_TITLE, help="the name that readers see")
        parser.add_argument("--team", help="the team's name; without one, only superusers see the study")
        parser.add_argument("--independent-frames", action="store_true", help=INDEPENDENT_FRAMES)
        parser.add_argument(
            "--design", choices=Design.values, default=Design.SINGLE, help="the rounds that readers meet"
        )
        parser.add_argument(
            "--ratings",
            choices=Condition.Rating.values,
            default="",
            help="ask how sure readers are of each point, or of each frame",
        )
        parser.add_argument(
            "--diagnosis",
            metavar="COLUMN",
            default="",
            help="ask for a diagnosis, whose truth is this column of frames.csv or clips.csv",
        )
        for flag, rule, meaning in (
            ("--time-limit", "timed", "on each frame and any diagnosis; on by default"),
            ("--calibration", "calibrates", "on by default; without it, the paper's click errors are used"),
            (
                "--outlier-rule",
                "removes_outliers",
                "on by default in a single reading, and off in other designs",
            ),
        ):
            parser.add_argument(flag, dest=rule, action=BooleanOptionalAction, help=meaning)
        add_clip_arguments(parser)
        add_mask_arguments(parser)
        add_truth_arguments(parser)
        add_as_given_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        team = Team.objects.filter(name=options["team"]).first()
        if options["team"] and Team.objects.filter(name=options["team"]).count() != 1:
            raise InputError(
                f'No single team is called "{options["team"]}". Check the Teams page in the admin.'
            )
        with showing_progress("Reading the source") as progress:
            study = import_study(
                read_stimuli(options["source"], progress=progress, options=ReadOptions.of(options)),
                options["slug"],
                options["title"],
                team=team,
                independent_frames=options["independent_frames"],
                design=options["design"],
                rating=options["ratings"],
                diagnosis_column=options["diagnosis"],
                rules={rule: options[rule] for rule in RULES if options[rule] is not None},
            )
        self.describe_import(study)
        if options["ratings"] or options["diagnosis"]:
            self.stdout.write(f"Readers {task_words(study.condition)}.")
        if lacks_prompts(study):
            self.stdout.write(f"For the AI's prompts, run: import_model {study.slug} PREDICTIONS --prompts")
        if why := teaching_obstacle(study):
            self.note([f"{why} {TO_TEACHING.format(noun=study.noun)}"])
        if not study.independent_frames and study.frames.filter(case="").exists():
            where = f"Give the cases on the study's Overview, or say there that the {study.noun}s are independent."
            self.note([f"{reworded(NO_CASES, study.noun)} {where}"])
