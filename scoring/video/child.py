"""The capped process in which video is decoded. It is kept for a moment, since its start costs as much as a clip."""

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any

from scoring.child_process import CappedProcess, LimitError
from scoring.errors import InputError

# Of address space, which is about twice what is in use.
MEMORY_BYTES = 2_000_000_000
# For each result. The slowest is the count of a whole clip's video frames.
CPU_SECONDS, WALL_SECONDS = 600, 3600
IDLE_SECONDS = 5

_idle: dict[CappedProcess, threading.Timer] = {}
_results: Iterator[Any] = iter(())
os.register_at_fork(after_in_child=_idle.clear)


def call(function: str, name: str, *arguments: object) -> Any:
    """What a function of this package returns, such as "tasks.probe". It is named, so that only the child imports it.

    Its first argument is `name`, the file as the user knows it.
    """
    with _child(name) as child:
        return child.call(partial(_call, function, name, *arguments), CPU_SECONDS, WALL_SECONDS)


def stream(function: str, name: str, *arguments: object) -> Iterator[Any]:
    """As `call`, for a generator. The child works on the next result while the caller uses this one."""
    with _child(name) as child:
        child.send(partial(_begin, function, name, *arguments), CPU_SECONDS, WALL_SECONDS)
        while (result := child.receive()) is not None:
            child.send(_next, CPU_SECONDS, WALL_SECONDS)
            yield result


@contextmanager
def _child(name: str) -> Iterator[CappedProcess]:
    child = _take_idle() or CappedProcess(MEMORY_BYTES)
    try:
        yield child
    except InputError:
        _keep(child)
        raise
    except LimitError:
        child.close()
        raise InputError(
            f"{name} cannot be decoded in the memory and time allowed, and may be damaged. "
            "Copy it again, or save it as MP4 (H.264)."
        ) from None
    except BaseException:
        child.close()
        raise
    _keep(child)


def _take_idle() -> CappedProcess | None:
    try:
        child, timer = _idle.popitem()
    except KeyError:
        return None
    timer.cancel()
    if child.has_ended:  # That is no fault of the next file's.
        child.close()
        return None
    return child


def _keep(child: CappedProcess) -> None:
    _idle[child] = timer = threading.Timer(IDLE_SECONDS, _close, [child])
    timer.daemon = True
    timer.start()


def _close(child: CappedProcess) -> None:
    if timer := _idle.pop(child, None):  # Else it has just been taken.
        timer.cancel()
        child.close()


@atexit.register
def close_idle() -> None:
    for child in list(_idle):
        _close(child)


def _call(function: str, *arguments: object) -> Any:
    module, _, attribute = function.partition(".")
    return getattr(import_module(f"{__package__}.{module}"), attribute)(*arguments)


def _begin(function: str, *arguments: object) -> Any:
    global _results
    _results = _call(function, *arguments)
    return _next()


def _next() -> Any:
    return next(_results, None)
