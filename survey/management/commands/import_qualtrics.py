import shlex
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from scoring.errors import InputError, refuse
from scoring.files.options import ReadOptions
from survey.imports.qualtrics import checking, frame_mapping
from survey.imports.qualtrics.answer_mapping import Factor, factors
from survey.imports.qualtrics.converting import convert, import_responses
from survey.imports.qualtrics.files import unzipped
from survey.imports.qualtrics.qsf import read_qsf
from survey.imports.qualtrics.records import LEAVE_OUT, AnswerMapping, ExportSummary, ImportMapping, Response
from survey.imports.qualtrics.responses import read_export
from survey.imports.task import require_points_alone
from survey.management.base import StudyCommand
from survey.management.replacing import add_replace, offering_replace
from survey.management.simulated import add_simulated, mark_simulated
from survey.site.progress import showing_progress
from survey.site.text import first_few, plural
from survey.standalone.arguments import add_as_given_argument
from survey.studies import audit
from survey.studies.models import Study
from survey.studies.questions import asked

OPTIONS = {"group": "experience", "device": "device"}


class Command(StudyCommand):
    help = "Add readings from a Qualtrics export. The same file twice adds nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path, help="the responses, as CSV, TSV or xlsx, zipped or not")
        parser.add_argument("--map", type=Path, help="a table of question, frame, width and height")
        parser.add_argument("--qsf", type=Path, help="the survey file, for sizes, codes and blocks")
        for option, example in (("experience", "'1=<200'"), ("device", "1=desktop")):
            parser.add_argument(f"--{option}", required=True, metavar="TAG", help="the question's tag or QID")
            parser.add_argument(
                f"--{option}-answer",
                action="append",
                default=[],
                metavar="ANSWER=VALUE",
                help=f"what a code or label means, like {example}; once for each",
            )
        parser.add_argument(
            "--all-shown", action="store_true", help="readers who finished saw the frames that have no timer"
        )
        add_replace(parser)
        add_simulated(parser)
        add_as_given_argument(parser)

    def run(self, study: Study, options: dict[str, Any]) -> None:
        require_points_alone(study)
        export, responses = _read(study, options["file"], options["qsf"])
        path = options["map"]
        placements = (
            frame_mapping.read_map(study, export, path, path.name)
            if path
            else frame_mapping.by_name(study, export)
        )
        if not path and not any(at.frame for at in placements):
            raise InputError("No question names a frame. Say which question is which frame with --map.")
        both = factors(study)
        group, device = (_answer_mapping(export, factor, options) for factor in both)
        mapping = ImportMapping(placements, group, device, options["all_shown"])
        problems = checking.frame_problems(study, export, mapping)
        problems += _unexplained(export, group, both[0]) + _unexplained(export, device, both[1])
        if (untimed := checking.untimed(export, mapping)) and not mapping.all_shown:
            problems.append(
                f'There is no timer beside {first_few(untimed)}, so "no click" and "not shown" look alike. '
                "If every reader who finished was shown them, add --all-shown."
            )
        refuse(f"Nothing was imported from {export.name}:", problems)
        converted = convert(study, export, responses, mapping, ReadOptions.of(options))
        mark_simulated(converted.readings, options)
        with offering_replace():
            report = import_responses(
                study, export, converted, mapping, options["replace"], audit.COMMAND_LINE
            )
        self.note([*export.notes, *converted.notes])
        for answer_mapping in (group, device):
            for answer, count in export.answers(answer_mapping.question).items():
                said = checking.answer_label(export, answer_mapping.question, answer)
                self.stdout.write(f"{said} -> {answer_mapping.values[answer]} ({count})")
        self.stdout.write("\n".join(report))


def _read(study: Study, file: Path, qsf: Path | None) -> tuple[ExportSummary, list[Response]]:
    definition = read_qsf(qsf, qsf.name) if qsf else None
    with unzipped(file, file.name) as inside, showing_progress("Responses") as progress:
        if len(inside) != 1:
            raise InputError(f"{file.name} holds {len(inside)} files. Unpack it, and give the export.")
        return read_export(*inside[0], definition, progress, asked(study))


def _answer_mapping(export: ExportSummary, factor: Factor, options: dict[str, Any]) -> AnswerMapping:
    option = OPTIONS[factor.key]
    answer_mapping = factor.propose(
        export, frame_mapping.find_question(export.questions, options[option], f"--{option}")
    )
    for pair in options[f"{option}_answer"]:
        # Either side may hold an equals sign of its own, as ">=1000" does.
        splits = [(pair[:at].strip(), pair[at + 1 :].strip()) for at, sign in enumerate(pair) if sign == "="]
        read = [(answer, value if value == LEAVE_OUT else factor.read(value)) for answer, value in splits]
        if not (valid := [(answer, value) for answer, value in read if value]):
            raise InputError(f'--{option}-answer "{pair}": write ANSWER=VALUE, {_values(factor)}')
        answer, value = valid[0]
        answer_mapping.values[answer] = value
    return answer_mapping


def _values(factor: Factor) -> str:
    return f"where VALUE is one of: {', '.join([*factor.values, LEAVE_OUT])}."


def _unexplained(export: ExportSummary, answer_mapping: AnswerMapping, factor: Factor) -> list[str]:
    option, problems = OPTIONS[factor.key], []
    unknown = checking.unexplained(export, answer_mapping, factor)
    if len(unknown) > 20:
        return [
            f"The --{option} question has {len(unknown)} different answers. Name a single-choice question."
        ]
    for answer in unknown:
        said = checking.answer_label(export, answer_mapping.question, answer)
        responses = plural(export.answers(answer_mapping.question)[answer], "response")
        survey = "--qsf with the survey file, or " if answer.isdecimal() and said == answer else ""
        problems.append(
            f'The {option} of "{said}" ({responses}) is not known. '
            f"Add {survey}--{option}-answer={shlex.quote(f'{answer}=VALUE')}, {_values(factor)}"
        )
    return problems
