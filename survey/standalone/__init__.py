"""The commands that work on files alone. They start no Django, and need no settings, database or data folder."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

# Each is a module here, with `add_arguments(parser)` and `run(options)`.
COMMANDS = {
    "evaluate": "Score a model's predictions against frames and masks, with no database.",
    "plan": "Say how many readers and cases a study needs, from assumptions or from a baseline file.",
}


def run(name: str, arguments: Sequence[str]) -> None:
    command = import_module(f"{__name__}.{name}")
    parser = ArgumentParser(f"{Path(sys.argv[0]).name} {name}", description=COMMANDS[name])
    command.add_arguments(parser)
    command.run(parser.parse_args(arguments))
