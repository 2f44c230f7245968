"""Storing an export's responses as readings, by a mapping that has been checked."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from scoring.errors import InputError, refuse
from scoring.files.options import ReadOptions
from scoring.rules.points import Point
from survey.imports.imported import Answer, ImportedReading
from survey.imports.misread import Fixes, check_readings
from survey.imports.qualtrics import checking, embedded, questionnaire, summary
from survey.imports.qualtrics.header import EXPORT_AGAIN
from survey.imports.qualtrics.records import LEAVE_OUT, AnswerMapping, ExportSummary, ImportMapping, Response
from survey.imports.qualtrics.responses import NO_FRAME
from survey.imports.storing import store_readings
from survey.imports.task import require_points_alone
from survey.site.text import first_few
from survey.studies import audit
from survey.studies.models import Stimulus, Study

BY_CHOICE = "by your choice"
FIXES = Fixes(
    "Give the width and height of the picture in Qualtrics, not those of the original.",
    'Empty cells seem to have been filled with 0. Export from Qualtrics again, without "Recode seen but unanswered '
    'questions".',
    f"A spreadsheet may have dropped their decimal points. {EXPORT_AGAIN}",
)
Target = tuple[Stimulus, int, int]


@dataclass(frozen=True)
class Converted:
    """An export's readings, the readers who are `skipped`, and the counts of all that are `left_out`, by reason."""

    readings: list[ImportedReading]
    skipped: set[str]
    left_out: Counter[str]
    notes: list[str]


def convert(
    study: Study,
    export: ExportSummary,
    responses: list[Response],
    mapping: ImportMapping,
    options: ReadOptions,
) -> Converted:
    """Raises `Ambiguous` if the clicks or the times look misread."""
    require_points_alone(study)
    refuse(f"Nothing was imported from {export.name}:", checking.frame_problems(study, export, mapping))
    frames = {frame.name: frame for frame in study.frames.all()}
    targets = {
        n: (frames[at.frame], *at.size) for n, at in enumerate(mapping.placements) if at.frame and at.size
    }
    readings, left_out = [], Counter(export.left_out)
    fields, lost = embedded.field_values(study, export, responses)
    asked, unread = questionnaire.answers_of(study, responses)
    for response in responses:
        group, device = _mapped_value(response, mapping.group), _mapped_value(response, mapping.device)
        if LEAVE_OUT in (group, device):
            left_out[BY_CHOICE] += 1
        elif answers := _answers(response, targets, device, export, mapping):
            ended = response.ended if len(answers) == len(frames) else ""
            times = _moment(response.started), _moment(ended)
            readings.append(
                ImportedReading(
                    response.reader,
                    group,
                    answers,
                    *times,
                    response.order_known,
                    fields=fields[response.reader] | asked[response.reader],
                )
            )
        else:
            left_out[NO_FRAME] += 1
    skipped = {response.reader for response in responses} - {reading.reader for reading in readings}
    notes = check_readings(study, readings, export.name, options, FIXES).notes
    return Converted(
        readings, skipped, left_out, notes + lost + unread + checking.cautions(study, export, mapping)
    )


@transaction.atomic
def import_responses(
    study: Study,
    export: ExportSummary,
    converted: Converted,
    mapping: ImportMapping,
    replacing: bool,
    actor: object,
) -> list[str]:
    """Store all of the readings or none. Returns the counts, as sentences."""
    outcome = store_readings(
        study, converted.readings, export.name, replacing=replacing, left_out=converted.skipped
    )
    report = [str(outcome), summary.left_out(converted.left_out)]
    if tags := checking.untimed(export, mapping):
        report.append(f"Without a timer, readers who finished were taken to have seen {first_few(tags)}.")
    report = list(filter(None, report))
    logged = " ".join(report + converted.notes)
    audit.record(study, actor, f"Imported readings from {export.name}. {logged}")
    return report


def _mapped_value(response: Response, answer_mapping: AnswerMapping) -> str:
    return answer_mapping.values[
        "" if answer_mapping.question is None else response.answers[answer_mapping.question]
    ]


def _moment(text: str) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def _answers(
    response: Response, targets: dict[int, Target], device: str, export: ExportSummary, mapping: ImportMapping
) -> dict[int, Answer]:
    trials = [trial for trial in response.trials if trial.heat_map in targets]
    if all(trial.assumed for trial in trials):
        return {}
    answers: dict[int, Answer] = {}
    for trial in trials:
        frame, width, height = targets[trial.heat_map]
        if trial.assumed and not mapping.all_shown:
            continue
        # Two questions may share a frame, as in a survey with a branch for each language.
        if frame.id in answers:
            tags = [one.tag for one, at in checking.placed(export, mapping) if at.frame == frame.name]
            raise InputError(
                f"Nothing was imported from {export.name}: {' and '.join(tags)} are matched to the same frame, "
                f'{frame.name}, and "{response.reader}" saw it twice. Keep one of them.'
            )
        clicks: list[Point] = [
            (_centre(x, width, frame.width), _centre(y, height, frame.height)) for x, y in trial.clicks
        ]
        answers[frame.id] = Answer(
            frame, len(answers) + 1, trial.device or device, trial.seconds, clicks, (width, height)
        )
    return answers


def _centre(pixel: int, graphic: int, frame: int) -> float:
    """The middle of a pixel of the graphic, on the frame."""
    return (min(pixel, graphic - 1) + 0.5) * frame / graphic
