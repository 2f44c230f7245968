"""Calling functions in a child process whose memory and time are capped.

It is for native code that reads a user's file, where running out of memory ends the whole process.
Calls and their results travel through pipes, so nothing is left on disk.
"""

import math
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar

T = TypeVar("T")

PARENT_CHECK_SECONDS = 0.1
# How a process ends at a cap, or on what it was given. Any other signal, as at a shutdown, is no fault of the file's.
TIME_SIGNALS = {signal.SIGXCPU, signal.SIGALRM}
CRASH_SIGNALS = {signal.SIGABRT, signal.SIGKILL, signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL}
# The cap is on address space, which these would otherwise reserve for every core.
LEAN_LIBRARIES = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}


class LimitError(Exception):
    """The child ran out of memory or time, or crashed."""


class TimeLimitError(LimitError):
    """The child ran out of time."""


class CappedProcess:
    """A child that runs calls in turn, and keeps its state between them. Calls and outcomes must be picklable.

    It is a new interpreter: a fork of a threaded server can inherit a lock that nobody will release.
    """

    def __init__(self, memory_bytes: int) -> None:
        self._printed = TemporaryFile()  # noqa: SIM115
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(os.getpid()), str(memory_bytes)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._printed,
            env=os.environ | LEAN_LIBRARIES | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        self._turn = threading.Lock()

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def call(self, call: Callable[[], T], cpu_seconds: int, wall_seconds: int = 0) -> T:
        """Return what `call` returns, or raise what it raises. Threads take turns. 0 means no limit on the clock."""
        with self._turn:
            self.send(call, cpu_seconds, wall_seconds)
            return self.receive()

    def send(self, call: Callable[[], object], cpu_seconds: int, wall_seconds: int = 0) -> None:
        """Start a call without waiting for it. `receive` must come next."""
        with suppress(BrokenPipeError):  # `receive` says why the child has ended.
            pickle.dump((call, cpu_seconds, wall_seconds), self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()

    def receive(self) -> Any:
        try:
            result, error = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise self._ending() from None
        if error:
            raise error
        return result

    def close(self) -> None:
        """End the child, and with it any call that is under way."""
        self._process.kill()
        self._process.wait()
        with self._turn:
            for file in (self._process.stdin, self._process.stdout, self._printed):
                with suppress(BrokenPipeError):
                    file.close()

    def _ending(self) -> Exception:
        code = self._process.wait()
        if -code in TIME_SIGNALS | CRASH_SIGNALS:
            return TimeLimitError() if -code in TIME_SIGNALS else LimitError()
        self._printed.seek(0)
        printed = self._printed.read().decode(errors="replace")
        return RuntimeError(f"The child process ended with {code}.\n{printed}")


def run_capped(call: Callable[[], T], *, memory_bytes: int, cpu_seconds: int) -> T:
    """Make one call in a child of its own."""
    with closing(CappedProcess(memory_bytes)) as child:
        return child.call(call, cpu_seconds)


def forbid_opening_files() -> None:
    """Keep this process from ever opening another file or socket. It can then import nothing more."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (0, 0))


def _limit(kind: int, value: int) -> None:
    """Set a limit that can be moved again, but never above the one that this process was started with."""
    soft, hard = _inherited(kind)
    resource.setrlimit(kind, (value if soft == resource.RLIM_INFINITY else min(value, soft), hard))


@cache
def _inherited(kind: int) -> tuple[int, int]:
    return resource.getrlimit(kind)


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(PARENT_CHECK_SECONDS)
    os._exit(1)


def _outcome(call: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps((call(), None), pickle.HIGHEST_PROTOCOL)
    except MemoryError:
        raise
    except Exception as error:
        return pickle.dumps((None, error))


def _main(parent: int, memory_bytes: int) -> None:
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()
    for number in (signal.SIGINT, *TIME_SIGNALS):
        signal.signal(number, signal.SIG_DFL)
    _limit(resource.RLIMIT_CORE, 0)  # A core dump would hold the user's file.
    if sys.platform == "linux":  # macOS has no working cap on memory.
        _limit(resource.RLIMIT_AS, memory_bytes)
        with suppress(OSError):  # If the machine runs short first, this process goes, and not the server.
            Path("/proc/self/oom_score_adj").write_text("1000")
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not mix with the outcomes.
    try:
        while True:
            call, cpu_seconds, wall_seconds = pickle.load(sys.stdin.buffer)
            _limit(resource.RLIMIT_CPU, math.ceil(time.process_time()) + cpu_seconds)
            signal.alarm(wall_seconds)
            outcome = _outcome(call)
            signal.alarm(0)
            pipe.write(outcome)
            pipe.flush()
    except EOFError:
        return
    except MemoryError:
        os.abort()  # As native code does.


if __name__ == "__main__":
    _main(*map(int, sys.argv[1:]))
