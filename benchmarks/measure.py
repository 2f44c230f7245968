"""Timing, memory and verdicts, for benchmarks that set the product beside a plain reference."""

import sys
import time
import tracemalloc
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def timed(work: Callable[[], T], runs: int = 1) -> tuple[T, float]:
    """The result, and the median wall-clock seconds."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return result, sorted(seconds)[runs // 2]


def peak_megabytes(work: Callable[[], object]) -> float:
    """The most that Python and NumPy held at once for the work. Tracing is slow, so time it apart."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def require(targets: dict[str, bool]) -> None:
    """Exit with an error that names every target missed."""
    if missed := [target for target, met in targets.items() if not met]:
        sys.exit(f"Missed: {'; '.join(missed)}")
