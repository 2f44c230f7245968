"""Finding and reading the formats that have a file for each frame: YOLO, Pascal VOC and labelme."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePath

from scoring.errors import InputError
from scoring.files.documents import SHORTEN, load_json, read_head
from scoring.files.kinds import Expected, naming_other_kinds
from scoring.files.layouts.mask_files import MaskFiles
from scoring.files.names import FrameNames
from scoring.files.shapes import voc, yolo
from scoring.files.shapes.labelme import is_labelme, read_labelme
from scoring.files.shapes.shape import LABELME, VOC, YOLO, Shape, ShapeSet, check_objects
from scoring.files.shapes.yolo_classes import LISTS, class_names
from scoring.files.signatures import Family

MAX_TOTAL_BYTES = 200_000_000  # Without the pictures that labelme embeds.
FORMATS = {".json": LABELME, ".xml": VOC, ".txt": YOLO}
STARTS = {LABELME: re.compile(rb'"shapes"\s*:\s*\['), VOC: voc.START, YOLO: yolo.LOOKS_LIKE_LABELS}
SUFFIX = re.compile(r"[ _.-](mask|gt|bbox(es)?|box(es)?|labels?|pred(s|ictions?)?)$", re.IGNORECASE)
LABEL_FOLDER = re.compile(r"label|annot|box", re.IGNORECASE)
TEXT = Expected("a text file of labels", {Family.TABLE, Family.EMPTY}, "Give YOLO's labels as plain text.")
XML = Expected("an XML file", {Family.XML, Family.TABLE}, "Give Pascal VOC's XML.")


def read_frame_files(
    folder: Path,
    files: Sequence[PurePath],
    frames: Collection[str],
    boxes_first: bool = False,
    alone: bool = False,
) -> list[ShapeSet]:
    """A set for each format that `files` hold, with or without faults. They are relative to `folder`.

    With `alone`, nothing else in the folder could be meant, so a file that is named after a frame is always read.
    """
    sets = []
    for extension, kind in FORMATS.items():
        own = [file for file in files if file.suffix.lower() == extension and file.name.lower() not in LISTS]
        if not own:
            continue
        found = ShapeSet(f"the {extension} files", kind)
        _pair(found, folder, own, frames)
        # Notes and metadata may be named after frames too.
        if not (found.strays or (alone and found.files) or any(_signs(folder, found))):
            continue
        if kind == YOLO:
            _read_text(found, folder, files)
        else:
            _read_documents(found, folder, boxes_first)
        if found.by_frame or found.strays or found.problems:
            sets.append(found)
    return sets


def has_format(path: Path, kind: str) -> bool:
    """Whether a file starts as one of the format that holds objects does."""
    return bool(STARTS[kind].search(read_head(path).replace(b"\0", b"")))


def _pair(found: ShapeSet, folder: Path, files: Sequence[PurePath], frames: Collection[str]) -> None:
    paired = MaskFiles(files, frames, SUFFIX)
    found.files = dict(paired.by_frame)
    found.problems += [
        f'{one} and {two} are both for the frame "{frame}". Keep one.' for frame, one, two in paired.doubled
    ]
    bare = FrameNames(frame for frame in frames if frame not in found.files)
    for implied, file in paired.strays:
        if has_format(folder / file, found.format):
            fix = f"Rename it after its frame, or remove it.{bare.suggest(implied)}"
            found.strays[file.with_suffix("").as_posix()] = f"{file} is named after no frame. {fix}"


def _signs(folder: Path, found: ShapeSet) -> Iterator[bool]:
    """Any true one shows that the files are meant as annotations."""
    if found.format == LABELME:  # A picture may come before its shapes.
        yield bool(found.files)
    for file in found.files.values():
        yield bool(LABEL_FOLDER.search(file.parent.as_posix())) or has_format(folder / file, found.format)
    if found.format == YOLO and found.files:  # A model may have found nothing.
        yield not any(read_head(folder / file).strip(b"0 \r\n") for file in found.files.values())


def _read_text(found: ShapeSet, folder: Path, files: Sequence[PurePath]) -> None:
    _check_bytes(sum(_size(folder / file) for file in found.files.values()), found)
    lines, count = {}, 0
    for frame, file in found.files.items():
        try:
            with naming_other_kinds(folder / file, str(file), TEXT):
                lines[frame] = yolo.read_lines(folder / file, str(file))
        except InputError as error:
            found.problems.append(str(error))
            lines[frame] = []
        check_objects(count := count + len(lines[frame]), f"{file}, with the files before it,")
    yolo.add_shapes(found, lines, class_names(folder, files))


def _read_documents(found: ShapeSet, folder: Path, boxes_first: bool) -> None:
    count, size = 0, 0
    for frame, file in list(found.files.items()):
        path, size = folder / file, size + _size(folder / file)
        shapes: list[Shape] | None = []
        try:
            if found.format == VOC:
                with naming_other_kinds(path, str(file), XML):
                    shapes = voc.read_voc(path, str(file), boxes_first)
            elif is_labelme(document := load_json(path, str(file))):
                shapes, size = read_labelme(document, str(file)), size - len(str(document.get("imageData")))
            else:
                shapes = None
        except InputError as error:
            found.problems.append(str(error))
            size -= _size(path)
        if shapes is None:
            del found.files[frame]
            continue
        found.by_frame[frame] = shapes
        check_objects(count := count + len(shapes), f"{file}, with the files before it,")
        _check_bytes(size, found)


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _check_bytes(size: int, found: ShapeSet) -> None:
    if size > MAX_TOTAL_BYTES:
        raise InputError(f"Together, {found.name} are over {MAX_TOTAL_BYTES // 10**6} MB. {SHORTEN}")
