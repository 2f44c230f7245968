"""Runs a command as `polypspot` does, and then writes the number of its queries to the file $QUERIES."""

import os
import sys
from pathlib import Path
from typing import Any

from survey import standalone
from survey.site.cli import main

queries = 0


def count(execute: Any, *arguments: Any) -> Any:
    global queries
    queries += 1
    return execute(*arguments)


def watch(connection: Any, **_: Any) -> None:
    if count not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, count)


if __name__ == "__main__":
    if sys.argv[1] not in standalone.COMMANDS:
        from django.db.backends.signals import connection_created

        connection_created.connect(watch)
    try:
        main()
    finally:
        Path(os.environ["QUERIES"]).write_text(str(queries))
