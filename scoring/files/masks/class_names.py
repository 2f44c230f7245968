"""The names that annotation tools give the values of their masks, in a file that lies above or beside them."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from scoring.rules.masks.mask import Value, as_value

MAX_BYTES = 10_000_000
Names = dict[Value, str]  # By pixel value, palette index or colour.

NAME, NUMBER = r"(?P<name>[^#\n][^\n]*?)", r"(?P<value>\d+)"
RGB = r"(?P<r>\d+)[ ,]+(?P<g>\d+)[ ,]+(?P<b>\d+)"


def _by_line(pattern: str) -> Callable[[str], Names]:
    def parse(text: str) -> Names:
        names: Names = {}
        for line in text.splitlines():
            if match := re.fullmatch(pattern, line.strip()[:500]):
                found = match.groupdict()
                value = (
                    as_value((int(found["r"]), int(found["g"]), int(found["b"])))
                    if "r" in found
                    else int(found["value"])
                )
                names[value] = found["name"].strip(' "')
        return names

    return parse


def _in_order(text: str) -> Names:
    return {value: name.strip() for value, name in enumerate(text.splitlines()) if name.strip()}


def _nnunet(text: str) -> Names:
    """Version 2 gives each name its value, or a list that is no class by itself. Version 1 does the reverse."""
    labels = json.loads(text)["labels"].items()
    if all(key.isdecimal() and isinstance(name, str) and not name.isdecimal() for key, name in labels):
        return {int(value): name for value, name in labels}
    return {int(value): name for name, value in labels if not isinstance(value, list)}


PARSERS: dict[str, Callable[[str], Names]] = {
    "labelmap.txt": _by_line(rf"{NAME}:{RGB}(?::.*)?"),  # CVAT's VOC and segmentation masks.
    "label_colors.txt": _by_line(rf"{RGB}\s+{NAME}"),  # CamVid.
    "class_dict.csv": _by_line(rf"{NAME}, *{RGB}"),  # CVC-ClinicDB on Kaggle.
    "_classes.csv": _by_line(rf"{NUMBER}, *{NAME}"),  # Roboflow.
    "class_names.txt": _in_order,  # labelme2voc.
    "label_names.txt": _in_order,  # labelme's folder for one frame.
    "dataset.json": _nnunet,
}


def read_class_names(folder: Path, files: Sequence[PurePath]) -> Names:
    """The names for the masks `files`, relative to `folder`. Empty if no list can be read, or if two disagree."""
    lists = class_lists(folder, files)
    if first_conflict(lists):
        return {}
    return {value: name for one in lists.values() for value, name in one.items()}


def class_lists(folder: Path, files: Sequence[PurePath]) -> dict[PurePath, Names]:
    """Each list of names that lies in a folder with, or above, one of the masks."""
    # The values of VOC's object masks are not classes.
    parents = {file.parent for file in files if "segmentationobject" not in str(file).lower()}
    lists = {}
    for above in sorted({above for parent in parents for above in (parent, *parent.parents)}):
        for name, parse in PARSERS.items():
            with suppress(
                OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError
            ):
                if (path := folder / above / name).stat().st_size <= MAX_BYTES:
                    lists[above / name] = parse(path.read_text("utf-8-sig"))
    return lists


def first_conflict(lists: dict[PurePath, Names]) -> str:
    """A sentence on two lists that give one value different names, or "" if all agree."""
    first: dict[Value, tuple[str, PurePath]] = {}
    for file, names in lists.items():
        for value, name in names.items():
            other, other_file = first.setdefault(value, (name, file))
            if other != name:
                return f'The mask value {value} is "{other}" in {other_file}, and "{name}" in {file}.'
    return ""
