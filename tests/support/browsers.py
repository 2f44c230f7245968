"""Chromium, and a person at it."""

import os
import re
import shutil
import time
from urllib.parse import urlsplit

from playwright.sync_api import expect

from scoring.rules.calibration import CARDS
from tests.support.clip_input import Seen, click_stamped, watch_for
from tests.support.clips import FPS

DESKTOP = {"viewport": {"width": 1440, "height": 800}, "screen": {"width": 1920, "height": 1080}}
PHONE = {
    "viewport": {"width": 844, "height": 390},
    "screen": {"width": 844, "height": 390},
    "device_scale_factor": 3,
    "is_mobile": True,
    "has_touch": True,
}
UPRIGHT_PHONE = PHONE | {"viewport": {"width": 390, "height": 750}, "screen": {"width": 390, "height": 844}}
# A name for this machine that browsers do not treat as a secure context.
PLAIN_HOST = "polypspot.test"
KEEP = object()
PICTURE = "#frame img, #frame .clip > canvas"
REPAINTS = "async () => { for (const _ of [1, 2]) await new Promise(requestAnimationFrame); }"

expect.set_options(timeout=20_000)


def launch(playwright, *arguments, shell=False, **options):
    """The `shell` is the same engine without a window's tabs and address bar, which cost a second a page."""
    names = [os.environ.get("POLYPSPOT_CHROMIUM", ""), "chromium-headless-shell" if shell else ""]
    names += ["chromium", "chromium-browser", "google-chrome"]
    return playwright.chromium.launch(
        executable_path=next(filter(None, map(shutil.which, names)), None),
        args=[f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1", "--disable-quic", *arguments],
        **options,
    )


class Person:
    """Acts only through real input, and knows the page only by what it shows."""

    def __init__(self, page, link, touch=False):
        self.page, self.link, self.touch = page, link, touch
        self.tapped = 0
        self.frame = page.locator(PICTURE)
        self.marks = page.locator(".mark")

    def open(self):
        self.page.goto(self.link)
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    @property
    def has_clips(self):
        return self.page.locator("#unplayable").count() > 0

    def press(self, name):
        if not self.touch:
            return self.button(name).click()
        # Any sooner, and two taps on one spot are a double tap.
        self.page.wait_for_timeout(max(0, self.tapped + 0.45 - time.monotonic()) * 1000)
        self.button(name).tap()
        self.tapped = time.monotonic()
        return None

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True)).to_be_visible()

    def enrol(self, experience="More than 1,000"):
        self.press("Agree and continue")
        self.page.get_by_label(experience).check()
        self.press("Continue")
        self.sees("How it works")
        return self

    def practise(self, answers=()):
        self.press(f"Try a practice {'clip' if self.has_clips else 'image'}")
        if self.has_clips:
            # A busy server is slow to draw its practice clip, and the page then waits for the reader.
            late = self.page.get_by_text("The clip has arrived").filter(visible=True)
            self.page.locator("#frame.shown").or_(late).wait_for(timeout=90_000)
            if late.count():
                self.press("Continue")
        self.look("Practice", answers=answers)

    def calibrate(self, offset=(0, 0)):
        self.press("Start the check")
        for number, card in enumerate(CARDS, 1):
            self.wait_for(f"{number} of 4")
            for x, y in card.crosses:
                self.mark(x + offset[0], y + offset[1])

    def get_ready(self, experience="More than 1,000", answers=(), takes_points=True):
        """As far as the screen before the frames. `answers` are for the practice frame, which gets no mark."""
        self.open().enrol(experience).practise(answers)
        self.calibrate() if takes_points else self.press("Continue")
        expect(self.button("Start")).to_be_visible()
        return self

    def prepare(self, experience="More than 1,000"):
        self.get_ready(experience).press("Start")
        return self

    def wait_for(self, count):
        """Until the frame or clip whose counter starts so is on screen."""
        self.page.evaluate(
            """async ([count, picture]) => {
                const strictly = { visibilityProperty: true, opacityProperty: true };
                const shown = () => document.querySelector("#count").textContent.startsWith(count)
                    && document.querySelector(picture)?.checkVisibility(strictly);
                const repaint = () => new Promise(requestAnimationFrame);
                for (let tries = 0; !shown(); tries++) {
                    if (tries > 1800) throw new Error(`never saw ${count}, but: ${document.body.innerText}`);
                    await repaint();
                }
                await repaint();
                await repaint();
                return true;
            }""",
            [count if isinstance(count, str) else f"{count} of", PICTURE],
        )

    def on_screen(self, x, y):
        box = self.frame.bounding_box()
        width, height = self.frame.evaluate(
            "one => [one.naturalWidth ?? one.width, one.naturalHeight ?? one.height]"
        )
        return box["x"] + x * box["width"] / width, box["y"] + y * box["height"] / height

    def point_at(self, x, y):
        self.page.touchscreen.tap(x, y) if self.touch else self.page.mouse.click(x, y)

    def mark(self, x, y):
        self.point_at(*self.on_screen(x, y))

    def mark_at(self, x, y, video_frame, fps=FPS) -> Seen:
        """Point at the clip that is playing, on that video frame or, if it is dropped or past, on the next to show."""
        seen = watch_for(self.page, video_frame, fps)
        click_stamped(self.page, *seen.on_screen(x, y), seen.when, self.touch)
        return seen

    def watch_to_end(self):
        self.page.wait_for_function("() => !document.querySelector('#frame.shown')", timeout=150_000)

    def read(self, positions, clicks=lambda position: []):
        for position in positions:
            self.wait_for(position)
            self.answer(clicks(position))

    def answer(self, marks, fps=FPS):
        """Mark what is on screen, until it ends. A mark on a clip has a video frame, and returns what was seen."""
        seen = [self.mark(*point) if len(point) == 2 else self.mark_at(*point, fps) for point in marks]
        self.watch_to_end() if self.page.locator("#frame .clip").count() else self.press("Next")
        return seen

    def wait_for_question(self, words=""):
        """Until a question that holds these words, and has no answer yet, takes input."""
        self.page.wait_for_function(
            """(words) => document.querySelector("#ask:not([hidden]) h1")?.textContent.includes(words)
                && !document.querySelector("#ask [aria-pressed=true], #ask .options :disabled")""",
            arg=words,
        )
        self.page.evaluate(REPAINTS)

    def choose(self, *answers):
        """Answer questions in turn: a rating, a choice's label, or KEEP for a second look's earlier answers."""
        for answer in answers:
            self.wait_for_question()
            button = self.page.locator("#keep") if answer is KEEP else self.button(str(answer))
            button.tap() if self.touch else button.click()

    def look(self, number, marks=(), answers=(), fps=FPS):
        """One look at a frame or clip, with its questions."""
        self.wait_for(number)
        seen = self.answer(marks, fps)
        self.choose(*answers)
        return seen

    def leave_feedback(self):
        """Returns its words."""
        words = self.page.locator("#feedback .words")
        expect(words).to_be_visible()
        text = words.inner_text()
        self.press("Next")
        return text

    def read_rounds(self, plan):
        """Read from a round's screen until the wait or the end.

        `plan(condition, frame)` takes two names, and returns the arguments of `look` as a dictionary.
        """
        from survey.readings.schedule import schedule_of
        from survey.readings.state import state_of
        from survey.studies.models import Stimulus

        schedule = schedule_of(urlsplit(self.page.url).path.split("/")[2])
        state = state_of(schedule)
        for position in range(state.stored + 1, state.open + 1):
            slot = schedule.slot(position)
            condition = slot.part.condition
            if slot.number == 1 and not slot.part.interleaved:
                self.press("Start")
            self.look(slot.number, **plan(condition.name, Stimulus.objects.get(id=slot.frame).name))
            if condition.is_teaching:
                self.leave_feedback()
        return self

    def is_thanked(self):
        expect(self.page.get_by_role("heading", name=re.compile("Thank you"))).to_be_visible()

    def seconds_left(self):
        return int(self.page.locator("#seconds").inner_text())

    def come_back(self):
        """Resume in a browser that the reading has not seen."""
        self.sees("What are you using right now?")
        self.press("Continue")
        self.sees("You are at")
        self.press("Continue")
        return self

    def set_hidden(self, hidden):
        # Playwright keeps every tab visible, so the browser's own signal is played by hand.
        self.page.evaluate(
            """(hidden) => {
                Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    def wait_until(self, condition):
        """Unlike a sleep, this lets the page's intercepted requests through."""
        for _ in range(600):
            if value := condition():
                return value
            self.page.wait_for_timeout(50)
        raise AssertionError("gave up waiting")

    def trials(self, count):
        """The stored trials, once there are that many."""
        from survey.readings.models import Trial

        stored = Trial.objects.filter(reading__participant__invitation=self.invitation).order_by("position")
        self.wait_until(lambda: stored.count() >= count)
        return list(stored)


def sign_in(page, printed):
    """`printed` is what `serve` or `demo` printed."""
    page.goto(printed["Admin"])
    page.get_by_label("Username").fill(printed["Username"])
    page.get_by_label("Password").fill(printed["Password"])
    page.get_by_role("button", name="Sign in").click()
    return page
