"""How long a frame that times out is really on screen, going by the pixels that Chromium presents.

The page's own bookkeeping plays no part: a screencast stamps each picture, and a picture either shows
the frame or does not.
"""

import base64
import io
import itertools
import statistics
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.studies import synthetic_source
from tests.support.browsers import DESKTOP, PHONE, Person, launch
from tests.support.installation import Installation

TRIALS = 12
LIMIT_MS = 10_000


def shows_mucosa(picture: str) -> bool:
    image = Image.open(io.BytesIO(base64.b64decode(picture))).convert("RGB")
    red, _, blue = image.resize((1, 1), Image.Resampling.BOX).tobytes()
    return red - blue > 10


def exposures(person: Person) -> list[float]:
    session = person.page.context.new_cdp_session(person.page)
    pictures = []

    def receive(frame: dict) -> None:
        pictures.append((frame["metadata"]["timestamp"] * 1000, frame["data"]))
        session.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    session.on("Page.screencastFrame", receive)
    person.open().enrol().practise()
    person.calibrate()
    session.send("Page.startScreencast", {"format": "jpeg", "quality": 30, "maxWidth": 64, "maxHeight": 64})
    person.press("Start")
    while not person.page.get_by_role("heading", name="Thank you").is_visible():
        person.page.keyboard.press("Shift")  # A sign of life, or the page asks if anyone is there.
        person.page.wait_for_timeout(3000)
    seen = sorted((time, shows_mucosa(picture)) for time, picture in pictures)
    changes = [time for (_, before), (time, after) in itertools.pairwise(seen) if before != after]
    return [end - start for start, end in zip(changes[::2], changes[1::2], strict=True)]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        installation = Installation(Path(scratch))
        browser = launch(playwright)
        with installation.serving(
            "demo", synthetic_source(Path(scratch) / "frames", [1] * TRIALS)
        ) as printed:
            for name, device, link in (("desktop", DESKTOP, "Reader link"), ("phone", PHONE, "Another")):
                page = browser.new_context(**device).new_page()
                off = [ms - LIMIT_MS for ms in exposures(Person(page, printed[link], device is PHONE))]
                page.close()
                if len(off) != TRIALS:
                    sys.exit(f"{name}: saw {len(off)} exposures, not {TRIALS}")
                print(
                    f"{name}: mean {statistics.fmean(off):+.1f} ms, mean absolute "
                    f"{statistics.fmean(map(abs, off)):.1f} ms, worst {max(off, key=abs):+.1f} ms"
                )


if __name__ == "__main__":
    main()
