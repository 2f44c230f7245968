"""Simulated readers who follow the page's protocol over HTTP, on loopback."""

import asyncio
import random
import secrets
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import aiohttp

from scoring.calibration import CARDS, DEVICES

LOOKAHEAD = 32
PACE_SECONDS = 6
# Each reader's own link: 10 Mbit/s. Loopback would otherwise hand over 32 frames at once.
BYTES_PER_SECOND = 1_250_000
EQUIPMENT = {
    "screen": [844, 390],
    "viewport": [844, 390],
    "pixel_ratio": 3,
    "pointer": "coarse",
    "browser": "simulated",
    "suggested": "phone",
}


@dataclass
class Tally:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    waits: int = 0


def trial_body(position: int, device: str = "phone") -> dict[str, Any]:
    points = [
        [random.uniform(500, 1500), random.uniform(200, 900)] for _ in range(random.choice([0, 0, 1, 1, 2]))
    ]
    events = [{"type": "click", "t": 900.5, "x": x, "y": y, "pointer": "touch"} for x, y in points]
    timing = {"visible_ms": 5500.0, "ended": "next", "interruptions": []}
    return {
        "position": position,
        "device": device,
        "events": events,
        "points": points,
        "shown": [693, 390],
        **timing,
    }


class Reader:
    def __init__(self, link: str, session: aiohttp.ClientSession, tally: Tally) -> None:
        self.link, self.session, self.tally = link, session, tally
        self.device, self.stored, self.fetched = random.choice(DEVICES), 0, 0

    async def ask(self, kind: str, path: str, body: Any = None) -> Any:
        began = time.perf_counter()
        try:
            async with self.session.request("POST" if body else "GET", self.link + path, json=body) as reply:
                reply.raise_for_status()
                return await (reply.json() if body else reply.read())
        except (aiohttp.ClientError, TimeoutError) as error:
            self.tally.errors.append(f"{kind}: {type(error).__name__}")
            raise
        finally:
            self.tally.seconds[kind].append(time.perf_counter() - began)

    async def enrol(self) -> int:
        self.sitting = {"key": secrets.token_hex(16), "device": self.device, "equipment": EQUIPMENT}
        answers = {"experience": random.choice(["<200", "200-1000", ">1000"])}
        body = {"consent": True, "language": "en", "answers": answers, "sitting": self.sitting}
        return len((await self.ask("start", "start", body))["frameBytes"])

    async def calibrate(self) -> None:
        cards = [
            {
                "shown": [693, 390],
                "events": [{"type": "click", "t": 1, "x": x + 3, "y": y} for x, y in card.crosses],
            }
            for card in CARDS
        ]
        await self.ask("calibration", "calibration", {**self.sitting, "cards": cards})

    async def fetch_ahead(self, total: int) -> None:
        while self.fetched < total:
            if self.fetched < self.stored + LOOKAHEAD:
                await asyncio.sleep(
                    len(await self.ask("frame", f"frames/{self.fetched + 1}")) / BYTES_PER_SECOND
                )
                self.fetched += 1
            else:
                await asyncio.sleep(1)

    async def read(self, arrival: float, until: float) -> None:
        await asyncio.sleep(arrival)
        with suppress(aiohttp.ClientError, TimeoutError, ExceptionGroup):
            await self.ask("page", "")
            total = await self.enrol()
            await self.ask("frame", "practice/0")
            async with asyncio.TaskGroup() as tasks:
                fetching = tasks.create_task(self.fetch_ahead(total))
                await asyncio.sleep(PACE_SECONDS)
                await self.calibrate()
                while self.stored < total and time.monotonic() < until:
                    self.tally.waits += self.fetched <= self.stored
                    await asyncio.sleep(PACE_SECONDS * random.uniform(0.75, 1.25))
                    await self.ask("trial", "trial", trial_body(self.stored + 1, self.device))
                    self.stored += 1
                fetching.cancel()


def session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), timeout=aiohttp.ClientTimeout(15))


async def fill_hall(links: list[str], arriving: float, together: float) -> Tally:
    """Readers arrive evenly over `arriving` seconds, and all go on for `together` more."""
    tally, until = Tally(), time.monotonic() + arriving + together

    async def attend(index: int, link: str) -> None:
        async with session() as own:
            await Reader(link, own, tally).read(arriving * index / len(links), until)

    await asyncio.gather(*(attend(index, link) for index, link in enumerate(links)))
    return tally
