"""The entry point of every command: prepares the database and turns failures into messages."""

import os
import secrets
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from scoring.errors import InputError
from survey import datafolder

WITHOUT_MIGRATING = {
    "help",
    "--help",
    "-h",
    "--version",
    "check",
    "evaluate",
    "migrate",
    "makemigrations",
    "showmigrations",
}


def migrate() -> None:
    """Bring the tables up to date, so that any command works on an empty data folder."""
    datafolder.location().mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(datafolder.location() / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "survey.settings"
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command == "evaluate":
        # It stores nothing, so it needs no data folder.
        os.environ.setdefault("POLYPSPOT_SECRET", secrets.token_hex(32))
    try:
        django.setup()
        if command not in WITHOUT_MIGRATING and not {"--help", "-h"} & set(sys.argv):
            migrate()
        execute_from_command_line()
    except InputError as error:
        sys.exit(str(error))
    except ImproperlyConfigured as error:
        sys.exit(f"A setting is wrong: {error}")
    except DatabaseError as error:
        sys.exit(f"The database failed: {str(error).strip()}\nCheck DATABASE_URL and the free disk space.")
    except BrokenPipeError:
        os._exit(1)
    except OSError as error:
        sys.exit(
            f"{error.filename or 'Failed'}: {error.strerror or error}. Check the path and its permissions."
        )
    except KeyboardInterrupt:
        sys.exit("Stopped.")
