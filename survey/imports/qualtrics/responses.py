"""Reading an export's responses."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from scoring.errors import InputError, refuse
from scoring.files.tables import Row
from scoring.rules.calibration import DEVICES
from survey.imports.qualtrics import fields, summary
from survey.imports.qualtrics.header import EXPORT_AGAIN, read_sheet
from survey.imports.qualtrics.layout import Layout, lay_out
from survey.imports.qualtrics.order import DisplayOrder
from survey.imports.qualtrics.qsf import SurveyDefinition
from survey.imports.qualtrics.questionnaire import Questionnaire
from survey.imports.qualtrics.records import ExportedTrial, ExportSummary, Response
from survey.imports.qualtrics.timers import link_timers, ran
from survey.results.exports.qualtrics import OTHER_DEVICES
from survey.site.progress import Progress
from survey.studies.models import Question

NO_FRAME, REPEATED = "reached no frame", "repeated rows"


def read_export(
    path: Path,
    name: str,
    definition: SurveyDefinition | None = None,
    progress: Progress = lambda *_: None,
    asked: Iterable[Question] = (),
) -> tuple[ExportSummary, list[Response]]:
    """The responses of real readers who reached a frame. The others are only counted. `asked` are the study's."""
    columns, rows = read_sheet(path, name)
    layout, definition = lay_out(columns, name), definition or SurveyDefinition()
    status, channel = layout.fields.get("status"), layout.fields.get("distributionchannel")
    labelled = bool(status) and not any(fields.answer(row, status).isdecimal() for row in rows)
    reader = _RowParser(
        layout, definition, rows, Questionnaire(asked, layout.questions, definition, labelled)
    )
    export = summary.from_headings(name, layout, [bool(timer) for timer in reader.timers], definition)
    found: dict[str, Response] = {}
    left_out: Counter[str] = Counter()
    problems: dict[str, str] = {}
    for done, row in enumerate(rows, 1):
        try:
            if reason := fields.not_real(row, status, channel):
                left_out[reason] += 1
            elif not (response := reader.response(row)).trials:
                left_out[NO_FRAME] += 1
            elif found.setdefault(response.reader, response) is not response:
                if found[response.reader] != response:
                    raise InputError(f'{row.place}: "{response.reader}" is above too, with other answers.')
                left_out[REPEATED] += 1
        except InputError as error:
            # One fault fills many rows; its first is enough.
            problems.setdefault(str(error).removeprefix(row.place), str(error))
        progress(done, len(rows))
    refuse(f"Nothing was imported from {name}:", list(problems.values()))
    export.left_out = dict(left_out)
    if not found:
        raise InputError(f"{name} has no response with a frame in it. {summary.left_out(left_out)}".strip())
    responses = list(found.values())
    export.labelled = labelled
    summary.add_responses(export, responses)
    export.notes += filter(None, [reader.order.note()])
    if not status:
        export.notes.append("The export has no Status column, so previews and spam may be among the readers.")
    if "startdate" in layout.fields and not all(response.started for response in responses):
        export.notes.append("Dates that are not written like 2026-03-02 10:00:00 are not kept.")
    return export, responses


class _RowParser:
    def __init__(
        self, layout: Layout, definition: SurveyDefinition, rows: list[Row], questionnaire: Questionnaire
    ) -> None:
        self.fields, self.questions, self.questionnaire = layout.fields, layout.questions, questionnaire
        self.heat_maps = [(one.tag, list(one.columns.values())) for one in layout.heat_maps]
        self.timers = link_timers(layout, rows)
        self.order = DisplayOrder(layout, definition)
        if not all(self.timers):
            # Which heat maps are randomised shows only across all the rows.
            for row in rows:
                self.order.of(row)

    def response(self, row: Row) -> Response:
        finished = fields.finished(row, self.fields.get("finished"))
        order, listed = self.order.of(row)
        trials = self._trials(row, finished, order, listed)
        return Response(
            fields.reader(row, self.fields["responseid"]),
            fields.moment(row, self.fields.get("startdate")),
            fields.moment(row, self.fields.get("enddate")) if finished else "",
            [fields.answer(row, question) for question in self.questions],
            trials,
            any(trial.heat_map in listed for trial in trials),
            self.questionnaire.cells(row),
        )

    def _trials(self, row: Row, finished: bool, order: list[int], listed: set[int]) -> list[ExportedTrial]:
        devices, trials = self._other_devices(row), []
        for index in order:
            (tag, columns), timer = self.heat_maps[index], self.timers[index]
            clicks = fields.clicks(row, columns, tag)
            seconds = (
                fields.seconds(row, timer.columns["page"]) if timer and "page" in timer.columns else None
            )
            if clicks is not None or seconds is not None or (timer and ran(row, timer)):
                seconds = None if seconds == fields.UNANSWERED else seconds
                trials.append(ExportedTrial(index, False, seconds, clicks or [], devices.get(tag, "")))
            elif not timer and finished and (index in listed or index not in self.order.randomised):
                trials.append(ExportedTrial(index, True, None, [], devices.get(tag, "")))
        # Qualtrics also calls a response finished when the reader declined, or was screened out.
        return [] if all(trial.assumed for trial in trials) else trials

    def _other_devices(self, row: Row) -> dict[str, str]:
        changes = fields.text(row, self.fields.get(OTHER_DEVICES.lower()))
        devices = dict(change.partition("=")[::2] for change in changes.split("|") if change)
        if not set(devices.values()) <= set(DEVICES):
            raise InputError(f"{row.place}: {OTHER_DEVICES} is not like Q7=phone|Q9=phone. {EXPORT_AGAIN}")
        return devices
