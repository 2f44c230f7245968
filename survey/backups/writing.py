"""Writing a backup while readers go on answering."""

import json
import os
import shutil
from functools import partial
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import FileField
from django.utils import timezone

from scoring.errors import InputError
from survey.backups import layout
from survey.site import tempfiles
from survey.site.progress import Progress
from survey.studies import blanking, storage, stored_files
from survey.studies.models import Stimulus, Upload

ATTEMPTS = 3


def back_up(target: Path, progress: Progress) -> None:
    """The target appears, or is replaced, only when the new backup is whole and on disk."""
    if target.is_dir() or not target.parent.is_dir():
        raise InputError(f"{target} cannot be written. Name a file in a folder that exists.")
    lock = tempfiles.Lock()
    part = target.with_name(f"{target.name}.{lock.name}.part")
    lock.covers(part)
    with open(part, "xb", opener=partial(os.open, mode=0o600)) as file:
        try:
            for attempt in range(1, ATTEMPTS + 1):
                file.seek(0)
                file.truncate()
                try:
                    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
                        _write(archive, progress)
                    break
                except FileNotFoundError as missing:
                    # Blanking replaces a frame's file. A newer snapshot names the new one.
                    if attempt == ATTEMPTS:
                        raise InputError(
                            f"A stored file is missing, so there is no backup: {missing}"
                        ) from None
            file.flush()
            storage.flush(file.fileno())
            part.replace(target)
        finally:
            part.unlink(missing_ok=True)
            lock.release()


def _write(archive: ZipFile, progress: Progress) -> None:
    manifest: dict[str, Any] = {"format": layout.FORMAT, "made": timezone.now().isoformat(), "tables": {}}
    files: set[str] = set()
    with stored_files.snapshot():
        blanked, redrawn = _blank_for_good(archive)
        manifest["migrations"] = MigrationLoader(connection).graph.leaf_nodes()
        for model in layout.tables(apps):
            label, fields = model._meta.label_lower, model._meta.concrete_fields
            columns = [field.attname for field in fields]
            file_columns = [at for at, field in enumerate(fields) if isinstance(field, FileField)]
            count = 0
            with archive.open(layout.rows_entry(label), "w", force_zip64=True) as entry:
                for row in model._base_manager.order_by("pk").values_list(*columns).iterator(5000):
                    if model is Stimulus and row[0] in blanked:
                        row = tuple((dict(zip(columns, row, strict=True)) | blanked[row[0]]).values())
                    entry.write(json.dumps(row, default=str).encode() + b"\n")
                    files.update(row[at] for at in file_columns if row[at])
                    count += 1
            manifest["tables"][label] = {"columns": columns, "rows": count}
        listed = stored_files.listed_files(map(apps.get_model, manifest["tables"]))
        waiting = _waiting_uploads()
    # An upload's files are deleted once the worker has read them, and its previews once it is answered.
    manifest["files"] = sorted(files | set(filter(default_storage.exists, listed - files)))
    if not waiting.items() <= _waiting_uploads().items():
        raise FileNotFoundError("an upload was read while the backup ran. Try again.")
    copied = [name for name in manifest["files"] if name not in redrawn]
    for done, name in enumerate(copied, 1):
        with default_storage.open(name) as stored:
            _add_file(archive, name, stored)
        progress(done, len(copied))
    archive.writestr(layout.SECRET, settings.SECRET_KEY)
    archive.writestr(layout.MANIFEST, json.dumps(manifest, indent=1))


def _add_file(archive: ZipFile, name: str, content: IO[bytes]) -> None:
    with archive.open(ZipInfo(layout.file_entry(name)), "w", force_zip64=True) as entry:
        shutil.copyfileobj(content, entry)


def _waiting_uploads() -> dict[int, Any]:
    """The uploads that still need their files, each with its question, if it asks one."""
    return dict(Upload.objects.exclude(finished=True, question__isnull=True).values_list("id", "question"))


def _blank_for_good(archive: ZipFile) -> tuple[dict[int, dict[str, Any]], set[str]]:
    """A backup outlives the study's opening, so it holds no pixel that is to be hidden.

    Returns the columns to change, by frame, and the names of the files that are written already.
    """
    changes, redrawn = {}, set()
    for frame in Stimulus.objects.exclude(blanks=[], blanked=[]):
        changes[frame.id] = {
            "blanked": frame.blanks,
            "unblanked": "",
            "unblanked_video": "",
            "permanent_blanks": len(frame.blanks),
        }
        if frame.blanks != frame.blanked:
            content, name = blanking.picture(frame), str(frame.image.name)
            archive.writestr(ZipInfo(layout.file_entry(name)), content)
            changes[frame.id]["image_bytes"] = len(content)
            redrawn.add(name)
            if frame.is_clip:
                with blanking.video_file(frame) as path, path.open("rb") as video:
                    _add_file(archive, str(frame.video.name), video)
                    changes[frame.id]["video_bytes"] = video.tell()
                redrawn.add(str(frame.video.name))
    return changes, redrawn
