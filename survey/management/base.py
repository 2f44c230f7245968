"""What the commands share."""

import shlex
from argparse import ArgumentParser
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

from django.core.management.base import BaseCommand
from django.urls import reverse

from survey.site import links
from survey.site.text import first_few, plural
from survey.studies import audit
from survey.studies.frame_states import outline_cautions
from survey.studies.lifecycle import find_study
from survey.studies.models import WARNED, Stimulus, Study
from survey.studies.review import cautions, summary


class PlainCommand(BaseCommand):
    """A command whose help lists only its own options."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *(
            "--version",
            "--verbosity",
            "--settings",
            "--pythonpath",
            "--traceback",
            "--no-color",
            "--force-color",
        )
    }

    def logged(self, study: Study, action: str) -> AbstractContextManager[None]:
        return audit.logged(study, audit.COMMAND_LINE, action)

    def note(self, notes: Iterable[str]) -> None:
        for note in notes:
            self.stderr.write(f"Note: {note}", self.style.WARNING)

    def caution(self, study: Study) -> None:
        for caution in outline_cautions(study) + cautions(study):
            self.stderr.write(f"Caution: {caution}", self.style.WARNING)

    def describe_import(self, study: Study) -> None:
        audit.record(study, audit.COMMAND_LINE, f"Imported the {study.noun}s")
        self.note(warning for frame in study.stimuli.filter(WARNED) for warning in frame.warnings)
        self.caution(study)
        self.stdout.write(f'Imported "{study.slug}": {summary(study)}.')
        if study.has_clips:
            self._next_for_clips(study)
        elif study.needs_outlines:
            page = links.absolute(reverse("staff:outlines", args=[study.slug]))
            self.stdout.write(f"Next, outline the lesions, or send experts a link to do so: {page}")

    def _next_for_clips(self, study: Study) -> None:
        page = links.absolute(reverse("staff:frames", args=[study.slug]))
        if study.needs_outlines:
            self.stdout.write(f"Next, outline the lesions on a few video frames of each clip: {page}")
        for clip in (linked := study.unconfirmed):
            self.stdout.write(
                f"{clip} needs its lesions' identities confirmed. Its truth has no ids, and linking its outlines "
                f"gave {plural(len(clip.lesions), 'lesion')}:"
            )
            self.list_lesions(clip)
        if linked:
            self.stdout.write(
                f"Before the study can open, confirm or correct them: {page}\n"
                f"Or run: confirm_identities {study.slug} {shlex.quote(linked[0].name)} --lesions N"
            )

    def list_lesions(self, clip: Stimulus) -> None:
        for number, lesion in enumerate(clip.lesions, 1):
            spans = [f"{first} to {last}" if first < last else str(first) for first, last in lesion["spans"]]
            self.stdout.write(f"  Lesion {number}: video frames {first_few(spans)}")


class StudyCommand(PlainCommand):
    """A command whose first argument is a study."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the study's slug")

    def handle(self, *args: Any, **options: Any) -> None:
        self.run(find_study(options["slug"]), options)

    def run(self, study: Study, options: dict[str, Any]) -> None:
        raise NotImplementedError
