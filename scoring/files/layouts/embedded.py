"""A source of labelme's files alone, whose frames are the pictures that those embed."""

import base64
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from scoring.errors import InputError
from scoring.files.details import TABLE_EXTENSIONS
from scoring.files.documents import load_json, read_head
from scoring.files.folders import list_files, open_folder
from scoring.files.layouts.sorting import is_image


@contextmanager
def open_source(path: Path, name: str) -> Iterator[tuple[Path, list[Path]]]:
    """A source's folder and its files. If the only pictures are embedded, they are files in a temporary folder."""
    with open_folder(path, name) as folder:
        files = list_files(folder)
        labelme = [] if any(map(is_image, files)) else list(filter(_is_labelme, files))
        if not labelme:
            yield folder, files
            return
        with TemporaryDirectory(prefix="polypspot-") as temporary:
            for file in [*labelme, *(file for file in files if file.suffix.lower() in TABLE_EXTENSIONS)]:
                target = Path(temporary, inside := file.relative_to(folder))
                target.parent.mkdir(parents=True, exist_ok=True)
                if file.suffix.lower() == ".json":
                    _unpack(file, str(inside), target)
                else:
                    shutil.copyfile(file, target)
            yield Path(temporary), list_files(Path(temporary))


def _is_labelme(path: Path) -> bool:
    return path.suffix.lower() == ".json" and b'"shapes"' in read_head(path)


def _unpack(path: Path, name: str, target: Path) -> None:
    document = load_json(path, name)
    try:
        picture = base64.b64decode(document.pop("imageData"))
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f'{name} has no picture in its "imageData". Put the frames beside the files.'
        ) from error
    target.write_text(json.dumps(document))
    target.with_suffix(".png" if picture.startswith(b"\x89PNG") else ".jpg").write_bytes(picture)
