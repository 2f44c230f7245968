"""Reading a folder, or a zip as if it were that folder."""

import os
import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import IO

from scoring.errors import InputError, refuse
from scoring.files.kinds import FOLDER, other_kind
from scoring.files.signatures import ZIP, Family, zip_kind
from scoring.files.zips import MAX_FILES, ZIP_ERRORS, list_entries, open_zip, too_many_files

MAX_UNPACKED_BYTES = 300 * 10**9
MAX_DEPTH = 32

CLUTTER = frozenset({"__macosx", "thumbs.db", "desktop.ini", "@eadir"})
ENCRYPTED, UTF8_NAME = 0x1, 0x800  # A zip entry's flags.
# What macOS leaves in place of a file that it has moved to iCloud.
PLACEHOLDER = re.compile(r"\.(.+\.(jpe?g|png|tiff?|bmp)|frames\.\w+)\.icloud", re.IGNORECASE)


def is_workbook(path: Path) -> bool:
    """Whether a zip is a workbook. False for a faulty zip, whose fault is named when it is unpacked."""
    with path.open("rb") as file:
        return zip_kind([entry.filename for entry in list_entries(file)]).family == Family.WORKBOOK


def unpacked_size(file: IO[bytes], name: str) -> int:
    """The bytes in a zip's entries, or 0 for a faulty zip or any other file."""
    return sum(entry.file_size for entry in list_entries(file, name))


@contextmanager
def open_folder(path: Path, name: str | None = None) -> Iterator[Path]:
    """The folder itself, or a temporary one that holds the zip's files until the block ends."""
    name = name or path.name
    if path.is_dir():
        yield path
        return
    if not path.exists():
        raise InputError(f"{name} does not exist. Give the path of a folder or a zip.")
    with TemporaryDirectory(prefix="polypspot-") as temporary:
        try:
            with path.open("rb") as file, open_zip(file, name) as archive:
                if (kind := zip_kind(archive.namelist())) != ZIP:
                    raise InputError(FOLDER.refusal(name, kind))
                _unpack(archive, Path(temporary), name)
        except NotImplementedError as error:
            raise InputError(
                f"{name} uses a rare kind of compression. Unpack it, and give the folder or an ordinary zip."
            ) from error
        except ZIP_ERRORS as error:
            damaged = f"{name} is damaged, cut short or not a zip. Zip the folder again."
            raise InputError(other_kind(path, name, FOLDER) or damaged) from error
        except OSError as error:
            reason = error.strerror or "damaged data"
            raise InputError(f"{name} cannot be unpacked ({reason}). Give the folder instead.") from error
        del archive  # Its index may be a hundred megabytes.
        yield Path(temporary)


def list_files(folder: Path) -> list[Path]:
    """Every file at any depth, sorted, without hidden files and what operating systems leave behind."""

    def unreadable(error: OSError) -> None:
        raise InputError(f'The folder "{Path(error.filename).name}" cannot be read ({error.strerror}).')

    found: list[Path] = []
    for visited, (parent, folders, files) in enumerate(os.walk(folder, onerror=unreadable, followlinks=True)):
        folders[:] = [child for child in folders if not _is_clutter(child)]
        found += [Path(parent, file) for file in files if not _is_clutter(file)]
        # Links can make a loop of folders without files.
        if max(len(found), visited) > MAX_FILES:
            raise InputError(f"The folder holds more than {MAX_FILES:,} files. Give only the study's own.")
    for file in found:
        if (name := str(file.relative_to(folder))) != (shown := name.encode(errors="replace").decode()):
            raise InputError(f'The name of "{shown}" is not in UTF-8. Rename it.')
    refuse(
        "Some files are only iCloud placeholders. In the Finder, choose Download Now for their folder:",
        sorted(
            str(file.with_name(absent[1]).relative_to(folder))
            for file in found
            if (absent := PLACEHOLDER.fullmatch(file.name))
        ),
    )
    return sorted(found)


def _is_clutter(part: str) -> bool:
    hidden = part.startswith((".", "~$")) and (part.startswith("._") or not PLACEHOLDER.fullmatch(part))
    return hidden or part.lower() in CLUTTER


def _unpack(archive: zipfile.ZipFile, folder: Path, name: str) -> None:
    # macOS adds an entry of its own for each file.
    if sum(not (one.endswith("/") or one.startswith("__MACOSX/")) for one in archive.namelist()) > MAX_FILES:
        raise too_many_files(name)
    entries: dict[Path, zipfile.ZipInfo] = {}
    for entry in archive.infolist():
        written = _entry_name(entry)
        inside = PureWindowsPath(written)  # Takes both kinds of slash.
        if inside.anchor or ".." in inside.parts:
            raise InputError(f'{name} holds "{written}", which points outside it. Zip the folder again.')
        if written.endswith(("/", "\\")) or any(map(_is_clutter, inside.parts)):
            continue
        if len(inside.parts) > MAX_DEPTH:
            raise InputError(f"{name} holds folders more than {MAX_DEPTH} deep. Zip only the study's own.")
        if entry.flag_bits & ENCRYPTED:
            raise InputError(f"{name} has a password. Unpack it, and give the folder or a zip without one.")
        if entries.setdefault(folder.joinpath(*inside.parts), entry) is not entry:
            raise InputError(f'{name} holds "{written}" twice. Zip the folder again.')
    # zipfile never gives more bytes than an entry declares, so the sum can be trusted.
    size = sum(entry.file_size for entry in entries.values())
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**9} GB. Use fewer frames.")
    if size > shutil.disk_usage(folder).free:
        raise InputError(f"{name} needs {size / 10**9:.1f} GB to unpack. Free that much temporary space.")
    for target, entry in entries.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        # "x": on a disk that ignores letter case, A.png must not replace a.png unnoticed.
        with archive.open(entry) as packed, target.open("xb") as unpacked:
            shutil.copyfileobj(packed, unpacked)


def _entry_name(entry: zipfile.ZipInfo) -> str:
    if not entry.flag_bits & UTF8_NAME:
        # macOS writes UTF-8 names without saying so.
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename
