"""Writing a backup while readers go on answering."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import FileField
from django.utils import timezone

from scoring.errors import InputError
from survey.backups import layout
from survey.progress import Progress
from survey.studies.models import Upload

ATTEMPTS = 3


@contextmanager
def _snapshot() -> Iterator[None]:
    """One unchanging view of the database, which blocks no writer."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    # Django's own transactions take SQLite's write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def back_up(target: Path, progress: Progress) -> None:
    """The target appears, or is replaced, only when the new backup is whole and on disk."""
    if target.is_dir() or not target.parent.is_dir():
        raise InputError(f"{target} cannot be written. Name a file in a folder that exists.")
    with NamedTemporaryFile(
        dir=target.parent, prefix=f"{target.name}.", suffix=".part", delete=False
    ) as file:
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
            os.fsync(file.fileno())
            Path(file.name).replace(target)
        finally:
            Path(file.name).unlink(missing_ok=True)


def _write(archive: ZipFile, progress: Progress) -> None:
    manifest: dict[str, Any] = {"format": layout.FORMAT, "made": timezone.now().isoformat(), "tables": {}}
    files: set[str] = set()
    with _snapshot():
        manifest["migrations"] = MigrationLoader(connection).graph.leaf_nodes()
        for model in layout.tables(apps):
            label, fields = model._meta.label_lower, model._meta.concrete_fields
            columns = [field.attname for field in fields]
            file_columns = [at for at, field in enumerate(fields) if isinstance(field, FileField)]
            count = 0
            with archive.open(layout.rows_entry(label), "w", force_zip64=True) as entry:
                for row in model._base_manager.order_by("pk").values_list(*columns).iterator(5000):
                    entry.write(json.dumps(row, default=str).encode() + b"\n")
                    files.update(row[at] for at in file_columns if row[at])
                    count += 1
            manifest["tables"][label] = {"columns": columns, "rows": count}
        uploaded = [name for own in Upload.objects.values_list("files", flat=True) for name in own.values()]
    # An upload's files are deleted once the worker has read them.
    manifest["files"] = sorted(files | set(filter(default_storage.exists, uploaded)))
    for done, name in enumerate(manifest["files"], 1):
        with (
            default_storage.open(name) as stored,
            archive.open(ZipInfo(layout.file_entry(name)), "w", force_zip64=True) as entry,
        ):
            shutil.copyfileobj(stored, entry)
        progress(done, len(manifest["files"]))
    archive.writestr(layout.SECRET, settings.SECRET_KEY)
    archive.writestr(layout.MANIFEST, json.dumps(manifest, indent=1))
