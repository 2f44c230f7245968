"""What is known of each clip beside its pixels: from `clips.csv`, the options, or its folders."""

from dataclasses import replace
from pathlib import Path

from scoring.errors import InputError
from scoring.files.clips.layout import ClipLayout
from scoring.files.details import Detail, Details, read_details, tables_called
from scoring.files.layouts.bare import CLASS_LISTS
from scoring.files.layouts.layout import POLYPGEN_NEGATIVES
from scoring.files.layouts.videos import cases_of
from scoring.files.layouts.words import without_shared
from scoring.files.options import ReadOptions


def add_details(folder: Path, layout: ClipLayout, options: ReadOptions) -> Details:
    """A row for each clip. Faults and notes go to the layout."""
    if options.fps is not None and not options.fps > 0:
        raise InputError(
            f"--fps is {options.fps:g}. Give the number of video frames in a second, such as 25."
        )
    boxes, clips = tables_called("boxes", layout.others), layout.clips
    tables = [
        Path(file) for file in layout.others if file.name.lower() not in CLASS_LISTS and file not in boxes
    ]
    details = read_details(folder, tables, list(clips), "clip")
    layout.problems += details.problems
    layout.notes += details.warnings
    rows = details.frames = {name: details.frames.get(name) or Detail() for name in clips}
    for name, clip in clips.items():
        if clip.pictures and not rows[name].fps:
            rows[name] = replace(rows[name], fps=options.fps)
        if rows[name].lesions is None and any(map(POLYPGEN_NEGATIVES.fullmatch, clip.path.parts)):
            rows[name] = replace(rows[name], place=str(clip.path), lesions=0)
            layout.notes.append("PolypGen's negative sequences were taken to show no lesion.")
    unrated = [name for name, clip in clips.items() if clip.pictures and not rows[name].fps]
    if unrated and not details.unreadable:
        which = f'"{unrated[0]}"' + f" and {len(unrated) - 1} more" * (len(unrated) > 1)
        layout.problems.append(f'A folder of frames needs its rate. Give "fps" in clips.csv for {which}.')
    _add_cases(layout, rows)
    return details


def _add_cases(layout: ClipLayout, rows: dict[str, Detail]) -> None:
    """Cases from a table and from folders are never mixed, since one patient could then be two."""
    if any(row.case for row in rows.values()):
        return
    places = without_shared([clip.place for clip in layout.clips.values()])
    cases = cases_of(dict(zip(rows, places, strict=True)))
    for name, case in cases.items():
        rows[name] = replace(rows[name], case=case)
    if cases:
        layout.notes.append(
            f'The folders give the cases: {len(set(cases.values()))}, such as "{min(cases.values())}". '
            'If one patient is in several, give each clip\'s "case" in clips.csv.'
        )
