"""Bringing a backup into an empty installation."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.apps.registry import Apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader

from scoring.errors import InputError
from scoring.files.kinds import Expected, other_kind
from scoring.files.signatures import Family
from survey.backups import layout
from survey.jobs.health import Health
from survey.jobs.models import Job
from survey.site import datafolder, schema
from survey.site.progress import Progress
from survey.studies import storage_owners
from survey.studies.models import ANALYSE, StorageId, Study

BATCH = 2000
BACKUP = Expected("a Polypspot backup", {Family.ZIP}, 'Give the zip that "polypspot backup" wrote.')
DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    TypeError,
    NotImplementedError,
    RuntimeError,
)


def restore(path: Path, progress: Progress) -> None:
    """Everything is checked before anything is changed."""
    with _checked(path) as (archive, manifest), datafolder.exclusive(settings.DATA_DIR):
        _require_unused()
        if StorageId._meta.db_table in connection.introspection.table_names():
            storage_owners.give_up(storage_owners.name_of(storage_owners.own_id()))
        apps = schema.empty_tables_as_of([(app, name) for app, name in manifest["migrations"]])
        # The same each time, so that a restore which was cut short leaves no second claim.
        own = StorageId(value=sha256(json.dumps(manifest).encode()).hexdigest()[:32])
        # The rows go in first and commit last, so that rows which do not fit leave no file behind.
        with transaction.atomic():
            try:
                _fill(apps, archive, manifest)
            except (*DAMAGE, OverflowError, ValidationError, DataError, IntegrityError):
                raise InputError(
                    f"{path} was edited, and its rows do not fit. Nothing was restored."
                ) from None
            storage_owners.claim(own)
            for done, name in enumerate(manifest["files"], 1):
                # A restore that was cut short may have left it.
                default_storage.delete(name)
                with archive.open(layout.file_entry(name)) as entry:
                    default_storage.save(name, File(entry))
                progress(done, len(manifest["files"]))
            datafolder.set_secret(settings.DATA_DIR, archive.read(layout.SECRET).decode())
        call_command("migrate", interactive=False, verbosity=0)
        with transaction.atomic():
            StorageId.objects.all().delete()
            own.save()
            Job.objects.bulk_create(Job(kind=ANALYSE, subject=study.id) for study in Study.objects.all())


@contextmanager
def _checked(path: Path) -> Iterator[tuple[ZipFile, dict[str, Any]]]:
    damaged = InputError(f"{path} is damaged, cut short or not a Polypspot backup. Nothing was changed.")
    newer = InputError(f"{path} was made by a newer Polypspot. Upgrade this one first. Nothing was changed.")
    known = MigrationLoader(None).graph.nodes
    with path.open("rb") as file:
        listed = True
        try:
            archive = ZipFile(file)
            listed = layout.MANIFEST in archive.namelist()
            manifest = json.loads(archive.read(layout.MANIFEST))
            is_newer = manifest["format"] > layout.FORMAT or any(
                tuple(n) not in known for n in manifest["migrations"]
            )
            entries = [
                layout.SECRET,
                *map(layout.rows_entry, manifest["tables"]),
                *map(layout.file_entry, manifest["files"]),
            ]
            strays = any(name.startswith("/") or ".." in name.split("/") for name in manifest["files"])
            whole = set(entries) <= set(archive.namelist()) and not strays and archive.testzip() is None
            if whole and not is_newer:
                archive.read(layout.SECRET).decode()
                _check_columns(manifest)
        except (*DAMAGE, OSError, LookupError, AttributeError):
            other_zip = None if listed else f"{path} is a zip, but not {BACKUP.noun}. {BACKUP.send}"
            if other := other_kind(path, str(path), BACKUP) or other_zip:
                raise InputError(f"{other} Nothing was changed.") from None
            raise damaged from None
        if is_newer or not whole:
            raise newer if is_newer else damaged
        yield archive, manifest


def _check_columns(manifest: dict[str, Any]) -> None:
    apps = MigrationLoader(None).project_state([(app, name) for app, name in manifest["migrations"]]).apps
    for label, table in manifest["tables"].items():
        if set(table["columns"]) != {field.attname for field in apps.get_model(label)._meta.concrete_fields}:
            raise ValueError


def _require_unused() -> None:
    present = connection.introspection.table_names()
    advice = "Nothing was changed. Restore into an empty POLYPSPOT_DATA, or an empty DATABASE_URL."
    if Study._meta.db_table in present and Study.objects.exists():
        raise InputError(f"This installation is in use: it holds studies. {advice}")
    if User._meta.db_table in present and User.objects.exclude(last_login=None).exists():
        raise InputError(f"This installation is in use: someone has signed in to it. {advice}")
    if "jobs_heartbeat" in present and Health.now().worker_alive:
        raise InputError(
            "This installation is in use: a worker ran in the last minute. Stop it, and try again."
        )


def _fill(apps: Apps, archive: ZipFile, manifest: dict[str, Any]) -> None:
    models = [apps.get_model(label) for label in manifest["tables"]]
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        for model, (label, table) in zip(models, manifest["tables"].items(), strict=True):
            by_name = {field.attname: field for field in model._meta.concrete_fields}
            fields = [by_name[column] for column in table["columns"]]
            # Without model objects, which take several times as long.
            insert = (
                f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(quote(one.column) for one in fields)}) "
                f"VALUES ({', '.join(['%s'] * len(fields))})"
            )
            with archive.open(layout.rows_entry(label)) as entry:
                while lines := list(islice(entry, BATCH)):
                    cursor.executemany(insert, [_values(fields, line, cursor.db) for line in lines])
        # References wait for this check, so the tables can come in any order.
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _values(fields: list[Any], line: bytes, database: BaseDatabaseWrapper) -> list[Any]:
    cells = zip(fields, json.loads(line), strict=True)
    return [field.get_db_prep_save(field.to_python(value), database) for field, value in cells]
