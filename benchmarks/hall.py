"""Simulated readers who make the page's requests over HTTP, on loopback.

tests/browser/test_hall.py compares their requests with those of the page in Chromium.
"""

import asyncio
import json
import random
import re
import time
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from benchmarks.client import Client, Reply
from scoring.rules.calibration import DEVICES
from tests.support.bodies import calibration_body, start_body, trial_body

PACE_SECONDS = 6
# Each reader's own link: 10 Mbit/s. Loopback would otherwise hand over 32 frames at once.
BYTES_PER_SECOND = 1_250_000
FAST_SECONDS, SMALLEST_BATCH, LARGEST_BATCH = 0.4, 4, 8
STATIC = re.compile(r'(?:href|src)="(/static/[^"]+)"')
CONFIG = re.compile(r'<script id="config" type="application/json">(.*?)</script>')


@dataclass
class Tally:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    waits: int = 0
    acknowledged: int = 0


class Failed(Exception):
    """A request failed. It is in the tally, and its reader gives up."""


def random_trial(position: int, device: str = "phone") -> dict[str, Any]:
    clicks = random.choice([0, 0, 1, 1, 2])
    points = [(random.uniform(500, 1500), random.uniform(200, 900)) for _ in range(clicks)]
    return trial_body(position, points, device=device)


class Reader:
    """One person and their browser. `link` is the path of an open or a personal link."""

    def __init__(self, link: str, client: Client, tally: Tally) -> None:
        self.link, self.client, self.tally = link, client, tally
        self.device, self.stored, self.fetched = random.choice(DEVICES), 0, 0
        self.has_answered = asyncio.Event()

    def fail(self, kind: str, reason: object) -> Failed:
        self.tally.errors.append(f"{kind}: {reason}")
        return Failed()

    async def ask(self, kind: str, path: str, body: Any = None, headers: str = "") -> Reply:
        began = time.perf_counter()
        try:
            reply = await self.client.request(path, body, headers)
        except OSError as error:
            raise self.fail(kind, type(error).__name__) from error
        finally:
            self.tally.seconds[kind].append(time.perf_counter() - began)
        if reply.status not in (200, 206):
            raise self.fail(kind, reply.status)
        return reply

    async def post(self, route: str, body: Any) -> dict[str, Any]:
        return json.loads((await self.ask(route, self.link + route, body)).body)

    async def download(self, kind: str, url: str, length: int) -> None:
        reply = await self.ask(kind, url if url.startswith("/") else self.link + url)
        if reply.length != length:
            raise self.fail(kind, "wrong length")
        await asyncio.sleep(length / BYTES_PER_SECOND)

    async def load_page(self) -> dict[str, Any]:
        """Return the settings that the page holds for its script."""
        page = (await self.ask("page", self.link)).body.decode()
        await asyncio.gather(*(self.ask("static", path) for path in set(STATIC.findall(page))))
        return json.loads(CONFIG.findall(page)[0])

    async def enrol(self) -> dict[str, Any]:
        """Return the reading's progress. An open link hands over to a personal one."""
        body = start_body(random.choice(["<200", "200-1000", ">1000"]), self.device)
        reply = await self.post("start", body)
        self.link, self.key = reply.get("link", self.link), body["sitting"]["key"]
        return reply

    async def calibrate(self) -> None:
        await self.post("calibration", calibration_body(self.device, (3, 0), key=self.key))

    async def answer(self, trial: dict[str, Any] | None = None) -> None:
        trial = trial or random_trial(self.stored + 1, self.device)
        await self.post("trial", trial | {"sitting": self.key})
        self.stored += 1
        self.tally.acknowledged += 1
        self.has_answered.set()

    async def fetch_ahead(self, timeline: list[dict[str, Any]], lookahead: int) -> None:
        """Download the timeline's stimuli, as frontend/static/reader/sync/downloads.js does."""
        for step in timeline:
            for trial in step.get("trials", []):
                await self.download(
                    step["type"] + " image", trial["stimulus"]["url"], trial["stimulus"]["bytes"]
                )
        frames, is_fast = [step["stimulus"] for step in timeline if step["type"] == "trial"], False
        while left := frames[self.fetched :]:
            fewest, most = (
                (SMALLEST_BATCH, LARGEST_BATCH) if is_fast and len(left) >= SMALLEST_BATCH else (1, 1)
            )
            while (room := self.stored + lookahead - self.fetched) < fewest:
                self.has_answered.clear()
                await self.has_answered.wait()
            batch, began = left[: min(most, room)], time.monotonic()
            url = batch[0]["url"] + (f"-{self.fetched + len(batch)}" if len(batch) > 1 else "")
            await self.download("frames", url, sum(frame["bytes"] for frame in batch))
            is_fast = time.monotonic() - began < FAST_SECONDS * len(batch)
            self.fetched += len(batch)

    async def read(self, until: float, pace: float = PACE_SECONDS) -> None:
        """From an open link, as after scanning a QR code, to the last frame or the given time."""
        config = await self.load_page()
        progress = await self.enrol()
        async with asyncio.TaskGroup() as tasks:
            fetching = tasks.create_task(self.fetch_ahead(progress["timeline"], config["lookahead"]))
            await asyncio.sleep(pace)
            await self.calibrate()
            # Start asks whether another device has gone on, and does not wait for the reply.
            tasks.create_task(self.post("resume", {}))
            while self.stored < len(progress["frameBytes"]) and time.monotonic() < until:
                self.tally.waits += self.fetched <= self.stored
                while self.fetched <= self.stored:
                    await asyncio.sleep(0.1)
                await asyncio.sleep(pace * random.uniform(0.75, 1.25))
                await self.answer()
            fetching.cancel()


async def fill_hall(
    port: int, link: str, readers: int, arriving: float, together: float, kind: type[Reader] = Reader
) -> Tally:
    """Readers arrive evenly over `arriving` seconds, and all go on for `together` more."""
    tally, until = Tally(), time.monotonic() + arriving + together

    async def attend(index: int) -> None:
        await asyncio.sleep(arriving * index / readers)
        try:
            with closing(Client(port)) as client:
                await kind(link, client, tally).read(until)
        except* Failed:
            pass

    await asyncio.gather(*map(attend, range(readers)))
    return tally
