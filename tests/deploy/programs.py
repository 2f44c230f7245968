"""Finding the programs that install.sh fetched, and an environment that holds none of our settings."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from tests.support import services

ROOT = Path(__file__).parents[2]
TOOLS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "polypspot" / "deploy-tools"


def program(name):
    ours = f"{Path(sys.executable).parent}{os.pathsep}{TOOLS / 'bin'}"
    try:
        return shutil.which(name, path=ours) or services.program(name)
    except AssertionError:
        raise AssertionError(f"{name} is not installed. Run: sh tests/deploy/install.sh") from None


def bare_environment(home):
    return {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}


def attempt(command, **options):
    command = [str(part) for part in command]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)


def succeeded(done):
    assert done.returncode == 0, f"{done.args}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def poll(condition, what):
    """Asking without a pause would starve the worker, which runs at a low priority."""
    return services.wait_until(lambda: condition() or time.sleep(0.3), what, 300)


def fields(printed):
    """A command's "Name: value" lines."""
    lines = (line.partition(": ") for line in printed.splitlines())
    return {name: value.strip() for name, _, value in lines}
