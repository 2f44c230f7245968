"""Telling a researcher's files apart by what they hold, inside a zip too."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from zipfile import is_zipfile

from scoring.errors import InputError
from scoring.files.cells import read_grids
from scoring.files.folders import is_workbook, list_files, open_folder
from scoring.files.kinds import TABLE, other_kind
from survey.imports.qualtrics.frame_mapping import MAP_COLUMNS
from survey.imports.qualtrics.header import is_export
from survey.imports.readings_file import COLUMNS

EXPORT, SURVEY, MAP, READINGS = "Qualtrics export", "survey file", "map", "table of readings"

Named = tuple[Path, str]


@contextmanager
def unzipped(path: Path, name: str) -> Iterator[list[Named]]:
    """The files in a zip, or else the file itself. Qualtrics zips a download unless told not to."""
    if not is_zipfile(path) or is_workbook(path):
        yield [(path, name)]
        return
    with open_folder(path, name) as folder:
        yield [(file, file.name) for file in list_files(folder)]


@contextmanager
def sorted_out(files: Iterable[Named]) -> Iterator[dict[str, Named]]:
    found: dict[str, Named] = {}
    with ExitStack() as stack:
        for given in files:
            for path, name in stack.enter_context(unzipped(*given)):
                if (kind := _kind(path, name)) in found:
                    raise InputError(f"{found[kind][1]} and {name} are each a {kind}. Import one at a time.")
                found[kind] = (path, name)
        if READINGS in found and len(found) > 1:
            raise InputError(f"{found[READINGS][1]} is a table of readings. Choose it by itself.")
        if not {EXPORT, READINGS} & found.keys():
            raise InputError("The responses are missing. Choose the export from Qualtrics as well.")
        yield found


def _kind(path: Path, name: str) -> str:
    with path.open("rb") as file:
        if name.lower().endswith(".qsf") or b'"SurveyEntry"' in file.read(100):
            return SURVEY
    grids = read_grids(path, name)
    rows = [{cell.strip().lower() for cell in cells} for grid in grids for _, cells in grid.head]
    if any(map(is_export, grids)) and not any(set(COLUMNS) <= row for row in rows):
        return EXPORT
    if any("reader" in row and row & {"frame", "clip"} for row in rows):
        return READINGS
    if any(set(MAP_COLUMNS) <= row for row in rows):
        return MAP
    raise InputError(
        other_kind(path, name, TABLE)
        or f'{name} is not a Qualtrics export, which has a column "ResponseId"; nor a map, with "question" and '
        '"frame"; nor a table of readings, with "reader" and "frame" or "clip". Check that you chose the right file.'
    )
