"""Checking an import's mapping: what stops the import, and what the researcher should know first."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from scoring.files.coordinates.convention_words import describe
from scoring.rules.coordinates.given import Coordinates
from scoring.rules.coordinates.misreadings import find_misreadings
from scoring.rules.coordinates.patterns import sentinels
from survey.imports.qualtrics.answer_mapping import Factor, codes
from survey.imports.qualtrics.records import (
    LEAVE_OUT,
    AnswerMapping,
    ExportSummary,
    HeatMap,
    ImportMapping,
    Placement,
)
from survey.site.text import first_few, plural
from survey.studies.masks import ground_truth
from survey.studies.models import Stimulus, Study

SHAPE_TOLERANCE = 0.02


def placed(export: ExportSummary, mapping: ImportMapping) -> Iterator[tuple[HeatMap, Placement]]:
    return ((one, at) for one, at in zip(export.heat_maps, mapping.placements, strict=True) if at.frame)


def untimed(export: ExportSummary, mapping: ImportMapping) -> list[str]:
    return [heat_map.tag for heat_map, _ in placed(export, mapping) if not heat_map.timed]


def unexplained(export: ExportSummary, answer_mapping: AnswerMapping, factor: Factor) -> list[str]:
    allowed = {*factor.values, LEAVE_OUT}
    return [
        given
        for given in export.answers(answer_mapping.question)
        if answer_mapping.values.get(given) not in allowed
    ]


def answer_label(export: ExportSummary, question: int | None, answer: str) -> str:
    """An answer as the researcher sees it: its code, with the label if the .qsf gives one."""
    if question is None or not answer:
        return "Every reader" if question is None else "No answer"
    label = codes(export, export.questions[question]).get(answer)
    return f"{answer}: {label}" if label else answer


def frame_problems(study: Study, export: ExportSummary, mapping: ImportMapping) -> list[str]:
    frames = {frame.name: frame for frame in study.frames.all()}
    problems = []
    if missing := [name for name in frames if name not in {at.frame for at in mapping.placements}]:
        problems.append(
            f"No question is matched to {first_few(missing)}, so no reading would be complete. Match one to each, "
            "or first leave those frames out on the study's Frames page."
        )
    faults: dict[str, list[str]] = {}
    for heat_map, at in placed(export, mapping):
        if fault := placement_fault(heat_map, at, frames.get(at.frame)):
            faults.setdefault(fault, []).append(heat_map.tag)
    problems += [f"{first_few(tags)}: {fault}" for fault, tags in faults.items()]
    return problems + list(filter(None, [size_that_fits(study, export, mapping)] if faults else []))


def placement_fault(heat_map: HeatMap, at: Placement, frame: Stimulus | None) -> str:
    if not frame:
        return f'The study no longer uses the frame "{at.frame}". Choose another.'
    if not at.size:
        return "The size of the picture in Qualtrics is needed. Give its width and height, or add the .qsf."
    width, height = at.size
    expected = width * frame.height / frame.width
    if abs(height - expected) > max(1, SHAPE_TOLERANCE * expected):
        return (
            f"{width} × {height} is not the shape of the frame, which is {frame.width} × {frame.height}. "
            f"At that width the height would be {round(expected)}. Correct the size or the frame."
        )
    # A click on the very edge can be given as the width itself.
    if heat_map.reach[0] > width or heat_map.reach[1] > height:
        return f"Some clicks lie outside {width} × {height}, so the picture in Qualtrics was larger. Correct the size."
    return ""


def cautions(study: Study, export: ExportSummary, mapping: ImportMapping) -> list[str]:
    found, used = [], list(placed(export, mapping))
    if unused := [
        one.tag for one, at in zip(export.heat_maps, mapping.placements, strict=True) if not at.frame
    ]:
        found.append(
            f"Questions that are matched to no frame of the study are not imported: {first_few(unused)}."
        )
    max_points = study.condition.max_points
    if (most := max((heat_map.most_clicks for heat_map, _ in used), default=0)) > max_points:
        found.append(
            f"Readers left up to {most} clicks on a frame, but this study allows "
            f"{plural(max_points, 'point')}. Only the last ones count."
        )
    return found


def size_that_fits(study: Study, export: ExportSummary, mapping: ImportMapping) -> str:
    """For someone who has to give a size: how the clicks are given, if the lesions tell. It is only ever shown."""
    frames = list(study.frames.all())
    index = {frame.name: at for at, frame in enumerate(frames)}
    rows = [
        (index[at.frame], *click)
        for one, at in placed(export, mapping)
        if at.frame in index
        for click in one.sample
    ]
    table = np.array(rows, np.intp).reshape(-1, 3)
    sizes = np.array([(frame.width, frame.height) for frame in frames], float)[table[:, 0]]
    given = replace(Coordinates.of(table[:, 0], table[:, 1:].astype(float), sizes), whole_pixels=True)
    if (empty := sentinels(given)).any():
        value = given.numbers[empty][0, 0]
        return f'Clicks are repeated at exactly ({value:g}, {value:g}), which seems to stand for "no click".'
    for found in find_misreadings(given, ground_truth(frames)):
        return (
            f"The clicks seem to be given {describe(found.convention, given).name}: "
            f"{found.hits.sum():,} of {found.judged.sum():,} on frames with a lesion then lie on one. Try that size."
        )
    return ""
