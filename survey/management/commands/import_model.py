from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from scoring.files.options import ReadOptions
from scoring.networks.files import is_network
from scoring.networks.settings import NetworkSettings
from scoring.rules.detections import DEFAULT_THRESHOLD
from survey.ai.clip_files import storing_files
from survey.ai.models import ModelRun
from survey.ai.prompt_export import description
from survey.ai.prompting import choose_prompts, require_choosable
from survey.ai.runs import new_run, read_run, store_run, truth_of
from survey.management.base import StudyCommand
from survey.site.progress import showing_progress
from survey.standalone.arguments import add_as_given_argument, add_mask_arguments
from survey.standalone.network_arguments import (
    PREDICTIONS_HELP,
    add_network_arguments,
    refuse_network_arguments,
)
from survey.studies import audit
from survey.studies.models import Study


class Command(StudyCommand):
    help = "Add a model's masks, boxes or points to a study, or run a network on its frames or clips."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("predictions", type=Path, help=PREDICTIONS_HELP)
        parser.add_argument("--name", required=True, help="the model's name in the results")
        parser.add_argument(
            "--threshold", type=float, default=DEFAULT_THRESHOLD, help="the lowest score kept"
        )
        parser.add_argument(
            "--prompts", action="store_true", help="show this model's output to aided readers"
        )
        add_mask_arguments(parser)
        add_as_given_argument(parser)
        add_network_arguments(parser)

    def run(self, study: Study, options: dict[str, Any]) -> None:
        run = new_run(study, options["name"])
        if options["prompts"]:
            require_choosable(study)
        if is_network(path := options["predictions"]) and not path.is_dir():
            _run_network(run, options)
        else:
            refuse_network_arguments(options)
            with showing_progress("Reading predictions") as progress:
                read_run(run, path, options["threshold"], progress, ReadOptions.of(options))
        with storing_files(run), self.logged(study, f"Added the model {run.name}"):
            store_run(run)
            style = choose_prompts(run, audit.COMMAND_LINE) if options["prompts"] else ""
        self.note(run.notes)
        self.stdout.write(f'Added "{run.name}": {run.detection_count} detections from {run.kind}.')
        if run.network:
            self.stdout.write(run.network_methods)
        if style:
            self.stdout.write(f"Readers with AI see {description(run, style)}.")


def _run_network(run: ModelRun, options: dict[str, Any]) -> None:
    # Imported here, so that predictions do not wait for them.
    from survey.ai.networks import network_frames, run_on_frames
    from survey.standalone.preview_sheet import drawing_choices

    frames, settings = list(run.study.frames), NetworkSettings.of(options)
    reading = ReadOptions.of(options | {"ask": bool(options["preview"])})
    with (
        drawing_choices(options["preview"], network_frames(frames), truth_of(frames)),
        showing_progress("Running the network") as progress,
    ):
        run_on_frames(run, options["predictions"], options["threshold"], progress, settings, reading)
