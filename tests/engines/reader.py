"""A person at a browser that WebDriver controls. Every action is real pointer input."""

import io
import os
from pathlib import Path
from urllib.parse import urlencode, urljoin

import numpy as np
from PIL import Image, ImageGrab
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By

from survey.readings.models import Trial
from tests.support.services import wait_until

CENTRE = """
    const found = [...document.querySelectorAll(arguments[0])]
        .find((one) => one.offsetWidth && one.innerText.replaceAll("\\n", "").trim().startsWith(arguments[1]));
    if (!found) return null;
    found.scrollIntoView({ block: "nearest" });
    const box = found.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
"""
VIEWER = """
    const shown = document.querySelector("#viewer:not([hidden]) #frame.shown");
    const cover = document.querySelector("#cover:not([hidden]) p");
    return {
        count: document.querySelector("#count").textContent,
        shown: !!shown,
        paused: /Paused|En pausa/.test(cover?.textContent),
        marks: [...document.querySelectorAll(".mark")].map((mark) => mark.style.cssText),
    };
"""
REPAINTS = "requestAnimationFrame(() => requestAnimationFrame(() => arguments[0]()))"


class Reader:
    def __init__(self, driver, site):
        self.driver, self.site = driver, site
        self.run = driver.execute_script
        self.pointer = "mouse"
        self.side = 1

    def resize(self, width, height):
        """Give the page this size, whatever the toolbars take."""
        across, down = self.run("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.driver.set_window_size(width + across, height + down)
        wait_until(lambda: self.run("return [innerWidth, innerHeight]") == [width, height], "the window")

    def open(self, path):
        self.driver.get(urljoin(self.site, path))

    def open_framed(self, path, width, height):
        """Neither browser's window gets as narrow as a small phone."""
        self.open("/watch/window?" + urlencode({"link": path}))
        self.driver.switch_to.frame(self.driver.find_element(By.TAG_NAME, "iframe"))
        self.resize_frame(width, height)

    def resize_frame(self, width, height):
        self.run("[frameElement.width, frameElement.height] = arguments", width, height)
        wait_until(lambda: self.run("return [innerWidth, innerHeight]") == [width, height], "the frame")
        self.driver.execute_async_script(REPAINTS)

    def point_at(self, x, y):
        actions = ActionBuilder(self.driver, PointerInput(self.pointer, self.pointer), duration=0)
        actions.pointer_action.move_to_location(round(x), round(y)).pointer_down().pointer_up()
        actions.perform()

    def press(self, text):
        centre = wait_until(lambda: self.run(CENTRE, "button, label", text), text)
        # The browser counts two presses on one spot as a double click, which the page ignores.
        self.side = -self.side
        self.point_at(centre[0] + 12 * self.side, centre[1])

    def sees(self, text):
        """Firefox returns nothing while one page gives way to the next."""
        wait_until(lambda: text in (self.run("return document.body?.innerText") or ""), text)

    def viewer(self):
        return self.run(VIEWER)

    def wait_for(self, count):
        """Until that frame takes input. A machine busy enough to pause it is answered as a reader would."""

        def shown():
            viewer = self.viewer()
            if viewer["paused"]:
                self.press("Continu")
                wait_until(lambda: not self.viewer()["paused"], "the pause to end")
            return viewer["shown"] and viewer["count"].startswith(count)

        wait_until(shown, count)
        self.driver.execute_async_script(REPAINTS)

    def choose(self, *answers):
        """Each answer is some words of its question, and the start of its button's."""

        def asked(words):
            if self.viewer()["paused"]:
                self.press("Continu")
            return words in (
                self.run("return document.querySelector('#ask:not([hidden]) h1')?.textContent") or ""
            )

        for words, button in answers:
            wait_until(lambda words=words: asked(words), words)
            self.driver.execute_async_script(REPAINTS)
            self.press(button)

    def on_frame(self, action):
        """Do something that changes the marks or ends the frame, again if a pause got there first."""
        before = self.viewer()

        def outcome():
            now = self.viewer()
            if (now["count"], now["marks"]) != (before["count"], before["marks"]):
                return "done"
            return "paused" if now["paused"] else not now["shown"] and "done"

        while True:
            action()
            if wait_until(outcome, "the frame to answer") == "done":
                return
            self.wait_for(before["count"])

    def screenshot(self):
        if self.driver.name == "firefox":
            return Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("RGB")
        # WebKit's driver can hang on a screenshot, so this one is of the screen, below the toolbar.
        page = (
            "[top.screenX, top.screenY + top.outerHeight - top.innerHeight, top.innerWidth, top.innerHeight]"
        )
        x, y, width, height = self.run(f"return {page}")
        return ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.driver.display).convert("RGB")

    def painted_box(self):
        """Where a reddish frame really is, going by a screenshot."""

        def box():
            pixels = np.asarray(self.screenshot()).astype(int)
            rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 2] > 60)
            if not rows.size:
                return self.wait_for("")
            found = columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1
            # The screen may lag behind a window that was just resized.
            return np.allclose(found[2:], self.frame_box()[2:], atol=2) and found

        return wait_until(box, "the frame's pixels")

    def mark(self, box, across, down):
        """Point at the screen pixel nearest to these shares of the box. Returns that pixel's own shares."""
        left, top, width, height = box
        x, y = round(left + across * width), round(top + down * height)
        self.on_frame(lambda: self.point_at(x, y))
        return (x - left) / width, (y - top) / height

    def frame_box(self):
        return self.run(
            "const { x, y, width, height } = document.querySelector('#frame').getBoundingClientRect();"
            "return [x, y, width, height]"
        )

    def trials(self, count):
        wait_until(lambda: Trial.objects.count() >= count, f"{count} trials")
        return list(Trial.objects.order_by("position"))

    def photograph(self, name):
        """For a person to look at, if POLYPSPOT_SCREENSHOTS names a folder."""
        if folder := os.environ.get("POLYPSPOT_SCREENSHOTS"):
            self.driver.execute_async_script(REPAINTS)
            self.screenshot().save(Path(folder) / f"{self.driver.name}-{name}.png")
