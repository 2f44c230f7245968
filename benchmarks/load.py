"""A congress hall: readers at a real pace, frames included, while the worker scores.

Usage: python -m benchmarks.load {embedded,postgres} READERS... [--source FOLDER] [--arriving SECONDS].
The readers share the machine with the server. It needs Linux.
"""

import argparse
import asyncio
import gc
import os
import resource
import tempfile
import threading
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.hall import Tally, fill_hall
from benchmarks.measure import require
from benchmarks.studies import add_study, synthetic_source
from benchmarks.worker_site import worker_usage
from tests.support.installation import Installation
from tests.support.services import Postgres, Redis

TOGETHER_SECONDS = 30
TARGET_MS = 250
EARLIER_READERS = 156


@contextmanager
def installed(setup: str) -> Iterator[Installation]:
    with ExitStack() as stack:
        settings = {"DATABASE_URL": "", "REDIS_URL": ""}
        if setup == "postgres":
            settings = {
                "DATABASE_URL": stack.enter_context(Postgres()).url,
                "REDIS_URL": stack.enter_context(Redis()).url,
            }
        yield Installation(Path(stack.enter_context(tempfile.TemporaryDirectory())), **settings)


@contextmanager
def watching_cores() -> Iterator[list[tuple[float, float]]]:
    """Every few seconds, the share of all cores spent at normal priority, and the readers' own part of it."""
    shares: list[tuple[float, float]] = []
    done = threading.Event()

    def ticks() -> np.ndarray:
        user, nice, system, idle, waiting, *interrupts = map(int, Path("/proc/stat").read_text().split()[1:8])
        urgent = user + system + sum(interrupts)
        return np.array(
            [urgent + nice + idle + waiting, urgent, time.process_time() * os.sysconf("SC_CLK_TCK")]
        )

    def watch() -> None:
        before = ticks()
        while not done.wait(5):
            now = ticks()
            whole, urgent, own = now - before
            shares.append((urgent / whole, own / whole))
            before = now

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield shares
    finally:
        done.set()
        thread.join()


def hold(
    installation: Installation,
    readers: int,
    arriving: float,
    fill: Callable[..., Coroutine[Any, Any, Tally]] = fill_hall,
    together: float = TOGETHER_SECONDS,
    judged: Sequence[str] = (),
) -> bool:
    """Whether the installation holds this many. The target is for the `judged` kinds of request, or for all."""
    link = installation.ask(
        f"Study.objects.get().channels.create(name='Hall', cap={2 * readers}).get_absolute_url()"
    )
    before = int(installation.ask("Trial.objects.count()"))
    began, worker_before = time.monotonic(), worker_usage(installation)
    # A collection would stop every reader at once, and be counted as the server's delay.
    gc.disable()
    with watching_cores() as shares:
        tally = asyncio.run(fill(installation.port, link, readers, arriving, together))
    gc.enable()
    worker = (worker_usage(installation).seconds - worker_before.seconds) / (time.monotonic() - began)
    stored = int(installation.ask("Trial.objects.count()")) - before
    p95 = {kind: 1000 * np.percentile(seconds, 95) for kind, seconds in tally.seconds.items()}
    busiest, own = max(shares)
    print(
        f"{readers} readers arriving in {arriving:g} s: {sum(map(len, tally.seconds.values()))} requests, "
        f"{len(tally.errors)} errors {set(tally.errors) or ''}, {tally.waits} waits for a download\n"
        f"  {tally.acknowledged} trials acknowledged, {stored} stored\n"
        f"  95th percentile, ms: {', '.join(f'{kind} {ms:.0f}' for kind, ms in p95.items())}\n"
        f"  Busiest 5 s, at normal priority: {busiest:.0%} of the cores, {own:.0%} for the readers themselves\n"
        f"  The worker took {worker:.0%} of one core",
        flush=True,
    )
    slowest = max(p95.get(kind, np.inf) for kind in judged or p95)
    return slowest < TARGET_MS and not tally.errors and stored == tally.acknowledged


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("setup", choices=["embedded", "postgres"])
    parser.add_argument("readers", type=int, nargs="+")
    parser.add_argument("--source", type=Path)
    parser.add_argument("--arriving", type=float, default=60, help="seconds within which all arrive")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with installed(options.setup) as installation:
        source = options.source or synthetic_source(installation.folder / "source")
        # Every arrival asks for these to be scored again, so the worker has work throughout.
        add_study(installation, source, "s", EARLIER_READERS)
        installation.run("open_study", "s")
        with installation.serving():
            targets = {
                f"{readers} readers under {TARGET_MS} ms, with no error": hold(
                    installation, readers, options.arriving
                )
                for readers in options.readers
            }
    require(targets)


if __name__ == "__main__":
    main()
