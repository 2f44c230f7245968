"""What `frames.csv` says about each frame, or `clips.csv` about each clip."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from scoring.errors import InputError
from scoring.files.names import FrameNames, fold
from scoring.files.numbers import is_missing, parse_number
from scoring.files.spellings import variants
from scoring.files.tables import Row, Table, read_table

TABLE_EXTENSIONS = frozenset({".csv", ".tsv", ".xlsx", ".xls", ".ods"})
# Headings that are kept as metadata, though their author probably expected more of them.
LOOKALIKES = {
    "case": ("cases", "case id", "case_id", "patient", "patient id", "patient_id", "video", "video_id"),
    "modality": ("modalities", "light"),
    "lesions": ("lesion", "polyps"),
}
OWN_COLUMNS = {"frame": ("frame",), "clip": ("clip", "fps")}
MOST_GROUPS = 12  # A column with more values holds names or notes, which are kept as they were typed.
SPREADSHEET_ERRORS = frozenset({"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!"})


@dataclass(frozen=True)
class Detail:
    """One frame's row. The default stands for a frame that has none."""

    place: str = ""
    case: str = ""
    modality: str = ""
    lesions: int | None = None
    metadata: dict[str, str] = field(default_factory=dict)
    fps: float | None = None
    # How the table wrote those names in `metadata` that it did not write in lower case.
    headings: dict[str, str] = field(default_factory=dict)


@dataclass
class Details:
    frames: dict[str, Detail] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unreadable: bool = False


def tables_called(stem: str, files: Sequence[PurePath]) -> list[PurePath]:
    # Where Windows hides extensions, people make frames.csv.csv.
    stems = stem, f"{stem}.csv"
    return [file for file in files if file.suffix.lower() in TABLE_EXTENSIONS and fold(file.stem) in stems]


def read_details(folder: Path, files: Sequence[Path], frames: Sequence[str], noun: str = "frame") -> Details:
    """Find the table of frames among `files`, which are relative to `folder`, and match it to `frames`.

    With the `noun` "clip", they are clips.
    """
    if not (found := tables_called(f"{noun}s", files)):
        unread = [
            f'{file} was not read. If it lists the {noun}s, call it "{noun}s{file.suffix}".'
            for file in files
            if file.suffix.lower() in TABLE_EXTENSIONS
        ]
        return Details(warnings=unread[:3])
    if len(found) > 1:
        listed = " and ".join(map(str, found))
        return Details(problems=[f"{listed} each describe the {noun}s. Keep one."], unreadable=True)
    try:
        table = read_table(folder / found[0], [noun], str(found[0]))
    except InputError as error:
        return Details(problems=[str(error).replace("\n", "\n  ")], unreadable=True)
    details = _match(table, FrameNames(frames), noun)
    details.warnings = _doubts(table, details, frames, noun) + _join_spellings(table, details.frames, noun)
    return details


def _match(table: Table, names: FrameNames, noun: str) -> Details:
    details = Details()
    for row in table.rows:
        written = row.text(noun)
        frame = names.find(written)
        if not written:
            details.problems.append(f"{row.place} names no {noun}. Fill in its name or delete the row.")
        elif frame is None:
            details.problems.append(
                f'{row.place}: there is no {noun} "{written}". Add it, correct the name or delete the row.'
                + names.suggest(written)
            )
        elif frame in details.frames:
            earlier = details.frames[frame].place
            details.problems.append(f'{row.place} repeats the {noun} "{frame}" of {earlier}. Keep one row.')
        else:
            try:
                details.frames[frame] = _detail(row, noun)
            except InputError as error:
                details.problems.append(str(error))
    return details


def _detail(row: Row, noun: str) -> Detail:
    lesions, fps = row.integer("lesions"), _rate(row) if noun == "clip" else None
    if lesions is not None and lesions < 0:
        raise InputError(f'{row.place}: "lesions" is {lesions}. Write 0 or more, or leave it empty.')
    others = [column for column in row.table.columns if column not in (*OWN_COLUMNS[noun], *LOOKALIKES)]
    return Detail(
        place=row.place,
        case=_label(row, "case"),
        modality=_label(row, "modality").upper(),
        lesions=lesions,
        # Results are split by "lesions" too, but only where the table gives it.
        metadata={column: row.text(column) for column in others}
        | ({} if lesions is None else {"lesions": str(lesions)}),
        fps=fps,
        headings={column: written for column in others if (written := row.table.headings[column]) != column},
    )


def _rate(row: Row) -> float | None:
    """No clip has thousands of video frames a second, so the mark in 23.976 is a decimal one."""
    fps = parse_number(row.text("fps")) or row.number("fps")
    if fps is not None and fps <= 0:
        raise InputError(f'{row.place}: "fps" is {fps:g}. Write the number of video frames in a second.')
    return fps


def _label(row: Row, column: str) -> str:
    """A cell as a name. NA is none and #N/A is refused, or they would join unrelated frames into one case."""
    text = row.text(column)
    if text in SPREADSHEET_ERRORS:
        raise InputError(f'{row.place}: "{column}" is the error {text}. Correct it or leave it empty.')
    # A no-break or doubled space would otherwise split one patient into two cases.
    return "" if is_missing(text) else " ".join(text.split())


def _doubts(table: Table, details: Details, frames: Sequence[str], noun: str) -> list[str]:
    doubts = [
        f'{table.name}: the column "{table.headings[other]}" is only kept as a note. '
        f'To use it as "{column}", give it that heading.'
        for column, others in LOOKALIKES.items()
        for other in others
        if other in table.columns and column not in table.columns
    ]
    cases = {frame: detail.case for frame, detail in details.frames.items() if detail.case}
    if cases and (without := [frame for frame in frames if frame not in cases]):
        doubts.append(
            f"{table.name} gives no case for {len(without)} of {len(frames)} {noun}s, "
            f'such as "{without[0]}". Until each has one, nothing is claimed about new cases.'
        )
    # Patients' codes may differ by no more than this, so they are never joined unasked.
    doubts += [
        f'{table.name}: "{first}" and "{other}" count as two cases. If one, spell them alike.'
        for first, *others in variants(cases.values())
        for other in others
    ]
    return doubts


def _join_spellings(table: Table, frames: dict[str, Detail], noun: str) -> list[str]:
    """In the columns that sort frames into groups, give each label its usual spelling. Returns what was changed."""
    notes = []
    for column in table.columns:
        if column in (*OWN_COLUMNS[noun], "case", "lesions", *LOOKALIKES["case"]):
            continue
        labels = {
            frame: detail.modality if column == "modality" else detail.metadata[column]
            for frame, detail in frames.items()
        }
        groups = variants(labels.values())
        if len(groups) > MOST_GROUPS and column != "modality":
            continue
        usual = {other: first for first, *others in groups for other in others}
        for frame, label in labels.items():
            if label in usual and column == "modality":
                frames[frame] = replace(frames[frame], modality=usual[label])
            elif label in usual:
                frames[frame].metadata[column] = usual[label]
        if usual:
            changes = ", ".join(
                f'"{other}" became "{first}"' for other, first in list(usual.items())[:MOST_GROUPS]
            )
            notes.append(
                f'{table.name}: in the column "{table.headings[column]}", some labels differ only in spelling. '
                f"They were joined: {changes}. If they are different, give them different names."
            )
    return notes
