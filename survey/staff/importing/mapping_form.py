"""The form in which a researcher corrects an import's mapping. Its fields follow the export, so it is built by hand."""

import math
import re
from collections import Counter
from typing import Any

from django.http import QueryDict

from survey.imports.qualtrics import checking, frame_mapping
from survey.imports.qualtrics.answer_mapping import Factor, factors, is_code
from survey.imports.qualtrics.records import AnswerMapping, ExportSummary, ImportMapping, Placement
from survey.site.text import first_few
from survey.studies.models import Stimulus, Study

SIZE = re.compile(r"\s*([1-9][0-9]{0,4})\s*[x×*,;\s]\s*([1-9][0-9]{0,4})\s*(?:px)?\s*", re.IGNORECASE)
NOT_ASKED = "none"
NO_SIZE = "no size"
RING_GAP = 0.02
SOURCES = {
    frame_mapping.MAP: "from your map",
    frame_mapping.QSF: "from the survey file",
    frame_mapping.TEXT: "from the question's text",
    frame_mapping.ORDER: "guessed from the order",
    frame_mapping.CHOSEN: "set by you",
    NO_SIZE: "for you to give",
}


def posted_mapping(data: QueryDict, export: ExportSummary, proposed: ImportMapping) -> ImportMapping:
    placements = []
    for n, before in enumerate(proposed.placements):
        frame, found = data.get(f"frame-{n}", ""), SIZE.fullmatch(data.get(f"size-{n}", ""))
        size = (int(found[1]), int(found[2])) if found else None
        frame_from = before.frame_from if frame == before.frame else frame_mapping.CHOSEN
        size_from = before.size_from if size == tuple(before.size or ()) else frame_mapping.CHOSEN
        placements.append(Placement(frame, size, frame_from, size_from))
    group, device = (_posted_answers(data, export, key) for key in ("group", "device"))
    return ImportMapping(placements, group, device, "all_shown" in data)


def _posted_answers(data: QueryDict, export: ExportSummary, key: str) -> AnswerMapping:
    chosen = data.get(key, "")
    question = {str(n): n for n in range(len(export.questions))}.get(chosen)
    answers = enumerate(export.answers(question))
    return AnswerMapping(question, {answer: data.get(f"{key}-{chosen}-{n}", "") for n, answer in answers})


def problems(study: Study, export: ExportSummary, mapping: ImportMapping) -> list[str]:
    found = []
    for factor, answer_mapping in zip(factors(study), (mapping.group, mapping.device), strict=True):
        if unknown := checking.unexplained(export, answer_mapping, factor):
            said = [
                f'"{checking.answer_label(export, answer_mapping.question, answer)}"' for answer in unknown
            ]
            found.append(f"Choose a {factor.key} for {first_few(said)}.")
    found += checking.frame_problems(study, export, mapping)
    if (untimed := checking.untimed(export, mapping)) and not mapping.all_shown:
        found.append(
            f"There is no timer for {first_few(untimed)}. Confirm below that readers who finished saw them."
        )
    return found


def fields(study: Study, export: ExportSummary, mapping: ImportMapping) -> dict[str, Any]:
    """The context from which the template draws the form."""
    group, device = factors(study)
    frames = {frame.name: frame for frame in study.frames.all()}
    cards = [
        {
            "heat_map": heat_map,
            "frame": frames.get(at.frame),
            "size": at.size,
            "source": SOURCES.get(at.frame_from, "") if at.frame else "",
            "guessed": at.frame_from == frame_mapping.ORDER,
            "fault": at.frame and at.size and checking.placement_fault(heat_map, at, frames.get(at.frame)),
            # One path of dots, since a study can have tens of thousands.
            "dots": "".join(f"M{x}.5 {y}.5h0" for x, y in heat_map.sample),
        }
        for heat_map, at in zip(export.heat_maps, mapping.placements, strict=True)
    ]
    used = [at for at in mapping.placements if at.frame]
    unsized = not all(at.size for at in used)
    widths = {at.size[0] for at in used if at.size}
    return {
        "factors": [
            _factor(export, group, mapping.group, study.grouping.name),
            _factor(export, device, mapping.device, "Device"),
        ],
        "cards": cards,
        "frames": list(frames.values()),
        "rings": {frame.id: _rings(frame) for frame in frames.values()},
        "frame_sources": _sources([at.frame_from for at in used]),
        "size_sources": _sources([at.size_from if at.size else NO_SIZE for at in used]),
        "guessed": any(at.frame_from == frame_mapping.ORDER for at in used),
        "unsized": unsized,
        "size_that_fits": unsized and checking.size_that_fits(study, export, mapping),
        "furthest": max(heat_map.reach[0] for heat_map in export.heat_maps),
        "width": widths.pop() if len(widths) == 1 else "",
        "untimed": first_few([heat_map.tag for heat_map in export.heat_maps if not heat_map.timed]),
        "all_shown": mapping.all_shown,
    }


def _rings(frame: Stimulus) -> str:
    """A path round each lesion, in shares of the frame. Clicks hide the outline of a small one."""
    path = ""
    for lesion in frame.lesions:
        radius = math.sqrt(lesion["area"] / math.pi) + RING_GAP * frame.width
        across, down = radius / frame.width, radius / frame.height
        path += f"M{lesion['x'] / frame.width - across:.4f} {lesion['y'] / frame.height:.4f}"
        path += "".join(f"a{across:.4f} {down:.4f} 0 0 0 {side * across:.4f} 0" for side in (2, -2))
    return path


def _sources(sources: list[str]) -> str:
    counts = Counter(sources)
    return ", ".join(f"{'all' if len(counts) == 1 else n} {SOURCES[source]}" for source, n in counts.items())


def _factor(export: ExportSummary, factor: Factor, chosen: AnswerMapping, title: str) -> dict[str, Any]:
    """Every question gets its table of answers, and the page shows the chosen one's."""
    questions = []
    for index in [*range(len(export.questions)), None]:
        values = (chosen if index == chosen.question else factor.propose(export, index)).values
        answers = [
            (answer, checking.answer_label(export, index, answer), count, values.get(answer, ""))
            for answer, count in export.answers(index).items()
        ]
        asked = None if index is None else export.questions[index]
        questions.append(
            {
                "value": NOT_ASKED if index is None else index,
                "label": f"{asked.tag}: {asked.text}".rstrip(": ")
                if asked
                else "The survey did not ask this",
                "chosen": index == chosen.question,
                "answers": answers,
                "coded": any(is_code(export, answer) and said == answer for answer, said, *_ in answers),
            }
        )
    options = [(value, value.title() if factor.key == "device" else value) for value in factor.values]
    return {"key": factor.key, "title": title, "questions": questions, "options": options}
