"""Bringing the database's tables up to date."""

from collections.abc import Iterable

from django.apps import apps
from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from survey.site import datafolder


def migrate() -> None:
    """Every command begins with this, so that it works on an empty data folder or an older release's."""
    with datafolder.locked(datafolder.location(), "migrate"):
        executor = MigrationExecutor(connection)
        if not executor.loader.applied_migrations:
            executor.recorder.ensure_schema()
            with connection.schema_editor() as editor:
                _create_tables(editor, apps, executor.loader.graph.nodes)
            # A row that a migration adds to an empty database has to be added here too.
            apps.get_model("studies", "StorageId").objects.create()
            emit_post_migrate_signal(0, False, connection.alias)
        elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)


def empty_tables_as_of(migrations: list[tuple[str, str]]) -> Apps:
    """Replace every table with an empty one as those migrations left it, and return that version's models."""
    loader = MigrationLoader(connection)
    present = [node for node in loader.applied_migrations if node in loader.graph.nodes]
    old, new = loader.project_state(present).apps, loader.project_state(migrations).apps
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in _with_tables(old):
            editor.delete_model(model)
        recorder.flush()
        _create_tables(
            editor, new, {node for last in migrations for node in loader.graph.forwards_plan(last)}
        )
    return new


def _create_tables(
    editor: BaseDatabaseSchemaEditor, models: Apps, applied: Iterable[tuple[str, str]]
) -> None:
    """Straight from the models: going through every migration would take seconds."""
    for model in _with_tables(models):
        editor.create_model(model)
    recorder = MigrationRecorder(connection)
    for app, name in sorted(applied):
        recorder.record_applied(app, name)


def _with_tables(models: Apps) -> list[type[Model]]:
    return [model for model in models.get_models() if model._meta.can_migrate(connection)]
