"""A congress hall: readers at a real pace, frames included, while the worker analyses.

Usage: python -m benchmarks.load {embedded,postgres} READERS... [--source FOLDER] [--arrivals N].
The readers share the machine with the server.
"""

import argparse
import asyncio
import resource
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from benchmarks.hall import fill_hall
from benchmarks.measure import require
from benchmarks.studies import add_study, synthetic_source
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


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("setup", choices=["embedded", "postgres"])
    parser.add_argument("readers", type=int, nargs="+")
    parser.add_argument("--source", type=Path)
    parser.add_argument("--arrivals", type=float, default=4, help="new readers a second")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    targets = {}
    with installed(options.setup) as installation:
        # Every arrival asks for a new analysis of these, so the worker is busy throughout.
        add_study(
            installation,
            options.source or synthetic_source(installation.folder / "source"),
            "s",
            EARLIER_READERS,
        )
        installation.run("open_study", "s")
        with installation.serving():
            for readers in options.readers:
                links = installation.run("invite", "s", "--count", readers).split()
                tally = asyncio.run(fill_hall(links, readers / options.arrivals, TOGETHER_SECONDS))
                p95 = {kind: 1000 * np.percentile(seconds, 95) for kind, seconds in tally.seconds.items()}
                requests = sum(map(len, tally.seconds.values()))
                print(
                    f"{options.setup}, {readers} readers: {requests} requests, {len(tally.errors)} errors, "
                    f"{tally.waits} waits for a frame"
                )
                print(
                    "  95th percentile, ms:",
                    ", ".join(f"{kind} {ms:.0f}" for kind, ms in p95.items()),
                    flush=True,
                )
                targets[f"{readers} readers under {TARGET_MS} ms, with no error"] = (
                    max(p95.values()) < TARGET_MS and not tally.errors
                )
    require(targets)


if __name__ == "__main__":
    main()
