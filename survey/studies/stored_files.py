"""Which files the storage holds, and which of them the rows own."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import FileField, Model

FOLDERS = ("frames", "logos", "results", "uploads")


@contextmanager
def snapshot() -> Iterator[None]:
    """One unchanging view of the database, which blocks no writer."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    else:
        # Django's own transactions take SQLite's write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def listed_files(models: Iterable[type[Model]]) -> set[str]:
    """A model that names files in JSON, and not in a FileField, lists them in a class method `stored_files`."""
    return {
        name for model in models if hasattr(model, "stored_files") for name in model.stored_files() if name
    }


def owned_files() -> set[str]:
    # In one view, since blanking moves a picture from one column to another.
    with snapshot():
        owned = listed_files(apps.get_models())
        for model in apps.get_models():
            if columns := [field.name for field in model._meta.fields if isinstance(field, FileField)]:
                owned.update(name for row in model._base_manager.values_list(*columns) for name in row)
    return owned


def listing(folder: str) -> list[str]:
    try:
        return default_storage.listdir(folder)[1]
    except FileNotFoundError:
        return []


def present_files() -> set[str]:
    return {f"{folder}/{name}" for folder in FOLDERS for name in listing(folder)}
