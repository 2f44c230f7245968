"""Summarising an export, so that its mapping can be made and checked without its responses."""

import re
from collections import Counter
from collections.abc import Mapping

from scoring.errors import InputError
from survey.imports.qualtrics.header import Column
from survey.imports.qualtrics.layout import Layout
from survey.imports.qualtrics.qsf import HOW_TO_GET, SurveyDefinition
from survey.imports.qualtrics.records import ExportedQuestion, ExportSummary, HeatMap, Response

# More dots than this would hide the frame.
SAMPLE = 200


def left_out(counts: Mapping[str, int]) -> str:
    listed = ", ".join(f"{reason} ({count})" for reason, count in counts.items() if count)
    return f"Left out: {listed}." if listed else ""


def from_headings(
    name: str, layout: Layout, timed: list[bool], definition: SurveyDefinition
) -> ExportSummary:
    """A summary of what the headings and the .qsf say, with no responses yet."""
    heat_maps, known = [], False
    for one, has_timer in zip(layout.heat_maps, timed, strict=True):
        heat_maps.append(heat_map := HeatMap(one.tag, one.id, one.text, has_timer))
        if (found := definition.find(one.id, one.tag)) and found.kind == "HeatMap":
            heat_map.id, heat_map.size, known = found.id, found.size, True
    if definition.name and not known:
        raise InputError(
            f"{definition.name} is from another survey: it has none of the heat maps in {name}. {HOW_TO_GET}"
        )
    return ExportSummary(name, heat_maps, [_question(column, definition) for column in layout.questions])


def _question(column: Column, definition: SurveyDefinition) -> ExportedQuestion:
    if found := definition.find(column.id, column.tag):
        return ExportedQuestion(column.tag, found.id, column.text, found.kind == "MC", found.labels)
    typed = any(name.upper().endswith("TEXT") for name in (column.id, column.tag))
    closed = False if typed else True if re.fullmatch(r"QID\d+", column.id) else None
    return ExportedQuestion(column.tag, column.id, column.text, closed)


def add_responses(export: ExportSummary, responses: list[Response]) -> None:
    """Add the responses' counts and clicks to the summary."""
    export.responses = len(responses)
    for index, question in enumerate(export.questions):
        question.counts = dict(sorted(Counter(response.answers[index] for response in responses).items()))
    clicks: list[list[tuple[int, int]]] = [[] for _ in export.heat_maps]
    for response in responses:
        for trial in response.trials:
            if trial.clicks:
                heat_map = export.heat_maps[trial.heat_map]
                heat_map.most_clicks = max(heat_map.most_clicks, len(trial.clicks))
                clicks[trial.heat_map] += trial.clicks
    for heat_map, own in zip(export.heat_maps, clicks, strict=True):
        heat_map.clicks, heat_map.sample = len(own), own[:: len(own) // SAMPLE + 1]
        heat_map.reach = (max((x for x, _ in own), default=0), max((y for _, y in own), default=0))
