"""A hall that reads clips: readers at a real pace, beside others whose links are too slow, while the worker scores.

Usage: python -m benchmarks.clip_hall {embedded,postgres} READERS [--megabits RATE] [--together SECONDS].
The server never decodes what it sends, so each clip's file is random bytes. It needs Linux.
"""

import argparse
import asyncio
import io
import os
import random
import resource
import socket
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from PIL import Image

from benchmarks.client import Client
from benchmarks.hall import BYTES_PER_SECOND, PACE_SECONDS, Failed, Reader, Tally, fill_hall
from benchmarks.load import EARLIER_READERS, TARGET_MS, hold, installed
from benchmarks.measure import require
from scoring.files.clips.source_clip import SourceClip
from scoring.rules.clips.timing import Timing
from tests.support.bodies import clip_body
from tests.support.clips import UPPER, on, tracks_of

CLIPS, SIZE, TIMING = 10, (1920, 1080), Timing(500, 20.0)
ARRIVING_SECONDS, DRAFT_SECONDS = 20, 10
PIECE_BYTES = 2**21
ANSWERS = ("trial", "unfinished")
# For 200 readers, that is more than the server has threads. Each takes 0.5 Mbit/s.
SLOW_SHARE, SLOW_BYTES_PER_SECOND = 0.75, 62_500


def _clips(folder: Path, megabits: float) -> Iterator[SourceClip]:
    Image.new("RGB", SIZE).save(jpeg := io.BytesIO(), "JPEG")
    tracks, video = tracks_of([UPPER], SIZE, TIMING.length), folder / "random.mp4"
    video.write_bytes(os.urandom(round(megabits * 125_000 * TIMING.seconds)))
    for name in map(str, range(CLIPS)):
        yield SourceClip(name, SIZE, TIMING, video, jpeg.getvalue(), name, tracks, "given", case=name)


def add_study(folder: str, megabits: float) -> None:
    """It runs inside the installation."""
    from survey.studies.importing import import_study
    from tests.support.protocol import add_readers
    from tests.support.studies import open_as_made

    study = open_as_made(import_study(_clips(Path(folder), megabits), "s"))
    points = [{str(clip): [on(UPPER, 7)] for clip in range(n % CLIPS + 1)} for n in range(EARLIER_READERS)]
    add_readers(study, [(f"simulated-{n}", ">1000", "phone", own) for n, own in enumerate(points)])


class ClipReader(Reader):
    """Makes the requests of frontend/static/reader/clips/."""

    async def download_clip(self, clip: dict[str, Any]) -> None:
        for start in range(0, clip["bytes"], PIECE_BYTES):
            length = min(PIECE_BYTES, clip["bytes"] - start)
            wanted = f"Range: bytes={start}-\r\n"
            if (await self.ask("piece", self.link + clip["url"], headers=wanted)).length != length:
                raise self.fail("piece", "wrong length")
            await asyncio.sleep(length / BYTES_PER_SECOND)

    async def fetch_ahead(self, timeline: list[dict[str, Any]], lookahead: int) -> None:
        # The drawn practice clip is refused until it is ready, and the page then asks again.
        practice = f"{self.link}practice/0/clip"
        while (status := (await self.client.request(practice, headers="Range: bytes=0-\r\n")).status) == 503:
            await asyncio.sleep(1)
        if status != 206:
            raise self.fail("practice", status)
        for step in (step for step in timeline if step["type"] == "trial"):
            while step["position"] > self.stored + lookahead:
                self.has_answered.clear()
                await self.has_answered.wait()
            await self.download_clip(step["stimulus"])
            self.fetched += 1

    async def watch(self) -> None:
        """One clip, with the draft that the page sends as it plays."""
        position, taps = (
            self.stored + 1,
            [(900, 500, random.randrange(200)) for _ in range(random.randrange(4))],
        )
        trial = clip_body(position, TIMING, taps, device=self.device, local_hour=12)
        await asyncio.sleep(DRAFT_SECONDS)
        draft = {"visible_ms": 1000 * DRAFT_SECONDS, "left_at": 1, "sitting": self.key}
        await self.post("unfinished", trial | draft | {"report": {"at": time.time(), "hidden": False}})
        await asyncio.sleep(TIMING.seconds - DRAFT_SECONDS)
        await self.answer(trial)

    async def read(self, until: float, pace: float = PACE_SECONDS) -> None:
        config = await self.load_page()
        progress = await self.enrol()
        async with asyncio.TaskGroup() as tasks:
            fetching = tasks.create_task(self.fetch_ahead(progress["timeline"], config["lookahead"]))
            await asyncio.sleep(pace)
            await self.calibrate()
            while self.stored < CLIPS and time.monotonic() + TIMING.seconds < until:
                self.tally.waits += self.fetched <= self.stored
                while self.fetched <= self.stored:
                    await asyncio.sleep(0.1)
                await self.watch()
            fetching.cancel()


async def _take_slowly(port: int, link: str, tally: Tally, delay: float) -> None:
    """Enrol, and read the socket so slowly that the server's replies back up."""
    await asyncio.sleep(delay)
    loop = asyncio.get_running_loop()
    with suppress(Failed), closing(Client(port)) as client, socket.socket() as line:
        await (reader := Reader(link, client, tally)).enrol()
        line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, SLOW_BYTES_PER_SECOND // 2)
        line.setblocking(False)
        await loop.sock_connect(line, ("127.0.0.1", port))
        # Several at once, or the kernel's buffers would take the whole reply off the server's hands.
        request = f"GET {reader.link}clips/1 HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nRange: bytes=0-\r\n\r\n"
        await loop.sock_sendall(line, 4 * request.encode())
        while received := await loop.sock_recv(line, SLOW_BYTES_PER_SECOND):
            await asyncio.sleep(len(received) / SLOW_BYTES_PER_SECOND)
        reader.fail("slow piece", "the server hung up")


async def fill_clip_hall(port: int, link: str, readers: int, arriving: float, together: float) -> Tally:
    slow, count = Tally(), round(SLOW_SHARE * readers)
    async with asyncio.TaskGroup() as group:
        tasks = [
            group.create_task(_take_slowly(port, link, slow, arriving * n / count)) for n in range(count)
        ]
        tally = await fill_hall(port, link, readers, arriving, together, ClipReader)
        for task in tasks:
            task.cancel()
    tally.errors += slow.errors
    return tally


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("setup", choices=["embedded", "postgres"])
    parser.add_argument("readers", type=int)
    parser.add_argument("--megabits", type=float, default=8, help="a second of video")
    parser.add_argument("--together", type=float, default=60, help="seconds after the last has arrived")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with installed(options.setup) as installation:
        call = f"add_study({str(installation.folder)!r}, {options.megabits})"
        installation.run("shell", "-c", f"from benchmarks.clip_hall import add_study; {call}")
        with installation.serving():
            held = hold(
                installation, options.readers, ARRIVING_SECONDS, fill_clip_hall, options.together, ANSWERS
            )
    require({f"{options.readers} readers' trials and drafts under {TARGET_MS} ms, with no error": held})


if __name__ == "__main__":
    main()
