from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from scoring.files.sources import read_source
from survey.demo.study import synthetic_study
from survey.management.commands import serve
from survey.readings.inviting import make_links
from survey.results.computing import refresh
from survey.site import links
from survey.site.progress import showing_progress
from survey.studies import audit
from survey.studies.importing import import_study
from survey.studies.lifecycle import open_study, unused_slug

LINKS = 2


class Command(serve.Command):
    help = (
        "Make a ready study and serve it. Without SOURCE, the frames are synthetic and the readers simulated."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", nargs="?", type=Path, help="your own frames and masks: a folder or zip")
        super().add_arguments(parser)

    def prepare(self, options: dict[str, Any]) -> None:
        source = options["source"]
        with showing_progress("Reading frames" if source else "Drawing frames") as progress:
            if source:
                self.study = import_study(
                    read_source(source, progress=progress, require_truth=True),
                    unused_slug(source.resolve().stem),
                )
            else:
                self.study = synthetic_study(progress)
        if source:
            self.describe_import(self.study)
        open_study(self.study)
        self.invitations = make_links(self.study, LINKS, audit.COMMAND_LINE)
        refresh(self.study)

    def announce(self) -> None:
        first, second = (links.absolute(invitation.get_absolute_url()) for invitation in self.invitations)
        self.stdout.write(f"\n{self.study.title} ({self.study.slug})")
        self.stdout.write(f"Reader link: {first}\nAnother:     {second}")
        super().announce()

    def account_to_set_up(self) -> str:
        # An account of its own, so that a new password here locks no researcher out.
        return "demo"
