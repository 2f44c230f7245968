"""What a server and its children have used by the time that it first answers."""

import http.client
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path


def wait_for_answer(process: "subprocess.Popen[bytes]", port: int) -> bool:
    """False if it ends first."""
    while process.poll() is None:
        with suppress(OSError), closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as client:
            client.request("GET", "/health/web/")
            return client.getresponse().status == 200
        time.sleep(0.02)
    return False


def children_of(pid: int) -> Iterator[int]:
    for children in Path(f"/proc/{pid}").glob("task/*/children"):
        with suppress(FileNotFoundError):
            yield from map(int, children.read_text().split())


def _family(pid: int) -> Iterator[Path]:
    yield Path(f"/proc/{pid}")
    for child in children_of(pid):
        yield from _family(child)


def used_so_far(pid: int) -> tuple[float, float]:
    """CPU seconds, and the sum of each process's peak in megabytes."""
    ticks, kilobytes = 0, 0
    for folder in _family(pid):
        # One that has just ended has no memory, or no files.
        with suppress(OSError, IndexError):
            ticks += sum(map(int, (folder / "stat").read_text().rpartition(")")[2].split()[11:15]))
            kilobytes += int((folder / "status").read_text().partition("VmHWM:")[2].split()[0])
    return ticks / os.sysconf("SC_CLK_TCK"), kilobytes / 1e3
