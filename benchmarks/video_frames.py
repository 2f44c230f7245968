"""Whether a point on a clip stores the video frame that was on screen: exactly for 90% of clicks, and never over 1 off.

Each video frame shows its number. A real mouse clicks at random times, and the X screen's pixels are read as the
button goes down. They are compared with what the server stored. The usual methods are measured in the same way, on
a page with a plain <video>.
"""

import argparse
import base64
import itertools
import json
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import ImageGrab

from benchmarks.measure import require
from benchmarks.windows import ENGINES, Window
from benchmarks.x_screen import Screen
from tests.support.installation import Installation
from tests.support.numbered_clips import BAND, BITS, MUCOSA, VARIABLE, number_in

RATES = (25, 30, 60, VARIABLE)
EXACT_SHARE, MOST_OFF = 0.9, 1
BETWEEN_CLICKS = (0.025, 0.065)
# Clicks any closer would be a double click.
SPACING = 24
OURS = "Polypspot"

PREPARE = """
import json, pathlib
from tests.support.numbered_clips import make_numbered_study, numbered_clip
from tests.support.protocol import ApiReader
from django.conf import settings
settings.ALLOWED_HOSTS = ["*"]
study = make_numbered_study(numbered_clip(pathlib.Path({folder!r}), rate, {seconds}, {size}) for rate in {rates})
links = [ApiReader(study).begin().invitation.get_absolute_url() for _ in range({readers})]
print(json.dumps([links, {{clip.name: clip.timing.starts.tolist() for clip in study.frames}}]))
"""
STORED = """__import__("json").dumps(list(Trial.objects.order_by("id").values_list(
    "reading__participant__invitation__token", "stimulus__name", "events", "playback")))"""
GO_ON = """
    const buttons = [...document.querySelectorAll("button")].filter((one) => one.offsetWidth);
    buttons.find((one) => one.textContent === "Continue")?.click();
    return !document.querySelector("#thanks").hidden;
"""
PLAIN_PAGE = """
    document.body.style = "margin: 0; background: #111";
    const video = document.body.appendChild(Object.assign(document.createElement("video"), { muted: true }));
    video.style = "width: 800px; visibility: hidden";
    let name, called = null;
    const follow = (_, { mediaTime }) => ((called = mediaTime), video.requestVideoFrameCallback(follow));
    video.requestVideoFrameCallback(follow);
    window.clicks = [];
    video.onpointerdown = ({ offsetX, offsetY }) => clicks.push({
        name, across: offsetX / video.offsetWidth, down: offsetY / video.offsetHeight,
        times: { currentTime: video.currentTime, requestVideoFrameCallback: called },
    });
    (async () => {
        for (const [clip, bytes] of Object.entries(arguments[0])) {
            video.src = URL.createObjectURL(new Blob([Uint8Array.from(atob(bytes), (one) => one.charCodeAt(0))]));
            [name, called] = [clip, null];
            await video.play();
            video.style.visibility = "visible";
            // WebKit may never say that it has ended.
            while (video.currentTime < video.duration - 0.001) await new Promise(requestAnimationFrame);
            video.style.visibility = "hidden";
        }
        window.isOver = true;
    })();
"""


class Click(NamedTuple):
    """Its place as shares of the clip's width and height, and the video frame on screen."""

    across: float
    down: float
    video_frame: int


def find_clip(window: Window, go_on: Callable[[], bool]) -> tuple[int, int, int, int]:
    """Its left, top, width and height on the screen, once it plays."""
    for _ in range(300):
        go_on()
        pixels = np.asarray(ImageGrab.grab(xdisplay=window.display).convert("RGB"))
        is_mucosa = np.abs(pixels[..., 0].astype(np.int16) - pixels[..., 2] - (MUCOSA[0] - MUCOSA[2])) < 25
        rows, columns = (np.flatnonzero(is_mucosa.sum(axis) > 200) for axis in (1, 0))
        if rows.size and columns.size:
            height = round((np.ptp(rows) + 1) / (1 - BAND))
            return int(columns[0]), int(rows[-1] + 1 - height), int(np.ptp(columns) + 1), height
        time.sleep(0.1)
    raise SystemExit("No clip came on screen.")


def click_throughout(window: Window, go_on: Callable[[], bool]) -> list[Click]:
    """`go_on` presses what the page waits for, and says whether it is over."""
    left, top, width, height = find_clip(window, go_on)
    bars = [round(left + (bit + 0.5) * width / BITS) for bit in range(BITS)], round(top + BAND * height / 2)
    places = itertools.product(
        range(height // 3, height - SPACING, SPACING), range(SPACING, width - SPACING, SPACING)
    )
    clicks, seen_at = [], time.monotonic()
    with closing(Screen(window.display)) as screen:
        for y, x in itertools.cycle(places):
            screen.move(left + x, top + y)
            time.sleep(random.uniform(*BETWEEN_CLICKS))
            # All the bars are white on a light page.
            if 0 <= number_in(screen.reds(*bars)) < 2 ** (BITS - 1):
                clicks.append(Click(x / width, y / height, number_in(screen.click(*bars))))
                seen_at = time.monotonic()
            elif time.monotonic() - seen_at > 1.2 and go_on():
                return clicks
            elif time.monotonic() - seen_at > 60:
                break
    raise SystemExit("The clips stopped.")


def paired(clicks: list[Click], noted: list[dict[str, Any]]) -> Iterator[tuple[int, dict[str, Any]]]:
    """The video frame on screen at each click that the page took. They are told apart by their place."""
    rest = iter(clicks)
    for one in noted:
        near = (
            click
            for click in rest
            if np.hypot(click.across - one["across"], click.down - one["down"]) < 0.012
        )
        yield next(near).video_frame, one


Errors = dict[tuple[str, str], list[int]]


def plain_errors(window: Window, folder: Path, starts: dict[str, list[float]]) -> Errors:
    window.open("about:blank")
    window.run(
        PLAIN_PAGE,
        {
            name: base64.b64encode(next(folder.glob(f"{name.split('-')[1]}-*.mp4")).read_bytes()).decode()
            for name in starts
        },
    )
    clicks = click_throughout(window, lambda: window.run("return window.isOver"))
    errors: Errors = defaultdict(list)
    for on_screen, one in paired(clicks, window.run("return clicks")):
        for method, seconds in one["times"].items():
            if seconds is not None and on_screen >= 0:
                found = int(np.searchsorted(starts[one["name"]], seconds + 0.001)) - 1
                errors[one["name"], method].append(found - on_screen)
    return errors


def our_errors(clicks: list[Click], trials: list[Any], size: tuple[int, int]) -> Errors:
    noted = [
        event | {"name": name, "across": event["x"] / size[0], "down": event["y"] / size[1]}
        for name, events, _ in trials
        for event in events
    ]
    errors: Errors = defaultdict(list)
    for on_screen, one in paired(clicks, noted):
        errors[one["name"], OURS].append(one["video_frame"] - on_screen)
    return errors


def describe(errors: list[int]) -> str:
    if not errors:
        return "no value"
    others = ", ".join(f"{errors.count(off)} at {off:+d}" for off in sorted(set(errors) - {0}))
    return f"{errors.count(0) / len(errors):.0%} of {len(errors)} exact" + (others and f" ({others})")


def report(engine: str, errors: Errors, trials: list[Any], methods: list[str]) -> dict[str, bool]:
    targets = {}
    for name, _, playback in sorted(trials):
        title, ours = f"{engine}, {name.split('-')[1]} fps", errors[name, OURS]
        print(
            f"{title}:", "{shown} video frames shown, {dropped} dropped, {stalls} stalls".format(**playback)
        )
        for method in methods:
            print(f"    {method}: {describe(errors[name, method])}")
        targets[f"{title}: {EXACT_SHARE:.0%} exact"] = bool(ours) and ours.count(0) >= EXACT_SHARE * len(ours)
        targets[f"{title}: at most {MOST_OFF} off"] = all(abs(error) <= MOST_OFF for error in ours)
    return targets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=list(ENGINES))
    parser.add_argument("--seconds", type=float, default=3, help="each clip's length")
    parser.add_argument("--height", type=int, default=360, help="the clips' height in pixels")
    parser.add_argument("--no-plain", action="store_true", help="leave out the usual methods")
    options = parser.parse_args()
    size = (options.height * 16 // 9, options.height)
    methods = [OURS, *([] if options.no_plain else ["currentTime", "requestVideoFrameCallback"])]
    with tempfile.TemporaryDirectory() as scratch:
        folder, clicks, errors = Path(scratch), {}, {}
        installation = Installation(folder)
        prepare = PREPARE.format(
            folder=scratch, rates=RATES, seconds=options.seconds, size=size, readers=len(options.engines)
        )
        with installation.serving():
            links, starts = json.loads(installation.run("shell", "-v", "0", "-c", prepare))
            for engine, link in zip(options.engines, links, strict=True):
                with ENGINES[engine](folder) as window:
                    window.open(f"http://127.0.0.1:{installation.port}{link}")
                    clicks[engine] = click_throughout(window, lambda window=window: window.run(GO_ON))
                    errors[engine] = (
                        defaultdict(list) if options.no_plain else plain_errors(window, folder, starts)
                    )
        stored, targets = json.loads(installation.ask(STORED)), {}
    for engine, link in zip(options.engines, links, strict=True):
        trials = [trial for token, *trial in stored if token in link]
        errors[engine] |= our_errors(clicks[engine], trials, size)
        targets |= report(engine, errors[engine], trials, methods)
        made = sum(click.video_frame >= 0 for click in clicks[engine])
        print(
            f"{engine}: {sum(len(events) for _, events, _ in trials)} of {made} clicks on a picture were stored"
        )
    require(targets)


if __name__ == "__main__":
    main()
