"""The names of YOLO's numbered classes, from the data.yaml or classes.txt that lies with the labels."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any

from scoring.errors import InputError
from scoring.files.cells import unicode_text
from scoring.files.documents import as_id, read_bytes

MAX_NAMES_BYTES = 200_000
MOST_FILES = 10
LISTS = frozenset({"classes.txt", "classes.names", "obj.names", "_darknet.labels"})


def class_names(folder: Path, files: Sequence[PurePath]) -> dict[str, str]:
    """Names by class number. They only help to choose classes, so files that cannot be read are passed over."""
    settings = [file for file in files if file.suffix.lower() in (".yaml", ".yml")][:MOST_FILES]
    for file in settings:
        document = _yaml(_text(folder / file))
        if "kpt_shape" in document:
            raise InputError(
                f"{file} describes keypoints, whose lines would be taken for polygons. Export boxes or polygons."
            )
        if isinstance(names := document.get("names"), list | dict):
            pairs = names.items() if isinstance(names, dict) else enumerate(names)
            return {as_id(key): as_id(name) for key, name in pairs}
    for file in files:
        if file.name.lower() in LISTS:
            return {str(at): name for at, name in enumerate(_text(folder / file).strip().splitlines())}
    return {}


def _text(path: Path) -> str:
    with suppress(InputError):
        return unicode_text(read_bytes(path, path.name, MAX_NAMES_BYTES)) or ""
    return ""


def _yaml(text: str) -> dict[str, Any]:
    import yaml

    # The base loader builds only text, lists and mappings: it neither merges aliases nor turns "no" into False.
    with suppress(yaml.YAMLError, RecursionError, ValueError):
        if isinstance(document := yaml.load(text, yaml.BaseLoader), dict):
            return document
    return {}
