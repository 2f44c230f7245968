from argparse import ArgumentParser
from typing import Any

from scoring.errors import InputError
from scoring.files.names import FrameNames
from survey.management.base import StudyCommand
from survey.site.text import plural
from survey.studies import audit, identities
from survey.studies.models import Annotation, Stimulus, Study


def lesion_numbers(text: str) -> list[int]:
    return [int(number) for number in text.split(",")]


class Command(StudyCommand):
    help = "Confirm which of a clip's outlines are the same lesion, where they were linked by their overlap."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("clip", help="the clip's name")
        change = parser.add_mutually_exclusive_group()
        change.add_argument(
            "--lesions",
            type=int,
            metavar="N",
            help="first sort the outlines into N lesions, by place and size",
        )
        change.add_argument("--join", type=lesion_numbers, metavar="1,3", help="first make these lesions one")

    def run(self, study: Study, options: dict[str, Any]) -> None:
        if not study.has_clips:
            raise InputError(f'"{study.slug}" shows still frames, whose lesions need no confirming.')
        names = FrameNames(study.stimuli.values_list("name", flat=True))
        if not (name := names.find(options["clip"])):
            raise InputError(f'The study has no clip "{options["clip"]}".{names.suggest(options["clip"])}')

        def clip() -> Stimulus:
            return study.stimuli.get(name=name)

        if clip().truth.identities != Annotation.Identities.LINKED:
            raise InputError(
                f"The lesions of {name} are settled. To change them, use the study's Clips page."
            )
        if options["lesions"] is not None:
            identities.group(clip(), options["lesions"], audit.COMMAND_LINE)
        elif options["join"]:
            identities.join(clip(), options["join"], audit.COMMAND_LINE)
        identities.confirm(clip(), audit.COMMAND_LINE)
        self.stdout.write(f"Confirmed {plural(len(clip().lesions), 'lesion')} in {name}.")
        self.list_lesions(clip())
