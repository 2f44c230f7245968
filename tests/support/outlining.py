"""Simulated experts who outline frames through a link: in a browser's page, or by HTTP alone.

Both take `outlines_of(picture)`, which gives the polygons for a frame's picture: [] for "no lesion", and None to
skip it. A link names no frame, so `by_picture` makes such a function from the frames' files.
"""

import io
import secrets

import numpy as np
import requests
from PIL import Image

from tests.support.browsers import PLAIN_HOST

IS_READY = """name => [...document.querySelectorAll("button")].some((button) =>
    (button.ariaLabel ?? button.textContent.trim()) === name
    && button.checkVisibility() && button.ariaDisabled !== "true")"""
# Ends the pause after each frame, and the waits between attempts, ten times as soon. Time-outs stay as they are.
HURRY = "{ const wait = setTimeout; setTimeout = (run, ms, ...rest) => wait(run, ms < 3000 ? ms / 10 : ms, ...rest) }"


def by_picture(polygons_by_file):
    """`outlines_of`, from {path of a frame: polygons}. Every frame of the study needs an entry."""

    def thumbnail(image):
        image.draft("RGB", (64, 64))
        return np.asarray(image.convert("RGB").resize((32, 32), Image.Resampling.BOX), float)

    known = []
    for path, polygons in polygons_by_file.items():
        with Image.open(path) as image:
            known.append((thumbnail(image), polygons))

    def outlines_of(picture):
        sought = thumbnail(picture)
        return min(known, key=lambda one: np.abs(one[0] - sought).sum())[1]

    return outlines_of


def rectangle(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def stroke(kind, points=()):
    return {"kind": kind, "points": [[float(x), float(y)] for x, y in points]}


def drawing_body(strokes, after="", done=True):
    return {"key": secrets.token_hex(16), "after": after, "strokes": strokes, "done": done}


class HttpExpert:
    """`link` is a whole address or, with Django's test client, a path."""

    def __init__(self, link, client=None):
        self.link, self.client = link, client

    def post(self, path, body):
        if self.client:
            return self.client.post(self.link + path, body, "application/json")
        return requests.post(self.link + path, json=body, timeout=60)

    def frames(self):
        return self.post("frames", {}).json()["frames"]

    def picture(self, frame):
        address = self.link + frame["picture"]
        reply = self.client.get(address) if self.client else requests.get(address, timeout=60)
        return Image.open(io.BytesIO(reply.content))

    def answer(self, frame, polygons):
        strokes = [stroke("add", polygon) for polygon in polygons] or [stroke("clear")]
        body = drawing_body(strokes, frame["drawing"]["key"])
        reply = self.post(frame["save"], body).json()
        assert reply.get("receipt") == f"drawing-{body['key']}", reply
        frame["drawing"] = body

    def outline_all(self, outlines_of):
        for frame in self.frames():
            if (polygons := outlines_of(self.picture(frame))) is not None:
                self.answer(frame, polygons)


class Outliner:
    """A person at the editor, who acts only through real input. `pointer` is "mouse", "pen" or "touch"."""

    def __init__(self, page, link, pointer="mouse", hurried=True):
        self.page, self.link, self.pointer = page, link, pointer
        if hurried:
            page.add_init_script(HURRY)
        self.picture = page.locator("#picture img")
        # The same link, as another device would use it. Only the browser knows the plain host's name.
        self.http = HttpExpert(link.replace(PLAIN_HOST, "127.0.0.1"))
        self.devtools = page.context.new_cdp_session(page)

    def open(self):
        self.page.goto(self.link)
        return self

    def start(self):
        self.open().press("Start")
        return self.wait_for(1)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.until(IS_READY, name)
        self.button(name).tap() if self.pointer == "touch" else self.button(name).click()

    def until(self, script, argument=None):
        """It looks at every paint, where Playwright's own waits look ever more rarely."""
        self.page.wait_for_function(script, arg=argument, timeout=20_000)

    def sees(self, text):
        self.until("text => document.body?.innerText.includes(text)", text)

    def wait_for(self, position=None):
        """Until a picture is on screen: that of the frame at this position, if one is given."""
        if position:
            self.until("at => document.querySelector('#position').textContent.startsWith(at)", f"{position} ")
        self.until("() => document.querySelector('#picture img')?.checkVisibility()")
        return self

    def on_screen(self, points):
        box, (width, height) = self.picture.evaluate(
            "image => [image.getBoundingClientRect().toJSON(), [image.naturalWidth, image.naturalHeight]]"
        )
        return [
            (box["x"] + x * box["width"] / width, box["y"] + y * box["height"] / height) for x, y in points
        ]

    def touch(self, kind, *spots, radius=8):
        points = [
            {"x": x, "y": y, "id": id, "radiusX": radius, "radiusY": radius}
            for id, (x, y) in enumerate(spots)
        ]
        self.devtools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def move(self, kind, spot):
        """One event of the pointer: "Start", "Move" or "End"."""
        if self.pointer == "touch":
            return self.touch(kind, *([] if kind == "End" else [spot]))
        name = {"Start": "mousePressed", "Move": "mouseMoved", "End": "mouseReleased"}[kind]
        event = {"type": name, "x": spot[0], "y": spot[1], "button": "left", "buttons": int(kind != "End")}
        return self.devtools.send(
            "Input.dispatchMouseEvent", event | {"pointerType": self.pointer, "clickCount": 1}
        )

    def drag(self, spots):
        self.move("Start", spots[0])
        for spot in spots[1:]:
            self.move("Move", spot)
        self.move("End", spots[-1])

    def trace(self, polygon):
        """Draw freehand through these points of the frame."""
        self.drag(self.on_screen(polygon))

    def tap(self, *points):
        for spot in self.on_screen(points):
            self.drag([spot])

    def outline_all(self, outlines_of):
        """From a link that has not been used, to the overview with everything saved."""
        self.start()
        for position, frame in enumerate(self.http.frames(), 1):
            polygons = outlines_of(self.http.picture(frame))
            self.wait_for(position)
            for polygon in polygons or []:
                self.trace(polygon)
            self.press("Skip" if polygons is None else "Next" if polygons else "No lesion")
        self.until("() => !document.querySelector('#overview').hidden")
        self.until("() => !Object.values(localStorage).some((kept) => kept.includes('strokes'))")
