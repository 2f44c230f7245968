"""Which heat map showed which frame, and at what size: from the researcher's map, or proposed."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from scoring.errors import InputError, refuse
from scoring.files.names import FrameNames, fold
from scoring.files.tables import Row, read_table
from survey.imports.qualtrics.records import ExportedQuestion, ExportSummary, HeatMap, Placement
from survey.site.text import first_few
from survey.studies.models import Stimulus, Study

MAP_COLUMNS = ("question", "frame")
MAP, QSF, TEXT, ORDER, CHOSEN = "map", "qsf", "text", "order", "chosen"


def find_question(questions: Sequence[HeatMap | ExportedQuestion], text: str, where: str) -> int:
    """A question by its tag or, since tags can repeat, by its QID."""
    found = [n for n, one in enumerate(questions) if text and fold(text) in (fold(one.tag), fold(one.id))]
    if len(found) > 1:
        ids = " or ".join(filter(None, (questions[n].id for n in found)))
        fix = f"Write {ids} instead" if ids else "Give each its own tag in Qualtrics, and export again"
        raise InputError(f'{where}: {len(found)} questions have the tag "{text}". {fix}.')
    if not found:
        tags = ", ".join(one.tag for one in questions[:12]) + (", …" if len(questions) > 12 else "")
        raise InputError(f'{where}: the export has no such question as "{text}". It has: {tags or "none"}.')
    return found[0]


def read_map(study: Study, export: ExportSummary, path: Path, name: str) -> list[Placement]:
    frames = {frame.name: frame for frame in study.stimuli.all()}
    names, placements = FrameNames(frames), [Placement() for _ in export.heat_maps]
    problems, resized = [], []
    for row in read_table(path, MAP_COLUMNS, name).rows:
        try:
            index = find_question(export.heat_maps, row.text("question"), row.place)
            heat_map, text = export.heat_maps[index], row.text("frame")
            if not (frame := names.find(text)):
                raise InputError(f'{row.place}: the study has no frame "{text}".{names.suggest(text)}')
            size = _size(row)
            used = frame if frames[frame].role == Stimulus.Role.STUDY else ""
            placement = Placement(used, size or heat_map.size, MAP, MAP if size else QSF)
            if placements[index].frame_from and placements[index] != placement:
                raise InputError(f"{row.place}: {heat_map.tag} is listed above too. Keep one of the rows.")
            placements[index] = placement
            if size and heat_map.size and size != heat_map.size:
                resized.append(heat_map.tag)
        except InputError as error:
            problems.append(str(error))
    refuse(f"{name} does not fit the study and the export:", problems)
    if resized:
        export.notes.append(
            f"The map and the .qsf differ on the size of {first_few(resized)}. The map's is used."
        )
    return placements


def _size(row: Row) -> tuple[int, int] | None:
    width, height = row.integer("width"), row.integer("height")
    if width is None and height is None:
        return None
    if not width or not height or min(width, height) < 1:
        raise InputError(f"{row.place}: give both width and height, in pixels, like 900 and 506.")
    return width, height


def by_name(study: Study, export: ExportSummary) -> list[Placement]:
    """The frames that the questions' own words name. A .qsf knows a picture only by its id in Qualtrics."""
    roles = dict(study.stimuli.values_list("name", "role"))
    names = FrameNames(roles)
    # A bare number in a sentence, as in "Image 3 of 65", names nothing.
    spellings = [
        re.escape(fold(name)) + (r"(?=\.[a-z]{3})" if name.isdecimal() else "")
        for name in sorted(roles, key=len, reverse=True)
    ]
    mention = re.compile(rf"(?<![\w-])(?:{'|'.join(spellings)})(?![\w-])")
    placements = []
    for heat_map in export.heat_maps:
        placement = Placement(size=heat_map.size, size_from=QSF)
        texts = (heat_map.tag, heat_map.text)
        # A slash makes a path of a name, and "Image 3/65" is none.
        words = [text for text in texts if "/" not in text]
        words += [word for text in texts for word in mention.findall(fold(text))]
        if len(found := set(filter(None, map(names.find, words)))) == 1:
            placement.frame, placement.frame_from = found.pop(), TEXT
        placements.append(placement)
    uses = Counter(placement.frame for placement in placements)
    for placement in placements:
        if uses[placement.frame] > 1:
            placement.frame = placement.frame_from = ""  # Part of the instructions, it seems.
        elif roles.get(placement.frame) != Stimulus.Role.STUDY:
            placement.frame = ""
    return placements


def guess_frames(study: Study, placements: list[Placement]) -> None:
    """Match the rest in order. Use it only where the researcher will see the clicks over the frames."""
    taken = {placement.frame for placement in placements}
    spare = [name for name in study.frames.values_list("name", flat=True) if name not in taken]
    unnamed = [placement for placement in placements if not placement.frame_from]
    for placement, name in zip(unnamed, spare, strict=False):
        placement.frame, placement.frame_from = name, ORDER
