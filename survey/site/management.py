"""Running a management command: sets Django up, prepares the database, and explains their failures."""

import os
import secrets
import sys
from contextlib import ExitStack

import django
from botocore.exceptions import BotoCoreError, ClientError
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import DatabaseError

from survey import standalone
from survey.site import datafolder, schema, tempfiles

STORING_NOTHING = {"help", "--help", "-h", "--version"}
SERVING = {"serve", "demo", "runserver", "shell"}
WITHOUT_MIGRATING = {"check", "migrate", "makemigrations", "showmigrations", "restore"}


def overview() -> str:
    """The product's own commands. Django's list would bury them."""
    own = {
        name: load_command_class(app, name).help for name, app in get_commands().items() if app == "survey"
    }
    lines = [f"  {name:18}{summary}" for name, summary in sorted((own | standalone.COMMANDS).items())]
    return "\n".join(["Usage: polypspot COMMAND", "", *lines, "", "COMMAND --help gives its options."])


def run(arguments: list[str]) -> None:
    """`arguments` start with the command's name."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "survey.site.settings"
    command = arguments[0]
    stores = command not in STORING_NOTHING and not {"--help", "-h"} & set(arguments)
    if not stores:
        # With a secret given, the settings make no data folder.
        os.environ.setdefault("POLYPSPOT_SECRET", secrets.token_hex(32))
    try:
        django.setup()
        if arguments in (["help"], ["--help"], ["-h"]):
            print(overview())
            return
        with ExitStack() as stack:
            if stores:
                tempfiles.use()
            if stores and command not in WITHOUT_MIGRATING:
                stack.enter_context(datafolder.in_use(datafolder.location()))
                schema.migrate()
                # These hold models, which cannot be imported before Django is set up.
                from survey.integrity import secret
                from survey.jobs.queue import never_wake
                from survey.site import cleanup

                if command not in SERVING:
                    # Loading the broker's client takes longer than most commands. The scheduler wakes the worker.
                    never_wake()
                if command != "accept_secret" and not secret.check():
                    print(f"Warning: {secret.LOST}", file=sys.stderr)
                stack.enter_context(cleanup.around_command())
            execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"A setting is wrong: {error}")
    except DatabaseError as error:
        sys.exit(f"The database failed: {str(error).strip()}\nCheck DATABASE_URL and the free disk space.")
    except (BotoCoreError, ClientError) as error:
        sys.exit(f"The file storage failed: {error}\nCheck POLYPSPOT_S3_BUCKET and the AWS_ settings.")
