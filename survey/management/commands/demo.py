from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from scoring.files.options import ReadOptions
from scoring.files.stimuli import read_stimuli
from survey.demo.study import synthetic_studies
from survey.management.commands import serve
from survey.readings.inviting import make_links
from survey.readings.models import Invitation
from survey.results.computing import refresh
from survey.site import links
from survey.site.progress import showing_progress
from survey.standalone.arguments import add_clip_arguments
from survey.studies import audit
from survey.studies.importing import import_study
from survey.studies.lifecycle import missing_truth, open_study, unused_slug
from survey.studies.models import Study

LINK_NAMES = [("Reader link", "Another"), ("Crossover", "And another"), ("Video", "One more")]


class Command(serve.Command):
    help = "Make a ready study and serve it. Without SOURCE, the pictures are synthetic and the readers simulated."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", nargs="?", type=Path, help="your own frames or clips: a folder or zip")
        add_clip_arguments(parser)
        super().add_arguments(parser)

    def prepare(self, options: dict[str, Any]) -> None:
        source = options["source"]
        with showing_progress("Reading the files" if source else "Drawing frames and clips") as progress:
            if source:
                frames = read_stimuli(
                    source, progress=progress, options=ReadOptions.of(options), require_truth=True
                )
                studies = [import_study(frames, unused_slug(source.resolve().stem))]
            else:
                studies = synthetic_studies(progress)
        if source:
            self.describe_import(studies[0])
        self.invitations: dict[Study, dict[str, Invitation]] = {}
        if why := missing_truth(studies[0]):
            self.note([f"The study stays a draft. {why}"])
            return
        for study, names in zip(studies, LINK_NAMES, strict=False):
            open_study(study)
            made = make_links(study, len(names), audit.COMMAND_LINE)
            self.invitations[study] = dict(zip(names, made, strict=True))
        # The worker makes the other studies' results, so that the server starts no later for them.
        refresh(studies[0])

    def announce(self) -> None:
        for study, invitations in self.invitations.items():
            self.stdout.write(f"\n{study.title} ({study.slug})")
            for label, invitation in invitations.items():
                self.stdout.write(f"{label + ':':<12} {links.absolute(invitation.get_absolute_url())}")
        super().announce()

    def account_to_set_up(self) -> str:
        # An account of its own, so that a new password here locks no researcher out.
        return "demo"
