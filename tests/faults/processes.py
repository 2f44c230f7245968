"""Finding and striking the descendants of a process that we started. Linux only."""

import os
import signal
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

# Only a failing run waits this long. The worker is niced, so a busy machine can starve it for minutes.
PATIENCE = 600
# Ctrl+C reaches only the main thread.
interrupted = threading.Event()


def until(condition, what):
    """Looks less often as it waits, since looking takes time from the servers."""
    deadline, pause = time.monotonic() + PATIENCE, 0.01
    while not (value := condition()):
        assert time.monotonic() < deadline and not interrupted.wait(pause), f"gave up waiting for {what}"
        pause = min(pause * 1.5, 0.25)
    return value


def _read(pid, name):
    try:
        return Path(f"/proc/{pid}/{name}").read_bytes().decode(errors="replace")
    except (FileNotFoundError, ProcessLookupError):
        return ""


def _state_and_parent(pid):
    return _read(pid, "stat").rpartition(")")[2].split()[:2] or ["X", "0"]


def alive(pid):
    return _state_and_parent(pid)[0] not in "ZX"


def is_frozen(pid):
    return _state_and_parent(pid)[0] == "T"


def children(pid, running=""):
    pids = (int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit())
    own = (child for child in pids if _state_and_parent(child)[1] == str(pid))
    return [child for child in own if running in _read(child, "cmdline")]


def family(pid):
    """A parent comes before its children are listed, so what is done to it reaches any born meanwhile."""
    yield pid
    for child in children(pid):
        yield from family(child)


def _send(pid, number):
    with suppress(ProcessLookupError):
        os.kill(pid, number)


def kill(*pids):
    for pid in pids:
        _send(pid, signal.SIGKILL)
    until(lambda: not any(map(alive, pids)), "the killed to die")


def kill_family(pid):
    """All at once, as far as they can tell: none gets to tidy up after another."""
    stopped = []
    for member in family(pid):
        _send(member, signal.SIGSTOP)
        stopped.append(member)
    kill(*reversed(stopped))


@contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        until(lambda: is_frozen(pid), "the process to freeze")
        yield
    finally:
        _send(pid, signal.SIGCONT)
